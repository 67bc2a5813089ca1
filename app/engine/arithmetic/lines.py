"""An explanation: lines of arithmetic, in phases."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.engine.arithmetic.terms import Quantity, Term
from app.engine.messages import Message

# A line with a role has a column in the trace table. A "change" is new minus old, and a "weight" the new value.
Role = Literal["input", "target", "net", "output", "error", "delta", "change", "weight"]


@dataclass(frozen=True)
class Line:
    """result = formula. The result's number is read from the kernel; the formula must work out to it."""

    result: Quantity
    formula: Term | None = None  # none for a number that is given
    parts: tuple[str, ...] = ()  # the one that it is about, then others to light up
    role: Role | None = None
    note: Message | None = None


@dataclass(frozen=True)
class Each:
    """Lines for every element of an array ("W1") or neuron of a layer ("n1"), made only when asked for."""

    array: str
    shape: tuple[int, ...]
    lines: Callable[..., Iterable[Line]]  # takes the indices

    def index_of(self, part: str) -> tuple[int, ...] | None:
        array, *digits = part.split(".")
        if array != self.array or len(digits) != len(self.shape):
            return None
        if not all(it.isascii() and it.isdecimal() and len(it) < 9 for it in digits):
            return None
        index = tuple(map(int, digits))
        return index if all(i < size for i, size in zip(index, self.shape, strict=True)) else None


def _size(item: Line | Each) -> int:
    return math.prod(item.shape) if isinstance(item, Each) else 1


@dataclass(frozen=True)
class Phase:
    name: str  # inputs, nets, outputs, error, deltas, changes, or a model's own
    title: Message
    content: Sequence[Line | Each]
    note: Message | None = None

    @property
    def size(self) -> int:
        """How many groups it has."""
        return sum(map(_size, self.content))

    def groups(self, first: int = 0) -> Iterator[list[Line]]:
        """The lines of one part after another. Those before `first` are never made."""
        for item in self.content:
            for flat in range(max(first, 0), _size(item)):
                if isinstance(item, Line):
                    yield [item]
                else:
                    yield list(item.lines(*map(int, np.unravel_index(flat, item.shape))))
            first -= _size(item)

    def about(self, part: str) -> list[Line]:
        found: list[Line] = []
        for item in self.content:
            if isinstance(item, Line):
                found += [item] if item.parts[:1] == (part,) else []
            elif (index := item.index_of(part)) is not None:
                found += item.lines(*index)
        return found


@dataclass(frozen=True)
class Explanation:
    """The row's inputs x₁, x₂, … and targets t₁, … need no phase: they are put first, with their scaling."""

    phases: Sequence[Phase]
    note: Message | None = None
    shows_row: bool = True  # false for a model that makes its own input
