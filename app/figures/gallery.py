"""For data that are pictures: a sheet of them, each with the network's answer."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from app.figures.pictures import pattern_picture
from app.figures.plot import HEIGHT, WIDTH
from app.figures.scene import Figure, Scene

_COLUMNS, _ROWS = 6, 4
_CELL_WIDTH, _CELL_HEIGHT, SIDE = WIDTH / _COLUMNS, HEIGHT / _ROWS, 54


@dataclass(frozen=True)
class Card:
    x: float
    y: float
    row: int
    held_out: bool


class Gallery(Figure):
    template = "figures/gallery.svg"
    width, height, side = WIDTH, HEIGHT, SIDE

    def __init__(self, scene: Scene) -> None:
        self.scene, self.split = scene, scene.data.split

    @property
    def key(self) -> Hashable:
        return self.template, self.scene.data

    @cached_property
    def cards(self) -> list[Card]:
        """The first training rows, and the last line for held-out ones."""
        training, count = self.split.training, len(self.split.rows)
        held = list(range(training, count))[:: max(1, (count - training) // _COLUMNS)][:_COLUMNS]
        room = _COLUMNS * _ROWS - len(held)
        rows = [*range(training)[:: max(1, training // room) | 1][:room], *held]
        return [
            Card(
                round(place % _COLUMNS * _CELL_WIDTH + (_CELL_WIDTH - SIDE) / 2, 1),
                place // _COLUMNS * _CELL_HEIGHT + 6,
                row,
                row >= training,
            )
            for place, row in enumerate(rows)
        ]

    def picture(self, card: Card) -> str:
        pixels = self.split.inputs[card.row].reshape(self.split.dataset.picture or (1, -1))
        high = max(float(np.abs(pixels).max()), 1e-300)
        return pattern_picture(pixels, -high if pixels.min() < 0 else 0, high)

    @property
    def answers(self) -> list[tuple[Card, Any, bool]]:
        """(card, the network's label, whether it is right)"""
        data, rows = self.scene.data, [card.row for card in self.cards]
        rounded = data.rounded(self.scene.run.respond(data.examples.inputs[rows]))
        right = (rounded == self.split.targets.values[rows]).all(axis=1).tolist()
        return list(zip(self.cards, self.split.targets.labels(rounded), right, strict=True))
