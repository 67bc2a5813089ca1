"""What goes on during a recall: the energy falls, units compete, or keys leak into the answer."""

from functools import cached_property

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.figures.axes import padded_range
from app.figures.chart import BLUE, ORANGE, Chart, Curve, Scale
from app.web.pages.workbench.panels import Workbench

_WIDTH, _HEIGHT = 400, 196
_MOST_POINTS = 150
_MOST_UNITS = 7


class RecallCharts(Workbench):
    template = "workbench/charts.html"

    def _travelled(self, key: str, values: Floats, colour: int, name: Message | str = "") -> list[Curve]:
        """One value for each moment: the way so far, and where it stands."""
        moments = np.unique(np.linspace(0, self.done, _MOST_POINTS).round().astype(int))
        return [
            Curve(key, name, moments, values[moments], "line", colour),
            Curve(f"{key}-now", "", [self.done], [values[self.done]], "here", colour),
        ]

    @cached_property
    def updates(self) -> Scale:
        return Scale(_("update"), (0, len(self.trial.recall)), "whole")


class Descent(RecallCharts):
    @property
    def charts(self) -> list[Chart]:
        recall = self.trial.recall
        assert recall.energies is not None
        width = _WIDTH // 2 if len(recall.temperatures) else _WIDTH
        energy = Scale(_("energy"), padded_range(recall.energies, 0.06))
        curves = self._travelled("energy", recall.energies, BLUE)
        charts = [Chart(_("Energy"), self.updates, energy, curves, width=width, height=_HEIGHT)]
        if len(recall.temperatures):
            heat = Scale("T", (0, 1.05 * float(recall.temperatures.max()) or 1))
            curves = self._travelled("temperature", np.append(recall.temperatures[0], recall.temperatures), ORANGE)
            charts.insert(0, Chart(_("Temperature"), self.updates, heat, curves, width=width, height=_HEIGHT))
        return charts


class Competition(RecallCharts):
    @property
    def charts(self) -> list[Chart]:
        trial, recall = self.trial, self.trial.recall
        activities = np.vstack([np.zeros(recall.ends[1]), recall.values.reshape(len(recall), recall.ends[1])])
        distances = trial.model.distances(trial.tester.held, trial.probe)
        curves = []
        for colour, unit in enumerate(np.argsort(-activities[1], kind="stable")[:_MOST_UNITS].tolist()):
            name = Message("%(number)s: h = %(h)s", {"number": unit + 1, "h": float(distances[unit])})
            curves += self._travelled(
                f"unit-{unit}", activities[:, unit], {0: BLUE, 1: ORANGE}.get(colour, colour), name
            )
        curves.sort(key=lambda curve: curve.look == "here")  # the legend takes the first few
        activity = Scale(_("activity"), (0, 1.05 * float(activities.max(initial=0)) or 1))
        return [Chart(_("MaxNet"), self.updates, activity, curves, width=_WIDTH, height=_HEIGHT - 16)]


class Crosstalk(RecallCharts):
    @property
    def charts(self) -> list[Chart]:
        shares = self.trial.model.shares(self.trial.tester.held, self.trial.probe)
        numbers, span = np.arange(1, len(shares) + 1), padded_range(np.append(shares, 0), 0.08)
        wanted = numbers == (self.trial.number or 0) + 1
        curves = [
            Curve("zero", "", [0.5, len(shares) + 0.5], [0, 0], "dashed", None),
            Curve("signal", _("signal"), numbers[wanted], shares[wanted], "rows", BLUE),
            Curve("crosstalk", _("crosstalk"), numbers[~wanted], shares[~wanted], "rows", ORANGE),
        ]
        across = Scale(_("stored pattern"), (0.5, max(len(shares), 1) + 0.5), "whole")
        return [
            Chart(_("Crosstalk"), across, Scale(_("weight in the answer"), span), curves, width=_WIDTH, height=_HEIGHT)
        ]
