"""Request bodies that /docs offers. Each one runs as it stands."""

from typing import Any

from fastapi import Body
from fastapi.openapi.models import Example


def _body(examples: dict[str, dict[str, Any]]) -> Any:
    return Body(openapi_examples={title: Example(summary=title, value=value) for title, value in examples.items()})


NEW_NETWORK = _body(
    {
        "XOR with a hidden layer": {"model": "mlp", "dataset": "xor", "seed": 1},
        "Fausett's perceptron on AND": {"model": "perceptron", "dataset": "and_bipolar", "preset": "fausett"},
        "Spirals with a test share": {
            "model": "mlp",
            "dataset": {"name": "spiral", "size": 300, "noise": 0.1, "test_share": 0.25},
            "settings": {"hidden": [8, 8]},
        },
        "Your own rows and first weights": {
            "model": "mlp",
            "dataset": {"inputs": [[0.4, -0.7]], "targets": [0.1]},
            "preset": "notes",
            "settings": {"hidden": [2]},
            "weights": {
                "W1": [[0.1, -0.2], [0.4, 0.2]],
                "b1": [-0.5, -0.2],
                "W2": [[0.2, -0.5]],
                "b2": [-0.6],
            },
        },
    }
)
STEPS = _body({"One row": {"unit": "row", "count": 1}, "Ten epochs": {"unit": "epoch", "count": 10}})
TRAINING = _body({"The default rules": {}, "Exactly 500 epochs": {"max_epochs": 500, "target_error": None}})
INPUTS = _body({"A truth table's rows": {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]]}})
EDIT = _body(
    {
        "Rename": {"name": "My first network"},
        "Change the rate in mid-run": {"settings": {"learning_rate": 0.05}},
        "Cut a neuron": {"lesions": {"n1.0": "cut"}},
        "Restart from the same weights": {"restart": True},
        "Restart with a new seed": {"seed": None},
    }
)
ATTEMPT = _body({"Judge my network": {}, "A typed number": {"answer": "0,25"}, "The second option": {"answer": 1}})
REWIND = _body({"To the start": {"step": 0}})
TEST_ROWS = _body({"Rows with their targets": {"rows": [[0.1, 0.9, 1], [0.9, 0.8, 0]]}})

_ERRORS = {"error": 0.75, "validation_error": 0, "test_error": 0, "best_validation_error": 0}
_COUNTERS = ("step", "epoch", "cursor", "batch_start", "repeats", "corrections", "best_epoch", "best_step")
_UNTRAINED = {
    "applied": 0,
    "clock": dict.fromkeys(_COUNTERS, 0) | _ERRORS,
    "arrays": {
        "W1": {"shape": [1, 2], "values": [0, 0]},
        "b1": {"shape": [1], "values": [0]},
        "updates": {"shape": [1], "values": [0]},
    },
    "lesions": {},
    "scores": {"accuracy": 0.25},
}
_PERCEPTRON_FILE = {
    "format": "somalab-network",
    "version": 1,
    "recipe": {"model": "perceptron", "dataset": {"name": "and"}, "seed": 1},
    "scaling": {"inputs": {"offset": [0, 0], "unit": [1, 1]}, "targets": {"offset": [0], "unit": [1]}},
    "first_settings": {"learning_rate": 0.1},
    "status": "ready",
    "state": _UNTRAINED,
    "changes": [],
    "checkpoints": [_UNTRAINED],
    "newest_step": 0,
    "newest_epoch": 0,
    "curve": {"shape": [1, 3], "values": [0.75, 0, 0]},
}
NETWORK_FILE = {
    "required": True,
    "content": {
        "application/json": {
            "schema": {"type": "object"},
            "examples": {"An untrained perceptron": {"value": _PERCEPTRON_FILE}},
        }
    },
}
NEW_EXPERIMENT = _body(
    {
        "XOR at two rates": {
            "network": {"model": "mlp", "dataset": "xor", "seed": 1},
            "stop": {"max_epochs": 2000},
            "repeats": 5,
            "vary": {"learning_rate": [0.1, 0.5]},
        },
        "Two settings, one over a range": {
            "network": {"model": "mlp", "dataset": {"name": "iris", "test_share": 0.3}},
            "stop": {"max_epochs": 200},
            "repeats": 3,
            "vary": {"hidden": [2, 4], "learning_rate": {"first": 0.01, "last": 1, "factor": 10}},
        },
    }
)
EXPERIMENT_EDIT = _body(
    {"Rename": {"name": "Two rates"}, "Count other runs as successes": {"success": {"figure": "accuracy"}}}
)
