"""Targets as quantities or as classes, and the way from a network's outputs back to a class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from app.engine.arrays import Flags, Floats, Integers
from app.engine.messages import Refusal, _

MAX_CLASSES = 256
NO_CLASS = -1


class OneOfMany(list[Any]):
    """A class that is known only by which target is high. Pages show its number, in place of the whole row."""

    def __init__(self, row: Iterable[Any] = (), number: int = 0) -> None:
        super().__init__(row)
        self.number = number


@dataclass(frozen=True)
class Targets:
    """`bits`: each column is a yes or no of its own. `one_hot`: exactly one column is high."""

    values: Floats
    kind: Literal["quantities", "bits", "one_hot"]
    low: Floats
    high: Floats
    names: tuple[str | float, ...] = ()  # the classes, where the values are only codes for them

    @classmethod
    def of_numbers(cls, values: Floats) -> Self:
        low, high = values.min(axis=0), values.max(axis=0)
        if values.size == 0:
            return cls(values, "quantities", low, high)
        # A column that never varies is still a class column if the usual levels explain it.
        for usual in (0.0, -1.0):
            if np.all((values == usual) | (values == 1)):
                low, high = np.full_like(low, usual), np.ones_like(high)
                break
        if not (np.all(low < high) and np.all((values == low) | (values == high))):
            return cls(values, "quantities", low, high)
        one_hot = values.shape[1] > 1 and np.all((values == high).sum(axis=1) == 1)
        return cls(values, "one_hot" if one_hot else "bits", low, high)

    @classmethod
    def of_labels(cls, labels: Sequence[Any]) -> Self:
        """Two classes become one column of 0 and 1; more become one column each."""
        names = sorted(set(labels))
        if len(names) > MAX_CLASSES:
            raise Refusal(
                _("The targets have %(count)s classes; the limit is %(limit)s."),
                count=len(names),
                limit=MAX_CLASSES,
            )
        index = {name: number for number, name in enumerate(names)}
        codes = np.array([index[label] for label in labels])
        values = np.eye(len(names))[codes] if len(names) > 2 else codes[:, None].astype(np.float64)
        low = np.zeros(values.shape[1])
        return cls(values, "one_hot" if len(names) > 2 else "bits", low, low + 1, tuple(names))

    def as_classes(self) -> Targets:
        """For models that only classify: a column of whole numbers names classes."""
        if self.are_classes:
            return self
        if self.values.shape[1] != 1 or np.any(self.values != np.round(self.values)):
            raise Refusal(
                _("This model tells classes apart, but these targets are quantities. Choose another model or data.")
            )
        return Targets.of_labels(self._own_values(self.values))

    def as_bits(self) -> Targets:
        """For models that hold only 0/1 or ±1: any other column of whole numbers names classes."""
        in_levels = np.isin(self.values, (0, 1)).all() or np.isin(self.values, (-1, 1)).all()
        if in_levels or self.values.shape[1] != 1 or np.any(self.values % 1):
            return self
        return Targets.of_labels(self._own_values(self.values))

    def take(self, rows: Integers) -> Targets:
        return Targets(self.values[rows], self.kind, self.low, self.high, self.names)

    @property
    def are_classes(self) -> bool:
        return self.kind != "quantities"

    @property
    def middle(self) -> Floats:
        return (self.low + self.high) / 2

    @cached_property
    def _patterns(self) -> Flags:
        """For each class, which columns are high."""
        if self.kind == "one_hot":
            return np.eye(len(self.low), dtype=bool)
        return np.array([[False], [True]]) if len(self.low) == 1 else np.unique(self.values == self.high, axis=0)

    @cached_property
    def classes(self) -> list[Any]:
        """Each class in the targets' own values."""
        if self.names:
            return [*self.names, None][: len(self._patterns)]
        rows = self._own_values(np.where(self._patterns, self.high, self.low))
        return [OneOfMany(row, at + 1) for at, row in enumerate(rows)] if self.kind == "one_hot" else rows

    @cached_property
    def class_of_row(self) -> Integers:
        return self.class_of(self.values)

    def rounded(self, outputs: Floats, in_levels: bool = False) -> Floats:
        """Each output as low or high. Outputs that come in levels stay, so an undecided one is wrong."""
        if in_levels:
            sides = np.round(2 * (outputs - self.middle) / (self.high - self.low))
            return np.where(sides > 0, self.high, np.where(sides < 0, self.low, self.middle))
        if self.kind == "one_hot":
            winners = ((outputs - self.low) / (self.high - self.low)).argmax(axis=1)
            return np.where(self._patterns[winners], self.high, self.low)
        return np.where(outputs >= self.middle, self.high, self.low)

    def class_of(self, rounded: Floats) -> Integers:
        """The class that each rounded row spells, or NO_CLASS."""
        high = rounded == self.high
        if self.kind == "one_hot":
            found = np.where(high.sum(axis=1) == 1, high.argmax(axis=1), NO_CLASS)
        elif len(self.low) == 1:
            found = high[:, 0].astype(np.int64)
        else:
            index = {pattern.tobytes(): number for number, pattern in enumerate(self._patterns)}
            found = np.array([index.get(row.tobytes(), NO_CLASS) for row in high])
        return np.where(np.any(rounded == self.middle, axis=1), NO_CLASS, found)

    def labels(self, rounded: Floats) -> list[Any]:
        """Each rounded row in the targets' own values; None where the network has not decided."""
        if self.kind == "bits" and len(self.low) > 1:
            decided = np.all(rounded != self.middle, axis=1)
            return [row if known else None for row, known in zip(self._own_values(rounded), decided, strict=True)]
        return [None if found == NO_CLASS else self.classes[found] for found in self.class_of(rounded).tolist()]

    @staticmethod
    def _own_values(rows: Floats) -> list[Any]:
        whole = np.all(rows == np.round(rows)) and np.abs(rows).max() < 2**53
        return list((rows[:, 0] if rows.shape[1] == 1 else rows).astype(int if whole else float).tolist())
