"""An experiment and how someone is looking at it: what its tables and figures are made from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from app.engine.messages import Message, Refusal, _
from app.engine.settings import Shown
from app.figures.chart import Text
from app.figures.chart_tables import as_message
from app.figures.sheet import Sheet
from app.lab.analyses.report import verbatim
from app.lab.experiments.planning import variables
from app.lab.experiments.requests import MAX_TRIALS, SHARES, Figure
from app.lab.experiments.results import Results
from app.lab.experiments.trial import Trial
from app.lab.network import Network
from app.web.language import Language
from app.web.pages.forms import as_text

Part = Literal["table", "test", "validation", "training"]
FIGURE_NAMES: dict[Figure, str] = {
    "epoch": _("Epochs"),
    "error": _("Error"),
    "validation_error": _("Validation error"),
    "test_error": _("Test error"),
    "accuracy": _("Accuracy"),
    "validation_accuracy": _("Validation accuracy"),
    "test_accuracy": _("Test accuracy"),
    "hit_rate": _("Hit rate"),
    "relative_error": _("Mean relative error"),
    "relative_error_variance": _("Variance of the relative error"),
    "forecast_error": _("Mean relative error, own past"),
    "forecast_error_variance": _("Variance, own past"),
    "groups": _("Groups"),
    "seconds": _("Time"),
}
_UNITS = dict.fromkeys((*SHARES, "relative_error", "forecast_error"), "%") | {"seconds": "ms"}
SHOWN_TIMES: dict[str, int] = {"seconds": 1000, **dict.fromkeys(SHARES, 100)}
_TELLING: tuple[Figure, ...] = ("hit_rate", "relative_error", "test_accuracy", "test_error", "groups", "epoch", "error")


def figure_name(figure: Figure) -> Message:
    name = Message(FIGURE_NAMES[figure])
    return bracketed(name, verbatim(_UNITS[figure])) if figure in _UNITS else name


def in_units(figure: Figure, value: float | None) -> float | None:
    return None if value is None else value * SHOWN_TIMES.get(figure, 1)


def joined(*parts: Text, by: str = " · ") -> Message:
    """A plain string is marked text."""
    named = {str(at): as_message(it) for at, it in enumerate(parts)}
    return Message(by.join(f"%({key})s" for key in named), named)


def bracketed(name: Text, remark: Text) -> Message:
    return Message("%(name)s (%(remark)s)", {"name": as_message(name), "remark": as_message(remark)})


def value_text(look: Shown, value: Any, language: Language) -> str:
    if isinstance(value, bool):
        return language.say(_("yes") if value else _("no"))
    if isinstance(value, str):
        return language.say(look.choices[value])
    if isinstance(value, list):
        return "×".join(value_text(look, item, language) for item in value) or "—"
    return as_text(value, language) or language.say(look.empty)


class RunNumber(int):
    """A cell that opens its run in the lab."""

    look = "run"


class Exact(float):
    """A cell that is not rounded."""

    look = "exact"


@dataclass(frozen=True)
class Table(Sheet):
    head: Sequence[Text]
    key: str = ""
    fixed: bool = False  # its numbers have so many decimals, and not so many significant digits
    totals: int = 0  # how many of its last rows sum up the others
    note: Text = ""
    cut: bool = False  # a download has more of it
    tight: bool = False  # it is printed in smaller type
    naming: int = 1  # how many of its first columns name the row
    span: int = 1  # how many of its last columns each run, or each cell, has


class View(BaseModel):
    """An address's query."""

    tab: Annotated[str, Field(max_length=20)] = "summary"
    runs: Annotated[str, Field(max_length=200)] = ""
    figure: Figure | None = None
    part: Part | None = None
    digits: Annotated[int, Field(ge=1, le=17)] = 4


def read_runs(text: str) -> set[int]:
    """Such as 1, 2, 7-9."""
    numbers = set[int]()
    for item in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–]\s*", "-", text)):
        if not (found := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", item)):
            raise Refusal(_("Write the runs to show like 1, 2, 7-9."))
        numbers.update(range(int(found[1]), min(int(found[2] or found[1]), MAX_TRIALS) + 1))
    return numbers


@dataclass
class Showing:
    results: Results
    language: Language
    view: View = field(default_factory=View)
    most_cells: int = 6000  # in a table whose length follows from the data
    across_cells: bool = False  # where only some runs fit, they are each cell's first, and not the first cells'

    @property
    def first(self) -> Network:
        return self.results.start_of(0)

    @cached_property
    def varied(self) -> dict[str, Shown]:
        known = variables(self.results.plan.network.model)
        return {name: known[name].shown for name in self.results.plan.vary}

    @property
    def varied_names(self) -> list[str]:
        return [look.label for look in self.varied.values()]

    def text(self, name: str, value: Any) -> Message:
        return verbatim(value_text(self.varied[name], value, self.language))

    def cells_for(self, varied: dict[str, Any]) -> list[Any]:
        """Numbers stay numbers, for a spreadsheet, but keep their digits."""
        flat = {name: it[0] if isinstance(it, list) and len(it) == 1 else it for name, it in varied.items()}
        return [
            it if type(it) is int else Exact(it) if type(it) is float else self.text(name, it)
            for name, it in flat.items()
        ]

    def cell_name(self, varied: dict[str, Any]) -> Message:
        texts = [self.text(name, value) for name, value in varied.items()]
        return joined(*texts, by="\xa0/\xa0") if texts else Message(_("All runs"))

    def over_cells(self, title: Text) -> Text:
        """With the names of the values that name the cells."""
        return bracketed(title, joined(*self.varied_names, by=" / ")) if self.varied else title

    def run_name(self, number: int) -> Message:
        """For a column or a legend, where a translation must be short."""
        name, varied = Message(_("Run %(run)s"), {"run": number}), self.results.cell_of(number).varied
        return bracketed(name, self.cell_name(varied)) if varied else name

    def run_cells(self, number: int) -> list[Any]:
        """What `run_head` names."""
        varied = self.results.cell_of(number).varied
        return [RunNumber(number), *self.cells_for(varied), self.results.plan.seed_of(number)]

    @property
    def run_head(self) -> list[Text]:
        return [_("Run"), *self.varied_names, _("Seed")]

    @cached_property
    def picked(self) -> Sequence[Trial]:
        numbers = read_runs(self.view.runs)
        return [trial for trial in self.results.trials if trial.number in numbers or not numbers]

    def some(self, most: int) -> Sequence[Trial]:
        if not self.across_cells:
            return self.picked[:most]
        by_seed = sorted(self.picked, key=lambda trial: (trial.number - 1) % self.results.plan.repeats)
        return sorted(by_seed[:most], key=lambda trial: trial.number)

    @cached_property
    def figure(self) -> Figure:
        """The one chosen, else the most telling that differs between runs."""
        present, whole = self.results.figures, self.results.whole
        if self.view.figure in present:
            return self.view.figure
        return next((it for it in _TELLING if len(set(whole.values(it))) > 1), "epoch")

    def clipped(self, rows: int, columns: int) -> tuple[int, Text]:
        """How many rows to show, and a note if that is not all."""
        shown = min(rows, max(self.most_cells // columns, 50))
        note = Message(_("The first %(shown)s of %(total)s rows."), {"shown": shown, "total": rows})
        return shown, note if shown < rows else ""
