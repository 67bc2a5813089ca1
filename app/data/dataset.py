"""A data set, as its owner knows it. It never changes."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from app.data.categories import InputColumn
from app.data.layout import Layout
from app.data.table import Table
from app.data.tables import as_numbers, as_rows, as_texts
from app.data.targets import Targets
from app.engine.arrays import Floats, Integers
from app.engine.messages import Refusal, _

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def numbered(letter: str, count: int) -> tuple[str, ...]:
    """x₁, x₂, ...; a lone one is just x."""
    return (letter,) if count == 1 else tuple(letter + str(n).translate(_SUBSCRIPTS) for n in range(1, count + 1))


@dataclass(frozen=True, eq=False)
class Dataset:
    inputs: Floats
    targets: Targets
    input_names: tuple[str, ...] = ()
    picture: tuple[int, int] | None = None  # rows and columns, where the inputs are pixels
    built_in: bool = False  # its names are ours, so they can be translated
    input_columns: tuple[InputColumn, ...] = ()  # as the user gives them, if some name categories
    parts: Integers | None = None  # a given split: 0 for training, 1 for validation, 2 for test
    series: bool = False  # rows are moments in time; the inputs begin with the targets' own columns
    tiles: tuple[int, int] | None = None  # rows and columns of blocks, where the rows make up one image
    source: tuple[Table, Layout] | None = None  # what a stored set was built from

    def __post_init__(self) -> None:
        if not self.input_names:
            object.__setattr__(self, "input_names", numbered("x", self.inputs.shape[1]))

    @classmethod
    def of_lists(cls, inputs: list[Any], targets: list[Any] | None) -> Self:
        numbers = as_numbers(inputs, "dataset.inputs")
        if targets is None:
            return cls(numbers, Targets.of_numbers(np.empty((len(numbers), 0))))
        rows = as_rows(targets, "dataset.targets")
        if len(rows) != len(numbers):
            raise Refusal(
                _("dataset.inputs has %(inputs)s rows but dataset.targets has %(targets)s. They must match."),
                inputs=len(numbers),
                targets=len(rows),
            )
        if len(rows[0]) == 1 and all(isinstance(row[0], str) for row in rows):
            return cls(numbers, Targets.of_labels(as_texts(rows, 0, "dataset.targets")))
        return cls(numbers, Targets.of_numbers(as_numbers(rows, "dataset.targets")))
