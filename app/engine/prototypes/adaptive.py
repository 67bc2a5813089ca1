"""The course notes' on-line Kohonen layer: a unit close enough takes the row as its weights, or a new one is made."""

import math
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.terms import quantity, setting, sqrt
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.compiling import inlined
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import Message, _
from app.engine.model import Lesions, Task
from app.engine.prototypes import explaining
from app.engine.prototypes.layer import RADIUS, WINNER, Layer, compete, quantisation_error
from app.engine.prototypes.model import MAX_UNITS, Normalise, Prototypes
from app.engine.settings import Preset, Settings, Shown
from app.engine.stopping import StopRules

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Outcome, Run

_WIDEST_INPUT = 1.5


class Growing(NamedTuple):
    layer: Layer
    threshold: float
    most: int
    refused: Floats  # its one number counts the rows that needed a new unit when there was no room


@inlined
def adaptive_rule(net: Growing, rows: Rows, first: int, last: int, step: int) -> Lesson:
    layer, units = net.layer, int(net.layer.used[0])
    unit = compete(layer, rows.inputs, rows.order[first])
    distance = math.sqrt(layer.costs[unit])
    layer.noted[WINNER], layer.noted[RADIUS] = unit, distance
    if not units or distance > net.threshold:
        if units == net.most:
            net.refused[0] += 1
            return Lesson.NOTHING_TO_LEARN
        unit, layer.used[0] = units, units + 1
    for i in range(rows.inputs.shape[1]):
        layer.columns[i, unit] = layer.x[0, i]
    return Lesson.LEARNED


_LOOP = compile_loop(adaptive_rule, quantisation_error)


class AdaptiveSettings(Settings):
    threshold: Annotated[
        float,
        Field(ge=0, le=1e50),
        Shown(_("Greatest distance"), _("θ: a row farther than this from every unit gets a new one."), main=True),
    ] = 0.3
    max_units: Annotated[
        int,
        Field(ge=1, le=MAX_UNITS),
        Shown(_("Most units"), _("No more than these are made."), main=True, new_run=True),
    ] = 64
    normalise: Normalise = False


class AdaptiveKohonen(Prototypes[AdaptiveSettings]):
    name = "adaptive_kohonen"
    title = _("Adaptive Kohonen layer")
    summary = _("Learns while it works: units follow a drifting stream, and anything new gets a unit of its own.")
    settings_class = AdaptiveSettings
    figures = ("layer", "stream", "curve")
    pace = "stream"
    presets: ClassVar = {"notes": {"normalise": True}}
    example: ClassVar = {"dataset": "drift"}

    @classmethod
    def suited(cls, settings: AdaptiveSettings, task: Task) -> dict[str, Any]:
        """A stream comes in its own order, and distances grow with the root of the number of inputs."""
        usual = {"shuffle": False, "threshold": 0.3 if settings.normalise else round(0.3 * (task.inputs / 2) ** 0.5, 2)}
        return {name: value for name, value in usual.items() if name not in settings.model_fields_set}

    def stop_rules(self, preset: Preset | None) -> StopRules:
        return StopRules(max_epochs=1)

    def input_scaling(self, inputs: Floats) -> str:
        """The threshold suits rows within about ±1. Standardised rows lie so far apart that each would get a unit."""
        wide = self.settings.scaling == "auto" and not self.normalises and np.abs(inputs).max() > _WIDEST_INPUT
        return "minmax" if wide else self.settings.scaling

    @property
    def units(self) -> int:
        return self.settings.max_units

    @property
    def loop(self) -> Loop:
        return _LOOP

    def blank(self) -> Arrays:
        return super().blank() | {"refused": np.zeros(1)}

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        return {"W": np.zeros((0, self.task.inputs))}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Growing:
        return Growing(self.layer(state), float(self.settings.threshold), self.units, state["refused"])

    def unit_outputs(self, machine: Any, winners: Integers) -> Floats:
        return super().unit_outputs(machine, winners)[:, : max(int(machine.layer.used[0]), 1)]

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if not (refused := int(run.state["refused"][0])):
            return []
        text = _("All %(units)s units are taken. Rows that needed a new one and were not learned: %(count)s.")
        wider = {"settings": {"threshold": min(2 * self.settings.threshold or 0.1, 1e50)}, "restart": True}
        remedy = Remedy(Message(_("Double the distance")), wider)
        return [Diagnosis("no_free_unit", Message(text, {"units": self.units, "count": refused}), remedy)]

    def explain(self, step: Step) -> Explanation:
        layer, unit, had = step.after.machine.layer, explaining.winner_of(step), len(step.old["W"])
        phases, made = explaining.competition_in(step), len(step.new["W"]) > had
        near = layer.noted[RADIUS] <= self.settings.threshold
        if had:
            distance = Line(quantity("d", layer.noted[RADIUS]), sqrt(explaining.score(layer, unit)), role="error")
            verdict = (
                _("d ≤ θ: the winner is close enough, and takes the row as its weights.")
                if near
                else _("d > θ: no unit is close enough, so a new one is made.")
                if made
                else _("d > θ, but every unit is taken, so nothing is learned.")
            )
            lines = [distance, Line(setting("θ", self.settings.threshold))]
            phases.append(Phase("test", Message(_("Close enough?")), lines, Message(verdict)))
        unit = had if made else unit

        def taken(i: int) -> list[Line]:
            new, x = quantity("w′", step.new["W"][unit, i], unit, i), explaining.shown_input(layer, i, layer.x[0, i])
            return [Line(new, x, (f"W.{unit}.{i}",), "weight")]

        changes = [explaining.changes_phase(Each(f"W.{unit}", step.inputs.shape, taken))] if made or near else []
        return Explanation([*phases, *changes])
