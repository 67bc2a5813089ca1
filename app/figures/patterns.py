"""Patterns as small pictures, and the words for where a recall ended."""

from dataclasses import dataclass

import numpy as np

from app.engine.arrays import Floats
from app.engine.memories.recall import Kind, Outcome
from app.engine.messages import Message, _
from app.figures.chart import BLUE, ORANGE, Text
from app.figures.pictures import class_picture

_OUTCOMES: dict[Kind, str] = {
    "stored": _("Pattern %(number)s"),
    "inverse": _("Inverse of pattern %(number)s"),
    "spurious": _("Spurious state"),
    "cycle": _("Cycle"),
    "restless": _("No rest"),
    "rounded": _("Pattern %(number)s, once rounded"),
    "blend": _("A blend of patterns"),
    "tie": _("A tie, led by pattern %(number)s"),
    "empty": _("Nothing recalled"),
}


def outcome_name(outcome: Outcome) -> Message:
    return Message(_OUTCOMES[outcome.kind], {"number": (outcome.pattern or 0) + 1})


@dataclass(frozen=True)
class Picture:
    key: str  # its name in the API
    name: Text
    values: Floats  # rows and columns
    levels: tuple[float, float] = (-1, 1)

    @property
    def url(self) -> str:
        """Blue as far as a unit is on. An undecided one is faintly orange, as on the painting grid."""
        low, high = self.levels
        unknown = (self.values == 0) & (low < 0)
        share = (self.values - low) / (high - low)
        return class_picture(np.where(unknown, ORANGE, BLUE), np.where(unknown, 0.3, share))

    @property
    def mesh(self) -> str:
        """Lines between the pixels, in pixels."""
        rows, columns = self.values.shape
        return "".join(
            [*(f"M{x} 0V{rows}" for x in range(columns + 1)), *(f"M0 {y}H{columns}" for y in range(rows + 1))]
        )


@dataclass(frozen=True)
class Strip:
    """Pictures side by side under one verdict."""

    caption: Text
    pictures: list[Picture]
    good: bool | None = None
    colour: int | None = None  # that of a chart's curve
