"""What each run has learned, as the lab plots it: its boundary, its fit or its map."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from app.figures.registry import FIGURES
from app.figures.scene import Figure, Scene
from app.lab.experiments.trial import Trial
from app.web.pages.experiments.showing import Showing, Table
from app.web.pages.frames import Frames, still
from app.web.pages.view import View

# Of the lab's plots, those that need only the weights. A trial keeps no past to replay.
_OF_WEIGHTS = {"response", "reinforced_plot", "mesh", "cells", "class_cells", "templates", "codebook"}
_IN_PLACE = {"centres": "response"}  # on one input, that would show the units without the fit


@dataclass(frozen=True)
class RunPlot(Figure):
    template = "experiments/plot.html"

    markup: Markup


def plot_of(showing: Showing) -> str | None:
    names = (_IN_PLACE.get(name, name) for name in showing.first.model.figures)
    return next((name for name in names if name in _OF_WEIGHTS), None)


def plots(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    draw, frames, drawn = FIGURES[plot_of(showing) or ""], Frames(showing.language), list[Table | Figure]()
    for outcome in showing.results.outcomes(trials):
        network, panel = outcome.network, f"run-{outcome.trial.number}"
        figure = draw(Scene(network.run, network.data, axes=View().axes_for(network)))
        named = Markup(" · {}</h2>").format(showing.language.say(showing.run_name(outcome.trial.number)))
        drawn.append(RunPlot(still(frames.whole({panel: figure})[panel]).replace(Markup("</h2>"), named, 1)))
    return drawn
