"""Competitive learning: only the winner learns. One unit may come to win everything; there are two cures."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.terms import Number, Quantity, quantity, setting, summed
from app.engine.arrays import Arrays, Floats
from app.engine.compiling import inlined
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions
from app.engine.prototypes import explaining
from app.engine.prototypes.layer import DIVISOR, RATE, WINNER, Layer, compete, quantisation_error
from app.engine.prototypes.model import Normalise, Prototypes, Units, scaling_to_unit_range
from app.engine.prototypes.schedule import Schedule, Scheduled, rate_at
from app.engine.prototypes.starts import Start
from app.engine.prototypes.winner import least, move, per_unit
from app.engine.settings import Shown

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Outcome, Run

Rule = Literal["growing", "rationed", "nearest"]
GROWING, RATIONED, NEAREST = range(3)
FORGETTING = 0.01  # β: how fast a unit's share of wins follows the latest ones
_LIVE_WORK = 2e7  # weights times rows that a diagnosis may cost while training goes on


class Contest(NamedTuple):
    layer: Layer
    schedule: Schedule
    rule: int
    conscience: float
    shares: Floats  # p: of the recent wins
    handicapped: Floats  # the costs, with each unit's conscience


@inlined
def _with_conscience(net: Contest) -> int:
    """DeSieno's: a unit that wins more than its share is held back by γ (p − 1/N)."""
    units = len(net.shares)
    for j in range(units):
        net.handicapped[j] = net.layer.costs[j] + net.conscience * (net.shares[j] - 1 / units)
    return least(net.handicapped, units)


