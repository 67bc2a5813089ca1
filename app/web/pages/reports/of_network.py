"""A network's report: the lab's own figures and tables, set out for paper."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import batched
from typing import Annotated

import numpy as np
from markupsafe import Markup
from pydantic import Field

from app.data.prepared import metric_name
from app.engine.messages import Message, _
from app.figures.chart import Text
from app.figures.error_curve import PART_NAMES
from app.figures.registry import FIGURES
from app.figures.scene import Figure
from app.lab.analyses.following import Finding, finding_for
from app.lab.analyses.registry import analyses_for
from app.lab.analyses.report import verbatim
from app.lab.conventions import conventions
from app.lab.copying import detached
from app.lab.exports.weights import weight_sheets
from app.lab.network import Network
from app.lab.validation import refusing
from app.web.pages.arithmetic import ArithmeticTab
from app.web.pages.bench import Bench, Room, display_name
from app.web.pages.experiments.showing import Table
from app.web.pages.facts import Fact, Facts
from app.web.pages.frames import Frames, still
from app.web.pages.panels import Progress
from app.web.pages.reports.document import Choices, Document
from app.web.pages.reports.fitting import cuts, slices
from app.web.pages.tables import WeightsTab
from app.web.pages.tabs import TABS, tabs_for
from app.web.pages.view import View
from app.web.pages.workbench.registry import WORKBENCH
from app.web.templating import macros_of

MOST_WEIGHTS, _USUAL_WEIGHTS = 2500, 400  # in a printed matrix; and in all, for them to be printed unasked
_NARROW, _ROWS = 5, 25  # columns; and the rows of each part that such a table is cut into
_SYMBOL = 5  # a heading of the trace is about so many digits wide
_ALL_ROWS = Room(cells=6000)


def _titled(name: Text | float) -> Text:
    if isinstance(name, str):
        return WeightsTab.titles.get(name, name)
    return name if isinstance(name, Message) else verbatim(str(name))


class NetworkChoices(Choices):
    test: Annotated[str, Field(max_length=40, description="A stored set to test on, or that a series goes on in.")] = ""
    view: Annotated[str, Field(max_length=30_000, description="How the lab was showing the network, as JSON.")] = "{}"

    def as_view(self) -> View:
        with refusing("view"):
            return View.model_validate_json(self.view).model_copy(update={"digits": self.digits})


class NetworkReport:
    most_weights = MOST_WEIGHTS

    def __init__(self, bench: Bench, choices: NetworkChoices) -> None:
        self.bench, self.network, self.digits, self._choices = bench, bench.network, choices.digits, choices
        self.analyses = analyses_for(self.network)

    @cached_property
    def offered(self) -> dict[str, str]:
        tabs = {name: tab.title for name, tab in tabs_for(self.network).items()}
        if not self.bench.own_sets:
            tabs.pop("test", None)
        return (
            {"figures": _("Figures"), "first": _("First weights"), "weights": tabs["weights"]}
            | {name: tabs[name] for name in ("units", "outputs", "test", "forecast") if name in tabs}
            | ({"rows": _("All rows")} if tabs.keys() & {"units", "outputs"} else {})
            | {name: analysis.title for name, analysis in self.analyses.items()}
            | ({"trace": _("The last steps")} if self.network.run.step else {})
            | {"history": tabs["history"]}
        )

    @cached_property
    def parts(self) -> list[str]:
        opened = (
            self.bench.view.analysis if self.bench.view.analysis in self.analyses else next(iter(self.analyses), "")
        )
        unusual = {"rows", "trace", *self.analyses} - {opened}
        if sum(array.size for array in self.network.run.weights.values()) > _USUAL_WEIGHTS:
            unusual |= {"first", "weights"}
        if not self.network.run.step or not any(array.any() for array in self._start.run.weights.values()):
            unusual.add("first")
        if self.network.model.family == "memories":  # their figures and trials show the patterns as pictures
            unusual |= {"first", "outputs"}
        return self._choices.among(self.offered, self.offered.keys() - unusual)

    @property
    def setup(self) -> dict[str, list[Fact]]:
        groups, names = Facts(self.bench).groups, dict(self.bench.own_sets)
        if self.bench.test and self._choices.test in names:
            groups[_("Data")].append(Fact(self.bench.language.say(_("Test set")), names[self._choices.test]))
        return groups

    @property
    def conventions(self) -> list[str]:
        return conventions(self.network)

    @property
    def scores(self) -> list[tuple[str, float | None, float | None]]:
        """Each part's name, error and accuracy."""
        metrics = Progress(self.bench).metrics
        return [
            (PART_NAMES[part], metrics.get(metric_name(part, "error")), metrics.get(metric_name(part, "accuracy")))
            for part in self.network.run.examples.parts
        ]

    def drawn(self, name: str, figure: Figure) -> Markup:
        return Frames(self.bench.language).whole({name: figure})[name]

    @property
    def figures(self) -> list[Markup]:
        scene = replace(self.bench.scene, editable=False, presented=None)
        return [
            self.drawn(name, WORKBENCH[name](self.bench) if name in WORKBENCH else FIGURES[name](scene))
            for name in self.network.model.figures
        ]

    def tab(self, name: str) -> Figure:
        roomy = "rows" in self.parts and name != "history"
        return TABS[name].figure(replace(self.bench, room=_ALL_ROWS) if roomy else self.bench)

    def finding(self, name: str) -> Finding:
        return finding_for(self.network, name, self.bench.view.choices)

    @cached_property
    def _start(self) -> Network:
        network = detached(self.network)
        network.reach(network.head_for(0))
        return network

    def weights(self, first: bool) -> Iterator[Table]:
        for number, sheet in enumerate(weight_sheets(self._start if first else self.network)):
            if sheet.rows and not (first and sheet.title == _("Scaling")):
                head = [_titled(it) for it in sheet.head]
                yield Table(
                    _titled(sheet.title), head, sheet.rows, f"{'first' if first else 'weights'}{number}", fixed=True
                )

    def slices(self, table: Table) -> Iterator[Table]:
        """A wide table is cut to fit the paper, and a narrow one to stand in columns."""
        height = _ROWS if len(table.head) <= _NARROW else len(table.rows)
        for number, rows in enumerate(batched(table.rows, height, strict=False)):
            yield from slices(replace(table, rows=rows, key=f"{table.key}.{number}"), self.digits, self.bench.language)

    def trace_cuts(self, tab: ArithmeticTab) -> Iterator[slice]:
        columns, rows = tab.table.columns, tab.table.rows
        named = [max(len(str(self.network.run.step)), _SYMBOL)] * 3  # step, epoch and row
        widths = [max(_SYMBOL, *(len(tab.rounded(row.cells.get(it, 0))) for row in rows)) for it in columns]
        return (slice(it.start - 3, it.stop - 3) for it in cuts(named + widths, 3))

    def document(self) -> Document:
        network, language = self.network, self.bench.language
        macros = macros_of("reports/network.html", language)
        with np.errstate(all="ignore"):
            opening, body = macros["opening"](self), still(macros["body"](self))
        what = display_name("", network.recipe.model, network.recipe.dataset.name, language, dict(self.bench.own_sets))
        subtitle = f"{what}. " * bool(network.name) + language.say(network.model.summary)
        return Document(network.name or what, subtitle, opening, body, self.offered, self.parts)
