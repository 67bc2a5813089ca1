"""An experiment's sections. The page shows one at a time; a report or a workbook has them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from app.engine.messages import _
from app.figures.scene import Figure
from app.lab.experiments.trial import Trial, forecasts
from app.web.pages.bench import competes
from app.web.pages.experiments import answers, plots, runs, summary
from app.web.pages.experiments.showing import Showing, Table

Exhibit = Table | Figure
_RUNS_IN_A_WORKBOOK, _FEW_ROWS, _FEW_WEIGHTS = 50, 200, 1000


@dataclass(frozen=True)
class Section:
    title: str
    make: Callable[[Showing, Sequence[Trial]], list[Exhibit]]
    page: int = 10  # how many runs it takes at once; with 0 it is of them all
    suits: Callable[[Showing], bool] = lambda showing: True

    def trials(self, showing: Showing) -> Sequence[Trial]:
        return showing.some(self.page) if self.page else showing.results.trials

    def exhibits(self, showing: Showing) -> list[Exhibit]:
        """The macro `exhibits` of experiments/exhibits.html draws them."""
        with np.errstate(all="ignore"):
            return self.make(showing, trials) if (trials := self.trials(showing)) else []


def _forecasts(showing: Showing) -> bool:
    return forecasts(showing.first.data.split)


SECTIONS = {
    "summary": Section(_("Summary"), lambda showing, _trials: summary.summary(showing), 0),
    "runs": Section(_("Runs"), runs.runs, 200),
    "weights": Section(_("Weights"), runs.weights),
    "curves": Section(_("Curves"), runs.curves),
    "plots": Section(_("Plots"), plots.plots, 6, lambda showing: bool(plots.plot_of(showing))),
    "groups": Section(_("Groups"), answers.groups, suits=lambda showing: competes(showing.first)),
    "test": Section(_("Test"), answers.answers, suits=lambda showing: not _forecasts(showing)),
    "forecast": Section(_("Forecast"), answers.forecasts, 9, _forecasts),
}


def sections_for(showing: Showing) -> dict[str, Section]:
    return {name: section for name, section in SECTIONS.items() if section.suits(showing)}


def _is_small(showing: Showing) -> bool:
    results = showing.results
    ends = [results.start_of(cell) for cell in (0, len(results.plan.cells) - 1)]
    rows = max(results.plan.test.row_count if results.plan.test else 0, *(len(it.data.split.rows) for it in ends))
    return rows <= _FEW_ROWS and all(it.model.size <= _FEW_WEIGHTS for it in ends)


def all_tables(showing: Showing) -> list[Table]:
    """With a row for every run that is picked, however many, and columns for more than a page's if they are short."""
    sections = sections_for(showing)
    if _is_small(showing):
        sections |= {name: replace(it, page=_RUNS_IN_A_WORKBOOK) for name, it in sections.items() if it.page}
    made = [
        runs.runs(showing, showing.picked) if name == "runs" else section.exhibits(showing)
        for name, section in sections.items()
        if name != "plots"
    ]
    return [it for exhibits in made for it in exhibits if isinstance(it, Table)]
