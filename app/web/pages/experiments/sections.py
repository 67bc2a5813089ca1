"""An experiment's sections. The page shows one at a time; a report or a workbook has them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from app.engine.messages import _
from app.figures.scene import Figure
from app.lab.experiments.trial import Trial, forecasts
from app.web.pages.bench import competes
from app.web.pages.experiments import answers, plots, runs, summary
from app.web.pages.experiments.showing import Showing, Table

Exhibit = Table | Figure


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


def all_tables(showing: Showing) -> list[Table]:
    """With a row for every run that is picked, however many."""
    made = [
        runs.runs(showing, showing.picked) if name == "runs" else section.exhibits(showing)
        for name, section in sections_for(showing).items()
        if name != "plots"
    ]
    return [it for exhibits in made for it in exhibits if isinstance(it, Table)]
