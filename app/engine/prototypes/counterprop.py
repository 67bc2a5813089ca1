"""Counterpropagation: a Kohonen layer picks a winner, and that unit's Grossberg outstar is the answer."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.terms import quantity, setting
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.compiling import inlined
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import Message, _
from app.engine.model import Lesions
from app.engine.prototypes import explaining
from app.engine.prototypes.layer import OUTSTAR_RATE, RATE, WINNER, Layer, compete
from app.engine.prototypes.model import Prototypes, Units, check_size
from app.engine.prototypes.schedule import DecayEpochs, Schedule, Scheduled, has_ended, rate_at
from app.engine.prototypes.starts import Start
from app.engine.prototypes.winner import move
from app.engine.settings import Shown

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Run


class Layers(NamedTuple):
    layer: Layer
    schedule: Schedule
    outstars: Floats  # V, with a column for each unit
    outstar_rate: float
    wins: Floats  # of each unit, since the Kohonen layer settled


@inlined
def counterprop_rule(net: Layers, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """w += α (x − w) and v += β (t − v). Once α is 0, an epoch with β = 1/n makes each v its rows' mean target."""
    layer, row = net.layer, rows.order[first]
    winner, rate, beta = compete(layer, rows.inputs, row), rate_at(net.schedule, step), net.outstar_rate
    if has_ended(net.schedule, step - rows.validation_start):
        beta = 0.0
    elif has_ended(net.schedule, step):
        if step == net.schedule.steps + 1:
            for unit in range(len(net.wins)):
                net.wins[unit] = 0
        net.wins[winner] += 1
        beta = 1 / net.wins[winner]
    layer.noted[WINNER], layer.noted[RATE], layer.noted[OUTSTAR_RATE] = winner, rate, beta
    move(layer.columns, winner, layer.x, 0, rate)
    move(net.outstars, winner, rows.targets, row, beta)
    return Lesson.LEARNED if rate or beta else Lesson.NOTHING_TO_LEARN


@inlined
def squared_error(net: Layers, rows: Rows, first: int, last: int) -> float:
    total = 0.0
    for row in range(first, last):
        winner = compete(net.layer, rows.inputs, row)
        for k in range(rows.targets.shape[1]):
            rows.answers[row, k] = net.outstars[k, winner]
            total += (rows.targets[row, k] - rows.answers[row, k]) ** 2
    return total


_LOOP = compile_loop(counterprop_rule, squared_error)


class CounterpropSettings(Scheduled):
    decay_epochs: DecayEpochs = 60
    units: Units = 16
    winner: Annotated[
        Literal["nearest", "dot"],
        Shown(
            _("Winner"),
            _("The nearest unit, or the largest dot product with the row brought to length 1."),
            {"nearest": _("Nearest"), "dot": _("Dot product")},
            main=True,
            new_run=True,
        ),
    ] = "nearest"
    outstar_rate: Annotated[
        float,
        Field(ge=0, le=1),
        Shown(_("Outstar rate"), _("β while the Kohonen layer learns. With 0 the outstars wait until it has settled.")),
    ] = 0.02
    start: Start = "spread"


_POINTER = {"dataset": "pointer", "settings": {"units": 12, "winner": "dot"}}


class Counterprop(Prototypes[CounterpropSettings]):
    name = "counterprop"
    title = _("Counterpropagation")
    summary = _("A Kohonen layer sorts rows into groups, and a Grossberg layer learns each group's answer.")
    settings_class = CounterpropSettings
    taught = ("hybrid",)
    figures = ("outstars", "codebook", "curve")
    targets = "any"
    quiet_epoch = "stable"
    analyses = ("merit",)
    presets: ClassVar = {"notes": {"winner": "dot"}}
    example: ClassVar = _POINTER
    examples: ClassVar = {
        _("Pointer"): _POINTER,
        _("Compress an image"): {"dataset": "still_life", "settings": {"units": 32}},
        _("Sine"): {"dataset": "sine", "settings": {"units": 12}},
    }

    @property
    def units(self) -> int:
        return self.settings.units

    @property
    def size(self) -> int:
        return self.units * (self.task.inputs + self.task.outputs)

    @property
    def by_net(self) -> bool:
        return self.settings.winner == "dot"

    @property
    def normalises(self) -> bool:
        return self.by_net

    @property
    def loop(self) -> Loop:
        return _LOOP

    def blank(self) -> Arrays:
        check_size(self.units, self.task.outputs)
        return super().blank() | {"V": np.zeros((self.task.outputs, self.units)), "wins": np.zeros(self.units)}

    def weights(self, state: Arrays) -> Arrays:
        return super().weights(state) | {"V": state["V"].copy()}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Layers:
        plan = self.settings.schedule(self.task.rows)
        return Layers(self.layer(state), plan, state["V"], float(self.settings.outstar_rate), state["wins"])

    def unit_outputs(self, machine: Any, winners: Integers) -> Floats:
        return np.asarray(machine.outstars.T[winners])

    def measure(self, machine: Any, rows: Rows, first: int, last: int) -> float:
        rows.answers[first:last] = self.respond(machine, rows.inputs[first:last])
        return float(((rows.targets[first:last] - rows.answers[first:last]) ** 2).sum())

    def _answer_phase(self, outstars: Floats, winner: int) -> Phase:
        def lines(k: int) -> list[Line]:
            v = outstars[k, winner]
            return [Line(quantity("y", v, k), quantity("v", v, k, winner), (f"n2.{k}",), "output")]

        return Phase("outstar", Message(_("Outputs")), [Each("n2", (self.task.outputs,), lines)])

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        winner = int(self.winners(run.new_machine(), inputs[None, :])[0][0])
        return [*super().explain_answer(run, inputs), self._answer_phase(run.state["V"], winner)]

    def explain(self, step: Step) -> Explanation:
        net, winner, rate = step.after.machine, explaining.winner_of(step), explaining.rate_line(step)
        beta = Line(setting("β", net.layer.noted[OUTSTAR_RATE]))
        if beta.result.value and has_ended(net.schedule, step.after.step):
            note = Message(_("n counts this unit's wins since the Kohonen layer settled."))
            beta = Line(quantity("β", beta.result.value), 1 / setting("n", net.wins[winner]), note=note)

        def outstar(k: int) -> Line:
            target = quantity("t", step.targets[k], k)
            return explaining.weight_line(step, "V", "v", (k, winner), lambda v: v + beta.result * (target - v))

        moved = explaining.winner_changes(step, lambda w, x: w + rate.result * (x - w))
        return Explanation(
            [
                *explaining.competition_in(step),
                self._answer_phase(step.old["V"], winner),
                explaining.changes_phase(rate, moved),
                Phase("outstar_changes", Message(_("New outstar")), [beta, *map(outstar, range(self.task.outputs))]),
            ]
        )