@inlined
def competitive_rule(net: Contest, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δw = α x, or α x / M − α w with M = Σx, or α (x − w)."""
    layer, size = net.layer, rows.inputs.shape[1]
    winner, rate = compete(layer, rows.inputs, rows.order[first]), rate_at(net.schedule, step)
    if net.conscience:
        winner = _with_conscience(net)
    active = 0.0
    for i in range(size):
        active += layer.x[0, i]
    layer.noted[WINNER], layer.noted[RATE], layer.noted[DIVISOR] = winner, rate, active
    if rate == 0 or (net.rule == RATIONED and active <= 0):
        return Lesson.NOTHING_TO_LEARN
    for j in range(len(net.shares)):
        net.shares[j] += FORGETTING * ((j == winner) - net.shares[j])
    if net.rule == NEAREST:
        move(layer.columns, winner, layer.x, 0, rate)
        return Lesson.LEARNED
    for i in range(size):
        x, w = layer.x[0, i], layer.columns[i, winner]
        layer.columns[i, winner] += rate * (x if net.rule == GROWING else x / active - w)
    return Lesson.LEARNED


_LOOP = compile_loop(competitive_rule, quantisation_error)


class CompetitiveSettings(Scheduled):
    units: Units = 4
    rule: Annotated[
        Rule,
        Shown(
            _("Rule"),
            _("The largest net wins and its weights grow, or are rationed to a sum of 1; or the nearest unit wins."),
            {"growing": _("Weights grow"), "rationed": _("Rationed"), "nearest": _("Nearest moves")},
            main=True,
            new_run=True,
        ),
    ] = "rationed"
    conscience: Annotated[
        float,
        Field(ge=0, le=1000),
        Shown(_("Conscience"), _("γ: how much a unit that wins too often is held back. 0 turns it off."), main=True),
    ] = 0.0
    start: Start = "anywhere"
    normalise: Normalise = False


def _on_patches(rule: str) -> dict[str, Any]:
    return {"dataset": "patches", "settings": {"rule": rule, "decay": "none"}, "stop": {"max_epochs": 30}}


def _on_blobs(conscience: float) -> dict[str, Any]:
    chosen = {"rule": "nearest", "units": 6, "start": "corner", "learning_rate": 0.02, "conscience": conscience}
    return {"dataset": "three_blobs", "settings": chosen}


class Competitive(Prototypes[CompetitiveSettings]):
    name = "competitive"
    title = _("Competitive layer")
    summary = _("Units compete for each row, and only the winner learns.")
    settings_class = CompetitiveSettings
    figures = ("layer", "cells", "curve")
    quiet_epoch = "stable"
    presets: ClassVar = {"notes": {"decay": "none"}}
    example: ClassVar = _on_patches("growing")
    examples: ClassVar = {
        _("One takes all"): _on_patches("growing"),
        _("Rationed"): _on_patches("rationed"),
        _("Dead units"): _on_blobs(0),
        _("Conscience"): _on_blobs(30),
    }

    @property
    def units(self) -> int:
        return self.settings.units

    @property
    def by_net(self) -> bool:
        return self.settings.rule != "nearest"

    @property
    def loop(self) -> Loop:
        return _LOOP

    def input_scaling(self, inputs: Floats) -> str:
        if self.settings.scaling == "auto" and self.by_net:
            return scaling_to_unit_range(inputs, self.task)
        return self.settings.scaling

    def check_inputs(self, inputs: Floats) -> None:
        if self.settings.rule == "rationed" and inputs[: self.task.rows].min() < 0:
            raise Refusal(_("Rationed weights need inputs of 0 or more. Scale them to [0, 1], or choose another rule."))

    def blank(self) -> Arrays:
        return super().blank() | {"shares": np.zeros(self.units)}

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        weights = super().first_weights(seed, inputs)["W"]
        if self.by_net:
            weights = np.where(weights.any(axis=1, keepdims=True), np.abs(weights), 1.0)
            weights /= weights.sum(axis=1, keepdims=True)
        return {"W": weights, "shares": np.full(self.units, 1 / self.units)}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Contest:
        chosen = self.settings
        rule, plan = get_args(Rule).index(chosen.rule), chosen.schedule(self.task.rows)
        return Contest(self.layer(state), plan, rule, float(chosen.conscience), state["shares"], per_unit(self.units))

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        rows = run.examples.inputs[: run.examples.training]
        if not run.epoch or len(rows) < self.units or self.size * len(rows) > _LIVE_WORK * (50 if outcome else 1):
            return []
        alive = len(np.unique(self.winners(run.new_machine(), rows)[0]))
        if alive == self.units:
            return []
        remedy = None
        if self.settings.rule == "growing":
            remedy = Remedy(Message(_("Ration the weights")), {"settings": {"rule": "rationed"}})
        elif not self.settings.conscience:
            strength = 10 if self.by_net else float(f"{min(max(20 * rows.var(axis=0).sum(), 1e-6), 1000):.0e}")
            remedy = Remedy(
                Message(_("Give them a conscience")), {"settings": {"conscience": strength}, "restart": True}
            )
        text = (
            _("One unit wins every row. The others never win, so they never learn.")
            if alive == 1
            else _("Units that win no row, and so learn nothing: %(dead)s of %(units)s.")
        )
        return [Diagnosis("dead_units", Message(text, {"dead": self.units - alive, "units": self.units}), remedy)]

    def _conscience_phases(self, step: Step) -> list[Phase]:
        net, sign = step.after.machine, -1 if self.by_net else 1

        def held_back(j: int) -> Quantity:
            return quantity("c", sign * net.handicapped[j], j)

        def lines(j: int) -> list[Line]:
            excess = quantity("p", step.before.state["shares"][j], j) - Number(1) / setting("N", self.units)
            own, handicap = explaining.score(net.layer, j), setting("γ", net.conscience) * excess
            return [Line(held_back(j), own - handicap if self.by_net else own + handicap, (explaining.unit_key(j),))]

        note = Message(_("p is a unit's share of recent wins: each step moves it 1%% of the way to 1 or to 0."))
        return [
            *explaining.scores(net.layer, step.old["W"], step.inputs),
            Phase("conscience", Message(_("Conscience")), [Each("n1", (self.units,), lines)], note),
            explaining.winner_phase(explaining.winner_of(step), self.units, held_back, self.by_net),
        ]

    def explain(self, step: Step) -> Explanation:
        layer, line = step.after.machine.layer, explaining.rate_line(step)
        phases = self._conscience_phases(step) if self.settings.conscience else explaining.competition_in(step)
        rate, active = line.result, quantity("M", layer.noted[DIVISOR])
        if self.settings.rule != "rationed":
            each = explaining.winner_changes(step, lambda w, x: w + rate * (x if self.by_net else x - w))
            return Explanation([*phases, explaining.changes_phase(line, each)])
        total = Line(active, summed("i", lambda i, x: explaining.shown_input(layer, i, x), layer.x[0]))
        if not active.value:
            return Explanation([*phases, explaining.changes_phase(total, note=_("A row of zeros is skipped."))])
        each = explaining.winner_changes(step, lambda w, x: w + rate * x / active - rate * w)
        return Explanation([*phases, explaining.changes_phase(line, total, each)])
