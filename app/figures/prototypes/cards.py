"""A card for each unit, with its weights as a picture; and a sheet of rows, each with the unit that wins it."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import _
from app.engine.prototypes.model import NO_UNIT
from app.figures.gallery import Card, Gallery
from app.figures.pictures import by_largest, colour_picture, signed_picture
from app.figures.plot import HEIGHT, WIDTH
from app.figures.prototypes.units import WIDE, OfUnits
from app.figures.scene import Scene

MOST_CARDS = 64
_CAPTION, _GAP, _LARGEST = 27, 10, 140
_LINE = 8  # inputs side by side, where they are not pixels


def as_grid(values: Floats, picture: tuple[int, int] | None) -> Floats:
    """Inputs that are not pixels are laid out in lines."""
    if picture and picture[0] * picture[1] <= len(values):
        return values[: picture[0] * picture[1]].reshape(picture)
    across = len(values) if len(values) <= _LINE else ceil(len(values) ** 0.5)
    return np.pad(values, (0, -len(values) % across)).reshape(-1, across)


@dataclass(frozen=True)
class UnitCard:
    unit: int
    x: float
    y: float
    picture: str
    hits: int
    share: float  # of the rows
    answer: Any


class Cards(OfUnits):
    template = "figures/prototypes/cards.svg"
    most = MOST_CARDS

    def __init__(self, scene: Scene, title: str = _("Each unit's weights"), wide: bool = True) -> None:
        super().__init__(scene)
        self.title, (self.width, self.height) = title, WIDE if wide else (WIDTH, HEIGHT)

    @property
    def key(self) -> Any:
        return self.template, self.title, self.census.model.units > MOST_CARDS

    @cached_property
    def _layout(self) -> tuple[float, int]:
        """The side of a card, and the cards in a line that make it largest."""
        count = min(max(len(self.prototypes), 1), MOST_CARDS)
        side, fewest = max(
            (min(self.width / across - _GAP, self.height / ceil(count / across) - _CAPTION - 4, _LARGEST), -across)
            for across in range(1, count + 1)
        )
        return round(side, 1), -fewest if side < _LARGEST else min(count, self.width // (_LARGEST + _GAP))

    @property
    def side(self) -> float:
        return self._layout[0]

    def _picture(self, unit: int) -> str:
        dataset = self.split.dataset
        if dataset.tiles and self.split.supervised and self.census.outputs.shape[1] == dataset.inputs.shape[1]:
            return colour_picture(as_grid(self.data.decode(self.census.outputs[unit]), dataset.picture))
        return signed_picture(by_largest(as_grid(self.census.prototypes[unit], dataset.picture)))

    @property
    def cards(self) -> list[UnitCard]:
        (side, across), hits = self._layout, self.census.hits[:MOST_CARDS].tolist()
        pitch, lines = min(self.width / across, side + 3 * _GAP), ceil(len(hits) / across)
        left, top = (self.width - across * pitch + pitch - side) / 2, (self.height - lines * (side + _CAPTION + 4)) / 2
        return [
            UnitCard(
                unit,
                round(left + unit % across * pitch, 1),
                round(top + 3 + unit // across * (side + _CAPTION + 4), 1),
                self._picture(unit),
                count,
                count / len(self.census.rows),
                self.answer_of(unit),
            )
            for unit, count in enumerate(hits)
        ]


class Winners(Gallery, OfUnits):
    def __init__(self, scene: Scene) -> None:
        OfUnits.__init__(self, scene)

    @property
    def answers(self) -> list[tuple[Card, Any, Any]]:
        """Nothing is right or wrong here."""
        winners = self.census.winners_of(self.data.examples.inputs[[card.row for card in self.cards]]).tolist()
        answers = [
            None if unit == NO_UNIT else self.answer_of(unit) if self.split.supervised else None for unit in winners
        ]
        return [
            (card, f"#{unit + 1}" if answer is None and unit != NO_UNIT else answer, None)
            for card, unit, answer in zip(self.cards, winners, answers, strict=True)
        ]
