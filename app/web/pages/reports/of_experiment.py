"""An experiment's report: every section of its page, one after another."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated

from pydantic import Field

from app.engine.messages import Message, _
from app.engine.registry import MODELS
from app.lab.conventions import conventions
from app.lab.experiments.requests import SHARES, Figure
from app.lab.experiments.results import FAILURES, Results
from app.web.language import Language
from app.web.pages.experiments.sections import Exhibit, sections_for
from app.web.pages.experiments.setup import setup_of, title_of
from app.web.pages.experiments.showing import Part, Showing, Table, View, figure_name, in_units
from app.web.pages.experiments.summary import is_judged
from app.web.pages.facts import Fact
from app.web.pages.reports.document import Choices, Document
from app.web.pages.reports.fitting import slices
from app.web.templating import macros_of

_USUAL_WEIGHTS = 40  # more are printed only if asked for
_OF_RUNS = (
    _("Runs with the same seed and shape start from the same weights."),
    _("A box holds the middle half of the runs, and its whiskers end at the last run within one and a half boxes."),
    _("Time is processor time."),
)


class ExperimentChoices(Choices):
    runs: Annotated[str, Field(max_length=200, description="Such as `1, 2, 7-9`. The summary is always of all.")] = ""
    figure: Annotated[Figure | None, Field(description="What the summary compares.")] = None
    rows: Annotated[Part | None, Field(description="Those that the runs answer to.")] = None


class ExperimentReport:
    def __init__(
        self, results: Results, choices: ExperimentChoices, set_names: Mapping[str, str], language: Language
    ) -> None:
        self.results, self.digits, self._set_names = results, choices.digits, set_names
        view = View(runs=choices.runs, figure=choices.figure, part=choices.rows)
        self.showing = Showing(results, language, view, across_cells=True)
        self._sections = sections_for(self.showing)
        self.offered = {name: section.title for name, section in self._sections.items()}
        many = sum(array.size for array in self.showing.first.run.weights.values()) > _USUAL_WEIGHTS
        self.parts = choices.among(self.offered, self.offered.keys() - ({"weights"} if many else set()))
        self.failure = FAILURES.get(results.row.failure)

    @cached_property
    def criterion(self) -> Message | None:
        """When a run counts as a success, if runs are judged at all."""
        rule = self.results.success
        if not (self.results.trials and is_judged(self.showing)):
            return None
        if rule.figure is None:
            return Message(_("A run succeeds if it learns before the last epoch."))
        bound = ("≥" if rule.figure in SHARES else "≤") + "\xa0"
        bound += self.showing.language.number(in_units(rule.figure, rule.threshold) or 0, 12)
        return Message(
            _("A run succeeds by %(figure)s %(bound)s."), {"figure": figure_name(rule.figure), "bound": bound}
        )

    @property
    def setup(self) -> dict[str, list[Fact]]:
        return setup_of(self.showing, self._set_names)

    @property
    def conventions(self) -> list[str]:
        return [*conventions(self.showing.first), *_OF_RUNS]

    def exhibits(self, part: str) -> list[Exhibit]:
        return self._sections[part].exhibits(self.showing)

    def shown(self, part: str) -> int:
        """How many of the runs that part has."""
        return len(self._sections[part].trials(self.showing))

    def slices(self, table: Table) -> Iterator[Table]:
        return slices(table, self.digits, self.showing.language)

    def document(self) -> Document:
        row, language = self.results.row, self.showing.language
        macros, what = macros_of("reports/experiment.html", language), title_of(row.summary, language, self._set_names)
        subtitle = f"{what}. " * bool(row.name) + language.say(MODELS[row.summary["model"]].summary)
        return Document(
            row.name or what, subtitle, macros["opening"](self), macros["body"](self), self.offered, self.parts
        )
