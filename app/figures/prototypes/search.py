"""ART's search for one row: each category tried, its match against the vigilance, and reset or resonance."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Refusal
from app.engine.prototypes.art import Art
from app.engine.prototypes.resonance import MATCH, NET
from app.engine.prototypes.search import Search
from app.figures.pictures import signed_picture
from app.figures.prototypes.cards import as_grid
from app.figures.prototypes.units import OfUnits

_MOST_TRIES = 4


@dataclass(frozen=True)
class Try:
    unit: int
    net: float
    match: float
    template: str
    overlap: str
    verdict: str  # "reset", "resonance" or "new"


class SearchFigure(OfUnits):
    template = "figures/prototypes/search.svg"
    width, height = 660, 300

    @property
    def model(self) -> Art:
        assert isinstance(self.census.model, Art)
        return self.census.model

    @property
    def key(self) -> Any:
        return self.template, self.model.settings.vigilance

    @cached_property
    def row(self) -> int | None:
        """The row that is shown, unless it is a probe. Before the first step, the first one."""
        run = self.scene.run
        return None if self.scene.probe else run.last_row if run.step else 0

    @cached_property
    def search(self) -> Search | None:
        run = self.scene.run
        if self.row is not None and run.step:
            return self.model.last_search(run.state, self.data.examples.inputs[self.row])
        try:
            return self.model.search_for(
                run, self.data.examples.inputs[0] if self.followed is None else self.followed[0]
            )
        except Refusal:  # a probe that was set without being checked
            return None

    def _grid(self, values: Floats) -> Floats:
        """Fuzzy ART's complement goes under the row, or is left out of a picture."""
        picture = self.split.dataset.picture
        return values.reshape(2, -1) if self.model.fuzzy and not picture else as_grid(values, picture)

    def picture(self, values: Floats) -> str:
        return signed_picture(self._grid(values))

    @property
    def left_out(self) -> int:
        return max(len(self.search.tried) - _MOST_TRIES, 0) if self.search else 0

    @property
    def tries(self) -> list[Try]:
        """The first ones, and the last."""
        search = self.search
        if search is None:
            return []
        found = []
        for unit in search.tried[: _MOST_TRIES - 1] + search.tried[_MOST_TRIES - 1 :][-1:]:
            template = search.templates[unit]
            missed = self._grid(search.x - template)
            overlap = np.where(missed > 0, -0.2 - missed, self._grid(search.x))
            verdict = "reset" if unit != search.chosen else "new" if search.made else "resonance"
            pictures = self.picture(template), signed_picture(overlap)
            found.append(Try(unit, search.scores[unit, NET], search.scores[unit, MATCH], *pictures, verdict))
        return found
