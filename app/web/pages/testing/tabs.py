"""The network's answers to a test set, and its forecasts. Each has one table, made to be copied."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from app.data.dataset import numbered
from app.data.matching import Matched
from app.data.relative_error import RelativeError, summarised
from app.engine.arrays import Floats
from app.engine.messages import Message, Refusal, _
from app.figures.chart import BLUE, INK, ORANGE, Chart, Curve, Scale
from app.figures.confusion import MOST_CLASSES
from app.lab.forecasting import Forecast, Horizon, forecast
from app.lab.testing import Answers, answers_to
from app.web.pages.panels import Panel
from app.web.pages.tables import MOST_COLUMNS, ROWS_PER_PAGE, window

_CELLS, _MOST_OUTPUTS = 8000, 40
_WORK = 3e7  # weights times rows that may be spent on each frame while training goes on
_STEP_WORK = 1e5  # what one step of a forecast costs, in the same units
_PLOTTED_OUTPUTS = 4


@dataclass(frozen=True)
class Shown:
    """A column of the table. It may end before the others."""

    title: Message | str
    cells: Any
    look: str = "fixed"  # or "count", "exact", "label", "verdict"
    summary: RelativeError | None = None


def _each(title: str, letter: str, values: Floats, look: str = "fixed") -> list[Shown]:
    names = numbered(letter, values.shape[1])[:_MOST_OUTPUTS]
    return [Shown(Message(title, {"name": name}), values[:, at], look) for at, name in enumerate(names)]


def _errors(errors: Floats) -> list[Shown]:
    columns = _each(_("error of %(name)s (%%)"), "y", errors)
    return [replace(column, summary=it) for column, it in zip(columns, summarised(errors), strict=False)]


class _Trial(Panel, ABC):
    template = "lab/testing.html"
    most_classes = MOST_CLASSES

    @cached_property
    def matched(self) -> Matched | None:
        return self.bench.test.matched(self.network.data.split) if self.bench.test else None

    @abstractmethod
    def _work_out(self) -> Any: ...

    @abstractmethod
    def _columns(self) -> list[Shown]: ...

    @cached_property
    def columns(self) -> list[Shown]:
        return self._columns()

    def _afford(self, work: float) -> None:
        if self.bench.is_training and work > _WORK:
            raise Refusal(_("This is too much to work out while training goes on. Pause to see it."))

    @cached_property
    def outcome(self) -> tuple[Any, Message | None]:
        """The result, or why there is none."""
        try:
            return self._work_out(), None
        except Refusal as refusal:
            return None, refusal.message

    @property
    def count(self) -> int:
        return len(self.columns[0].cells)

    @property
    def page(self) -> int:
        usual = ROWS_PER_PAGE if self.bench.is_training else max(ROWS_PER_PAGE, _CELLS // len(self.columns) // 50 * 50)
        return self.bench.room.rows(usual, len(self.columns))

    @property
    def rows(self) -> range:
        return window(self.view.first_test_row, self.count, self.page)


class TestTab(_Trial):
    forecasts = False

    def _work_out(self) -> Answers | None:
        if self.matched is None:
            return None
        self._afford(self.network.model.size * len(self.matched.inputs))
        return answers_to(self.network, self.matched)

    def _columns(self) -> list[Shown]:
        found: Answers = self.outcome[0]
        split, width = self.network.data.split, found.inputs.shape[1]
        columns = [Shown(_("row"), range(1, len(found.inputs) + 1), "count")]
        if width <= MOST_COLUMNS:
            columns += [
                Shown(split.feature_names[at], it, "fixed" if np.any(it % 1) else "exact")
                for at, it in enumerate(found.inputs.T)
            ]
        named = split.targets.kind != "bits" or len(split.targets.low) == 1  # else a class is a row of bits
        if found.desired_labels is not None and named:
            columns.append(Shown(_("target"), found.desired_labels, "label"))
        elif found.wanted is not None:
            columns += _each("%(name)s", "d", found.wanted, "fixed" if named else "exact")
        if found.units is not None:
            columns.append(Shown(_("unit"), [None if it is None else it + 1 for it in found.units], "label"))
            if not split.supervised:
                return columns + ([] if found.labels is found.units else [Shown(_("answer"), found.labels, "label")])
        outputs, verdicts = (
            _each("%(name)s", "y", found.outputs, "exact" if self.network.data.in_levels else "fixed"),
            [],
        )
        if found.rounded is not None and len(split.targets.low) > 1 and not self.network.data.in_levels:
            outputs += _each(_("%(name)s rounded"), "y", found.rounded, "exact")
        if found.units is not None and split.targets.are_classes and named:  # they would only repeat the answer
            outputs = []
        if found.labels is not None and (named or found.rounded is None):
            verdicts.append(Shown(_("answer"), found.labels, "label"))
        if found.right is not None:
            verdicts.append(Shown(_("right"), found.right, "verdict"))
        columns += outputs + verdicts if len(outputs) == 1 else verdicts + outputs  # many would push them off the page
        return columns if found.errors is None else columns + _errors(found.errors)


class ForecastTab(_Trial):
    forecasts = True
    pasts = {"true": _("true past"), "own": _("own past")}  # noqa: RUF012

    def _work_out(self) -> dict[str, Forecast]:
        span = {"start": self.view.forecast_start, "steps": self.view.forecast_steps}
        known = len(self.matched.inputs) if self.matched else self.network.data.split.tests
        self._afford(_STEP_WORK * (self.view.forecast_steps or known))
        return {past: forecast(self.network, Horizon(past=past, **span), self.matched) for past in self.pasts}

    def _columns(self) -> list[Shown]:
        true, own = self.outcome[0].values()
        if not len(own.desired):
            return [Shown("t", own.moments, "count"), *_each(_("%(name)s, own past"), "y", own.predicted)]
        return [
            Shown("t", own.moments, "count"),
            *_each("%(name)s", "d", own.desired),
            *_each(_("%(name)s, true past"), "y", true.predicted),
            *_errors(true.errors),
            *_each(_("%(name)s, own past"), "y", own.predicted),
            *_errors(own.errors),
        ]

    @property
    def charts(self) -> list[Chart]:
        true, own = self.outcome[0].values()
        before = own.history[-max(10, len(own.moments) // 2) :]
        known, charts = np.vstack([before, own.desired]), []
        moments = own.start - len(before) + np.arange(len(known))
        for at, name in enumerate(numbered("y", known.shape[1])[:_PLOTTED_OUTPUTS]):
            curves = [Curve("desired", _("desired"), moments, known[:, at], "joined", INK)]
            if len(own.desired):
                curves.append(Curve("true", _("true past"), true.moments, true.predicted[:, at], "joined", BLUE))
            curves.append(Curve("own", _("own past"), own.moments, own.predicted[:, at], "dashed", ORANGE))
            charts.append(
                Chart(_("Forecast"), Scale(_("moment t"), kind="whole"), Scale(name), curves, width=380, height=170)
            )
        return charts
