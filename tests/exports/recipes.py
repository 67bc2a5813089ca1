"""Networks for the tests of every export, and what can befall them."""

import numpy as np

from app.data.building import build
from app.data.choice import DataChoice
from app.data.layout import Layout
from app.data.table import Table
from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.lab import editing, notebook
from app.lab.data import Shelf
from app.lab.network import Goal
from app.lab.requests import NewNetwork
from tests.test_contract import RECIPES as CONTRACT
from tests.test_contract import cut_link, edit, nudged_weights, other_setting

_BITS = [[1, 0, 1, 0, 1, 0], [1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 0, 1]]
_POINTS = {"inputs": (np.random.default_rng(0).normal(size=(12, 2)) * [30, 2] + 50).tolist()}
_NAMED = _POINTS | {"targets": ["=1+1", "<b>", '"""\nimport os\\'] * 4, "test_share": 0.25}
_TINY_LINSKER = {"b_synapses": 6, "c_synapses": 9, "b_steps": 20, "c_steps": 50}

RECIPES = CONTRACT | {
    "linsker": {"model": "linsker", "dataset": {"inputs": np.eye(16).tolist()}, "settings": _TINY_LINSKER},
    "art-fuzzy": {"model": "art", "dataset": _POINTS, "settings": {"max_categories": 3, "vigilance": 0.9}},
    "automaton": {"model": "reinforcement", "dataset": "arms"},
    "hebb-taught": {"model": "hebb", "dataset": "or_bipolar"},
    "bam-numbered": {"model": "bam", "dataset": {"inputs": _BITS, "targets": [3, 5, 8]}},
    "hamming-named": {"model": "hamming", "dataset": {"inputs": _BITS, "targets": ["a", "b", "c"]}},
    "lvq-numbered": {"model": "lvq", "dataset": _POINTS | {"targets": [3, 5, 8] * 4}},
    **{
        f"{model}-named": {"model": model, "dataset": _NAMED | {"derived": ["squares", "product", "sines"]}}
        for model in ("mlp", "perceptron", "rbf", "pnn", "kohonen", "counterprop")
    },
}
assert {recipe["model"] for recipe in RECIPES.values()} == MODELS.keys()


def create(name, **other):
    return notebook.create(**{"seed": 7} | RECIPES[name] | other)


def from_table(rows, names, layout, options=(), **recipe):
    """A network on a table, as if it had been uploaded."""
    shelf, dataset = Shelf(), build(Table.of_rows(rows, names), Layout(**layout))
    shelf.choose = lambda *_request: (DataChoice(name="own", **dict(options)), dataset)
    return editing.start(NewNetwork(dataset="own", seed=1, **recipe), shelf)


def with_categories(**recipe):
    colours, sizes = ["=red", "gr'een", "blue\n#"], ["big", "small"]
    rows = [[colours[n % 3], 10.0 * n, sizes[n % 2], n % 4, "yes" if n % 5 < 2 else "no"] for n in range(20)]
    layout = {"roles": ["input"] * 4 + ["target"], "categorical": [3]}
    return from_table(rows, ["colour", '"""\nraise SystemExit', "=1+1", "bin", "ok"], layout, **recipe)


def on_a_series(**recipe):
    rows = [[100 + 40 * np.sin(n / 3), n % 7] for n in range(40)]
    layout = {"roles": ["target", "input"], "series": True}
    return from_table(rows, ["flow", "day"], layout, {"window": 3, "test_share": 0.2}, **recipe)


def _pattern_changes(network):
    split = network.data.split
    pattern = {"inputs": split.inputs[-1].tolist()}
    if getattr(network.model, "paired", 0):
        pattern["targets"] = split.targets.values[-1].tolist()
    try:
        return edit(edit(network.copy(), store=pattern), forget=0)
    except Refusal:
        return network  # only some memories keep patterns one by one


def eventful(network, steps=37):
    """Edited, reset, injured and checkpointed on its way to a step in the middle of an epoch."""
    for step, changes in {0: [nudged_weights], 13: [other_setting], 22: [cut_link, nudged_weights]}.items():
        network.reach(Goal(until_step=step))
        for change in changes:
            network = edit(network, **change(network))
    network.keep_checkpoint()
    return _pattern_changes(network.reach(Goal(until_step=30))).reach(Goal(until_step=steps))
