"""The workbench: the recall itself, the shelf of patterns, and the recall's arithmetic."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from app.engine.arithmetic.lines import Line
from app.engine.arrays import Floats
from app.engine.memories.storing import Storing
from app.engine.messages import Message, _
from app.figures.chart import Chart
from app.figures.patterns import Picture, outcome_name
from app.figures.pictures import signed_picture, thinned
from app.lab.analyses.frequencies import frequency_chart
from app.web.pages.arithmetic import ArithmeticTab
from app.web.pages.panels import Panel
from app.web.pages.tables import window
from app.web.pages.workbench.trial import Trial, trial_of

_MATRIX_SIDE = 150


class Workbench(Panel):
    @cached_property
    def trial(self) -> Trial:
        return trial_of(self.network, self.view.recall)

    @cached_property
    def done(self) -> int:
        return self.trial.done(self.view.recall)

    @property
    def stores(self) -> bool:
        return isinstance(self.network.model, Storing)


@dataclass(frozen=True)
class Layer:
    picture: Picture
    lit: bool = False  # the last update set all of it
    cursor: tuple[int, int] | None = None  # the row and column of the unit that it set


class RecallPanel(Workbench):
    template = "workbench/recall.html"
    moving_tag = "div"
    noises = (5, 10, 15, 20, 25, 30, 40, 50)

    @property
    def key(self) -> Hashable:
        trial = self.trial
        arrays = (trial.probe, trial.partner, np.empty(0) if trial.sent is None else trial.sent)
        looks = self.network.recipe.model, self.network.data, trial.number, trial.view.noise, trial.view.backward
        return looks, *(array.tobytes() for array in arrays)

    @property
    def portrait(self) -> RecallPanel:
        return RecallPortrait(self.bench)

    def differences(self, values: Floats, side: slice) -> int | None:
        """From the pattern sent."""
        sent = self.trial.sent
        return None if sent is None else int(self.trial.tester.differences(values, sent[side], side).sum())

    @cached_property
    def state(self) -> Floats:
        return self.trial.recall.state_after(self.done)

    @cached_property
    def pattern(self) -> Floats:
        pattern: Floats = self.trial.model.glimpse(self.trial.tester.held, self.state)
        return pattern

    @property
    def has_ended(self) -> bool:
        return self.done == len(self.trial.recall)

    def _layer(self, values: Floats, side: slice) -> Layer:
        picture, recall = self.trial.picture(values[side], side), self.trial.recall
        units = recall.units[recall.span(self.done)] if self.done and not self.has_ended else recall.units[:0]
        if not (len(units) and side.start <= units[0] < side.stop):
            return Layer(picture)
        if len(units) > 1:
            return Layer(picture, lit=True)
        return Layer(picture, cursor=divmod(int(units[0]) - side.start, picture.values.shape[1]))

    @property
    def layers(self) -> list[Layer]:
        layers, hidden = [self._layer(self.pattern, side) for side in self.trial.sides], self.trial.model.hidden_units
        if hidden.stop > hidden.start:
            layers.insert(1, self._layer(self.state, hidden))
        return layers

    @property
    def verdict(self) -> Message:
        name, period = outcome_name(self.trial.outcome), self.trial.recall.period
        return Message(_("Cycle of period %(period)s"), {"period": period}) if period > 1 else name

    @property
    def is_right(self) -> bool:
        kind, pattern = self.trial.outcome
        return kind in ("stored", "rounded") and self.trial.number in (None, pattern)


class RecallPortrait(RecallPanel):
    template = "workbench/portrait.html"


@dataclass(frozen=True)
class Matrix:
    name: Message
    values: Floats
    sign: str  # written before it

    @cached_property
    def largest(self) -> float:
        return float(np.abs(self.values).max())

    @property
    def url(self) -> str:
        return signed_picture(thinned(self.values, _MATRIX_SIDE) / (self.largest or 1))


class PatternsPanel(Workbench):
    template = "workbench/patterns.html"
    page = 12
    chart: Chart | None = None

    @property
    def key(self) -> Hashable:
        network = self.network
        return network.filing.version, network.run.step, network.applied, self.trial.number, self.view.first_pattern

    @property
    def count(self) -> int:
        return len(self.trial.tester.held.patterns)

    @property
    def shelf(self) -> list[tuple[int, list[Picture]]]:
        visible = window(self.view.first_pattern, self.count, self.page)
        return [(at, self.trial.pictures(self.trial.tester.held.patterns[at])) for at in visible]

    @property
    def matrices(self) -> list[Matrix]:
        """The chosen pattern's part, the others', and their sum."""
        held, number = self.trial.tester.held, self.trial.number
        parts = [(Message("W"), held.weights, "")]
        if number is not None:
            others = self.trial.model.rule(np.delete(held.patterns, number, axis=0))["W"]
            if others.shape == held.weights.shape:
                own = self.trial.model.rule(held.patterns)["W"] - others
                parts = [
                    (Message(_("pattern %(number)s"), {"number": number + 1}), own, ""),
                    (Message(_("the rest")), held.weights - own, "+"),
                    (Message("W"), held.weights, "="),
                ]
        if not held.weights.size:
            return []
        return [Matrix(name, matrix, sign) for name, matrix, sign in parts]


class FrequenciesPanel(PatternsPanel):
    @cached_property
    def chart(self) -> Chart:  # type: ignore[override]
        return frequency_chart(self.network, width=400)


@dataclass(frozen=True)
class ChangeRow:
    update: int
    units: list[int]  # those that it set, from 0
    net: float
    value: float
    energy: float | None


class RecallTab(Workbench, ArithmeticTab):
    template = "workbench/updates.html"
    page = 8

    @property
    def shown_update(self) -> int:
        """At the end, the last that changed anything says more than the very last."""
        return max(self.trial.recall.rest.updates if self.view.recall.at is None else self.done, 1)

    @cached_property
    def size(self) -> int:
        span = self.trial.recall.span(self.shown_update)
        return int(span.stop - span.start)

    @property
    def groups(self) -> list[list[Line]]:
        phase = self.trial.model.update_phase(self.trial.tester.held, self.trial.recall, self.shown_update)
        first = window(self.view.first_line, self.size, self.page).start
        return list(islice(phase.groups(first), self.page))

    @property
    def changes(self) -> list[ChangeRow]:
        recall = self.trial.recall
        visible = window(self.view.first_row, len(recall.changes), self.bench.room.rows(25, 5))
        return [
            ChangeRow(
                update,
                recall.units[span].tolist(),
                recall.nets[span.start],
                recall.values[span.start],
                None if recall.energies is None else recall.energies[update],
            )
            for update in recall.changes[list(visible)].tolist()
            for span in [recall.span(update)]
        ]
