"""The networks that are timed: each model's example, the same ten times as large, and some awkward ones."""

import numpy as np

from app.engine.registry import MODELS


def _patterns(rows, inputs, outputs=0):
    bits = np.random.default_rng(0).choice([-1, 1], (rows, inputs + outputs))
    return {"inputs": bits[:, :inputs].tolist()} | ({"targets": bits[:, inputs:].tolist()} if outputs else {})


def _rows(name, size, **settings):
    return {"dataset": {"name": name, "size": size}, "settings": settings}


# Ten times the rows, and ten times the weights where settings or inputs can give them.
_TENFOLD = {
    "mcculloch_pitts": {"dataset": {"name": "parity", "bits": 5}, "settings": {"hidden": [13]}},
    "perceptron": {"dataset": _patterns(40, 29, 1)},
    "adaline": {"dataset": _patterns(40, 29, 1)},
    "madaline": {"dataset": _patterns(40, 3, 1), "settings": {"hidden": [19]}},
    "mlp": _rows("spiral", 40, hidden=[53]),
    "rbf": _rows("waves", 600, centres=100),
    "pnn": _rows("two_heaps", 320),
    "hamming": {"dataset": _patterns(60, 35)},
    "associator": {"dataset": _patterns(30, 111, 47)},
    "bam": {"dataset": _patterns(30, 111, 47)},
    "hopfield": {"dataset": _patterns(40, 455)},
    "boltzmann": {"dataset": _patterns(40, 7, 7), "settings": {"hidden_units": 18}},
    "competitive": _rows("patches", 480, units=40),
    "adaptive_kohonen": _rows("drift", 6000, max_units=256),
    "kohonen": _rows("square", 6000, grid=[31, 33]),
    "lvq": _rows("double_moon", 2000, per_class=40),
    "counterprop": _rows("pointer", 640, units=120),
    "art": _rows("letters", 280, max_categories=256),
    "hebb": {"dataset": _patterns(800, 29)},
    "oja": {"dataset": _patterns(800, 7), "settings": {"components": 3}},
    "linsker": {"dataset": "noise_32", "settings": {"b_synapses": 170, "c_synapses": 1000}},
    "reinforcement": {"dataset": _patterns(40, 29, 1)},
}

AWKWARD = {
    "mlp 13-37-23-11-3": {"model": "mlp", "dataset": "wine", "settings": {"hidden": [37, 23, 11]}},
    "mlp, 16 layers of 7": {"model": "mlp", **_rows("spiral", 250, hidden=[7] * 16)},
    "mlp 64-301-97-10": {"model": "mlp", "dataset": "digits", "settings": {"hidden": [301, 97]}},
    "mlp, 100,000 rows": {"model": "mlp", **_rows("spiral", 100_000, hidden=[9, 5])},
    "perceptron, 100,000 rows": {"model": "perceptron", **_rows("three_blobs", 100_000)},
    "rbf, 100,000 rows": {"model": "rbf", **_rows("circles", 100_000, centres=23)},
    "kohonen, 100,000 rows": {"model": "kohonen", **_rows("square", 100_000, grid=[7, 13])},
    "lvq, 100,000 rows": {"model": "lvq", **_rows("double_moon", 100_000, per_class=5)},
    "oja, 100,000 rows": {"model": "oja", **_rows("cloud", 100_000)},
    "pnn, 5,000 rows": {"model": "pnn", **_rows("circles", 5000)},
    "hopfield 32 × 32": {"model": "hopfield", "dataset": "shapes_32"},
}


def every_shape():
    """Recipes by title."""
    recipes = {}
    for name, model in MODELS.items():
        usual, larger = {"model": name, **model.example}, _TENFOLD[name]
        settings = usual.get("settings", {}) | larger.get("settings", {})
        recipes |= {name: usual, f"{name} ×10": usual | larger | {"settings": settings}}
    return {title: recipe | {"seed": 1} for title, recipe in (recipes | AWKWARD).items()}
