"""The recall that a page is looking at."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.memories.recall import Outcome, Recall
from app.figures.patterns import Picture
from app.lab.network import Network
from app.lab.past import Memo
from app.lab.patterns import as_picture
from app.lab.recalling import Tester
from app.web.pages.workbench.view import RecallView

_FEWEST_TO_DAMAGE = 10  # units; in a smaller pattern one flip makes another pattern


@dataclass(frozen=True, eq=False)
class Trial:
    network: Network
    view: RecallView

    @property
    def has_directions(self) -> bool:
        return "direction" in self.network.model.options_class.model_fields

    @cached_property
    def tester(self) -> Tester:
        chosen = {"direction": "backward"} if self.view.backward and self.has_directions else {}
        return Tester(self.network, self.network.model.options_class.model_validate(chosen))

    @property
    def model(self) -> Any:
        return self.network.model

    @cached_property
    def number(self) -> int | None:
        """Of the pattern sent, from 0."""
        count = len(self.tester.held.patterns)
        return min(self.view.sent, count - 1) if self.view.sent is not None and count else None

    @property
    def sent(self) -> Floats | None:
        return None if self.number is None else self.tester.held.patterns[self.number]

    def blank(self, side: slice) -> Floats:
        return np.full(side.stop - side.start, self.tester.levels(side)[0])

    def _painted(self, values: list[float] | None, side: slice) -> Floats | None:
        """A view outlives the network that it was made for, so what does not fit is passed over."""
        if values is None or len(values) != side.stop - side.start:
            return None
        return np.array(np.sign(values) if self.model.binary else values)

    @cached_property
    def probe(self) -> Floats:
        tester, view = self.tester, self.view
        if (painted := self._painted(view.painted, tester.asked)) is not None:
            return painted
        if self.sent is None:
            return self.blank(tester.asked)
        clean = self.sent[None, tester.asked]
        draw = int(clean.size >= _FEWEST_TO_DAMAGE) if view.draw is None else view.draw
        return tester.damaged(clean, view.noise / 100 if draw else 0, draw)[0, :]

    @cached_property
    def partner(self) -> Floats:
        painted = self._painted(self.view.partner, self.tester.answered)
        return self.blank(self.tester.answered) if painted is None else painted

    @cached_property
    def recall(self) -> Recall:
        recall: Recall = self.model.recall(self.tester.held, self.probe, self.tester.options)
        return recall

    @cached_property
    def outcome(self) -> Outcome:
        outcome: Outcome = self.model.outcome(self.tester.held, self.recall.rest)
        return outcome

    @property
    def sides(self) -> list[slice]:
        return [self.model.input_units, self.model.target_units][: 2 if self.model.paired else 1]

    @property
    def is_flat(self) -> bool:
        """Its patterns are drawn as single rows."""
        return len(as_picture(self.network, self.blank(self.sides[0]))) == 1

    def picture(self, values: Floats, side: slice) -> Picture:
        return Picture("", "", as_picture(self.network, values), self.tester.levels(side))

    def pictures(self, pattern: Floats) -> list[Picture]:
        return [self.picture(pattern[side], side) for side in self.sides]

    def done(self, view: RecallView) -> int:
        """The updates that this view has been through."""
        return len(self.recall) if view.at is None else min(int(view.at), len(self.recall))


# Playing asks for the same recall thirty times a second.
_TRIALS: Memo[Trial] = Memo(100_000_000, lambda trial: 500_000 + 16 * trial.model.size)


def trial_of(network: Network, view: RecallView) -> Trial:
    asked = view.model_copy(update={"at": None, "rate": 0, "until": 0})
    key = network.run.step, asked.model_dump_json()
    trial = _TRIALS.get(network, key)
    if trial is None:
        _TRIALS.put(network, key, network.run.step, trial := Trial(network, asked))
    return trial
