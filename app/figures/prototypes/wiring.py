"""A small competing layer as a network: inputs above, units below, then their outstars or their wins."""

from functools import cached_property
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.figures.pictures import by_largest
from app.figures.prototypes.units import WIDE, OfUnits

MOST_INPUTS, MOST_UNITS, MOST_OUTPUTS = 8, 20, 6


class Wiring(OfUnits):
    template = "figures/prototypes/wiring.svg"
    width, height = WIDE

    @property
    def key(self) -> Any:
        return self.template

    @property
    def fits(self) -> bool:
        small = self.scene.run.model.task.inputs <= MOST_INPUTS and len(self.prototypes) <= MOST_UNITS
        return small and not self.split.dataset.picture and len(self.outstars) <= MOST_OUTPUTS

    @cached_property
    def outstars(self) -> Floats:
        return self.scene.run.weights.get("V", np.empty((0, 0)))

    @property
    def levels(self) -> tuple[int, int, int]:
        """The heights of the inputs, the units and the outputs."""
        return (38, 160, 296) if len(self.outstars) else (38, 175, 0)

    def across(self, count: int, pitch: float = 110) -> list[float]:
        pitch = min(pitch, (self.width - 20) / max(count, 1))
        places: list[float] = (self.width / 2 + (np.arange(count) - (count - 1) / 2) * pitch).round(1).tolist()
        return places

    def _links(self, weights: Floats, ends: list[float], level: int) -> list[tuple[str, float, int]]:
        """`weights` has a row for each unit."""
        sizes, units = by_largest(weights) if weights.size else weights, self.across(len(weights))
        return [
            (f"M{ends[i]} {level}L{units[j]} {self.levels[1]}", round(float(sizes[j, i]), 2), j)
            for j, i in np.ndindex(*weights.shape)
        ]

    @property
    def links(self) -> list[tuple[str, float, int]]:
        """(path, weight within ±1, unit)"""
        weights = self.census.prototypes
        inward = self._links(weights, self.across(weights.shape[1], 150), self.levels[0])
        return inward + self._links(self.outstars.T, self.across(len(self.outstars), 150), self.levels[2])

    @property
    def units(self) -> list[tuple[float, int, int, float, Any]]:
        """(x, style, rows won, those against the most that any unit wins, answer)"""
        hits = self.census.hits
        answers = map(self.answer_of, range(len(hits))) if self.split.supervised else [None] * len(hits)
        shares = (hits / hits.max(initial=1)).tolist()
        return list(zip(self.across(len(hits)), self.styles.tolist(), hits.tolist(), shares, answers, strict=True))
