"""How a run begins."""

import secrets
from dataclasses import dataclass
from typing import Any

from app.data.choice import DataChoice
from app.data.split import Split
from app.data.tables import as_numbers
from app.engine.arrays import Arrays
from app.engine.loop import WEIGHT_CEILING
from app.engine.model import Model, Task
from app.engine.registry import model_named
from app.engine.settings import Preset
from app.lab.validation import refusing

SEEDS = 100_000  # short enough to read out in class


def draw_seed() -> int:
    return secrets.randbelow(SEEDS)


@dataclass(frozen=True)
class Recipe:
    model: str
    dataset: DataChoice
    seed: int
    preset: Preset | None
    chosen: dict[str, Any]  # the settings that the user gave; the rest follow from preset and data
    weights_given: bool = False

    def make_model(self, task: Task, chosen: dict[str, Any]) -> Model[Any]:
        kind = model_named(self.model)
        with refusing("settings", known=list(kind.settings_class.model_fields)):
            settings = kind.settle(chosen, self.preset, task)
        if self.weights_given and settings.scaling == "auto":
            settings = settings.model_copy(update={"scaling": "none"})
        return kind(settings, task)

    def restore_model(self, split: Split, in_force: dict[str, Any]) -> Model[Any]:
        """From stored settings, which later changes of defaults must not touch."""
        kind = model_named(self.model)
        return kind(kind.settings_class.model_validate(in_force), split.task)


def weight_arrays(given: dict[str, list[Any]], own: Arrays) -> Arrays:
    """Nested lists as arrays. A flat list serves for a matrix of one row or one column."""
    arrays = {}
    for name, table in given.items():
        if not table and name in own and not own[name].size:  # a layer that has yet to make its first unit
            continue
        array = as_numbers(table, f"weights.{name}", WEIGHT_CEILING)
        flat = not isinstance(table[0], list)
        if flat and name in own and len(array) == own[name].size == max(own[name].shape):
            arrays[name] = array.reshape(own[name].shape)
        else:
            arrays[name] = array[:, 0] if flat else array
    return arrays
