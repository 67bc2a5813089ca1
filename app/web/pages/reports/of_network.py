"""A network's report: the lab's own figures and tables, set out for paper."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from markupsafe import Markup
from pydantic import Field

from app.data.built_in import BUILT_IN
from app.data.prepared import metric_name
from app.engine.messages import _
from app.figures.error_curve import PART_NAMES
from app.figures.registry import FIGURES
from app.figures.scene import Figure
from app.figures.sheet import Sheet
from app.lab.analyses.following import Finding, finding_for
from app.lab.analyses.registry import analyses_for
from app.lab.conventions import conventions
from app.lab.copying import detached
from app.lab.exports.weights import weight_sheets
from app.lab.validation import refusing
from app.web.pages.bench import Bench, Room, display_name
from app.web.pages.facts import Fact, Facts
from app.web.pages.frames import Frames
from app.web.pages.reports.document import Choices, Document, still
from app.web.pages.tabs import TABS, tabs_for
from app.web.pages.view import View
from app.web.pages.workbench.registry import WORKBENCH
from app.web.templating import environment

MOST_WEIGHTS, _COLUMNS = 1500, 10  # in a printed matrix, and side by side
_ALL_ROWS = Room(cells=6000)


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
        if not self.network.run.step or self.network.model.family == "memories":  # they start empty
            unusual.add("first")
        return self._choices.among(self.offered, self.offered.keys() - unusual)

    @property
    def setup(self) -> dict[str, list[Fact]]:
        groups, names = Facts(self.bench).groups, dict(self.bench.own_sets)
        data, chosen = groups[_("Data")], self.network.recipe.dataset.name
        if chosen in names and chosen not in BUILT_IN:
            data[0] = data[0]._replace(value=names[chosen])
        if self.bench.test and self._choices.test in names:
            data.append(Fact(self.bench.language.say(_("Test set")), names[self._choices.test]))
        return groups

    @property
    def conventions(self) -> list[str]:
        return conventions(self.network)

    @property
    def scores(self) -> list[tuple[str, float | None, float | None]]:
        """Each part's name, error and accuracy."""
        metrics = self.network.metrics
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

    def weights(self, first: bool) -> list[Sheet]:
        network = self.network
        if first:
            network = detached(network)
            network.reach(network.head_for(0))
        return [sheet for sheet in weight_sheets(network) if sheet.rows and not (first and sheet.title == _("Scaling"))]

    @staticmethod
    def slices(sheet: Sheet) -> Iterator[tuple[list[Any], list[list[Any]]]]:
        """The head and the rows, so many columns at a time as fit the paper."""
        for start in range(1, len(sheet.head), _COLUMNS):
            head, *rows = ([line[0], *line[start : start + _COLUMNS]] for line in (sheet.head, *sheet.rows))
            yield head, rows

    def document(self) -> Document:
        network, language = self.network, self.bench.language
        macros = vars(environment(language).get_template("reports/network.html").module)
        with np.errstate(all="ignore"):
            opening, body = macros["opening"](self), still(macros["body"](self))
        what = display_name("", network.recipe.model, network.recipe.dataset.name, language)
        subtitle = f"{what}. " * bool(network.name) + language.say(network.model.summary)
        return Document(network.name or what, subtitle, opening, body, self.offered, self.parts)
