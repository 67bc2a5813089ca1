"""The Hamming network: one unit for each pattern counts its matches, and a MaxNet leaves only the best."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Explanation, Line
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, call, quantity, setting, sqrt
from app.engine.arrays import Arrays, Floats
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.memories import explaining
from app.engine.memories.memory import MAX_PATTERNS, MemorySettings
from app.engine.memories.recall import Held, Outcome, Recall, Rest, of_moves
from app.engine.memories.storing import Storing
from app.engine.messages import Message, _
from app.engine.model import part_key
from app.engine.run import Outcome as Ending
from app.engine.run import Run
from app.engine.settings import Shown

MOST_ROUNDS = 5000
_TOO_STRONG = _("With %(count)s patterns, an inhibition of %(inhibition)s can silence the best unit too.")


class HammingSettings(MemorySettings):
    inhibition: Annotated[
        Annotated[float, Field(ge=0.002, le=1)] | None,
        Shown(
            _("Inhibition"),
            _("ε: how much of the others' activity each MaxNet unit loses. Automatic is 1 / (patterns + 1)."),
            main=True,
            empty=_("automatic"),
        ),
    ] = None
    normalise: Annotated[bool, Shown(_("Divide by N"), _("Units start from the share of matches, not the count."))] = (
        False
    )


class Hamming(Storing[HammingSettings]):
    name = "hamming"
    title = _("Hamming network")
    summary = _("Counts a probe's matches with each pattern. The units then inhibit each other until one is left.")
    settings_class = HammingSettings
    example: ClassVar = {"dataset": "six_letters"}
    figures = ("recall", "patterns", "competition")
    analyses = ("trials", "recall_noise", "recall_damage")
    targets = "optional"

    @property
    def shape(self) -> tuple[int, int]:
        return 2 * MAX_PATTERNS, self.task.inputs  # the data's patterns may join as many stored by hand

    @property
    def size(self) -> int:
        return self.task.rows * (self.task.inputs + 1)

    @property
    def _divisor(self) -> int:
        return 2 * self.task.inputs if self.settings.normalise else 2

    def recall_seconds(self, held: Held) -> float:
        return 2e-4 + 4e-5 / self.inhibition(held)

    def inhibition(self, held: Held) -> float:
        return self.settings.inhibition or 1 / (len(held.patterns) + 1)

    def rule(self, patterns: Floats) -> Arrays:
        """w = s / 2 and b = N / 2, so that a unit's net is its number of matches."""
        biases = np.full(len(patterns), self.task.inputs / self._divisor)
        return {"W": patterns[:, self.input_units] / self._divisor, "b": biases}

    def carried(self, edits: Floats, count: int, forgotten: int | None) -> Floats:
        kept = edits if forgotten is None else np.delete(edits, forgotten, axis=0)
        return np.concatenate([kept, np.zeros((count - len(kept), *kept.shape[1:]))])

    def faults(self, held: Held, patterns: Floats) -> Floats:
        """1 unless the unit with the greatest net has this very pattern."""
        if not len(held.patterns):
            return np.ones(len(patterns))
        winners = (patterns[:, self.input_units] @ held.weights.T + held.biases).argmax(axis=1)
        return np.asarray((held.patterns[winners] != patterns).any(axis=1), np.float64)

    def recall(self, held: Held, probe: Floats, options: Any) -> Recall:
        """y ← max(0, y − ε Σ others), until the units still active are equal: one winner, or a tie."""
        layer, inhibition = slice(len(probe), len(probe) + len(held.patterns)), self.inhibition(held)
        nets = held.weights @ probe + held.biases
        # Equal counts must stay equal whatever the rounding of 1/N, or a tie would have a winner.
        nets = np.round(nets, 12) if np.abs(nets).max(initial=0) < 1e6 else nets
        moves = [(layer, nets, active := np.maximum(nets, 0))]
        while (undecided := ((active > 0) & (active < active.max(initial=0))).any()) and len(moves) < MOST_ROUNDS:
            nets = active - inhibition * (active.sum() - active)
            moves.append((layer, nets, active := np.maximum(nets, 0)))
        return of_moves(np.append(probe, np.zeros(len(active))), moves, period=int(not undecided))

    def _leaders(self, state: Floats) -> list[int]:
        active = state[self.task.inputs :]
        return np.flatnonzero((active > 0) & (active == active.max(initial=0))).tolist()

    def pattern_in(self, held: Held, state: Floats) -> Floats:
        leaders = self._leaders(state)
        return held.patterns[leaders[0]] if leaders else np.zeros(self.width)

    def glimpse(self, held: Held, state: Floats) -> Floats:
        """The patterns still in the running, each as strong as its unit."""
        active = state[self.task.inputs :]
        return np.asarray(active @ held.patterns / (active.sum() or 1))

    def outcome(self, held: Held, rest: Rest) -> Outcome:
        leaders = self._leaders(rest.state)
        if not (leaders and rest.period):
            return Outcome("restless" if leaders else "empty")
        return Outcome("stored" if len(leaders) == 1 else "tie", leaders[0])

    def distances(self, held: Held, probe: Floats) -> Floats:
        """Hamming distances. An unknown value counts as half a difference."""
        return (len(probe) - held.patterns[:, self.input_units] @ probe) / 2

    def remarks(self, held: Held, probe: Floats, rest: Rest, options: Any) -> dict[str, Any]:
        distances = self.distances(held, probe)
        return {
            "hamming_distances": distances.tolist(),
            "euclidean_distances": (2 * np.sqrt(distances)).tolist(),
            "activities": rest.state[self.task.inputs :].tolist(),
        }

    def unit_lines(self, held: Held, recall: Recall, update: int, at: int) -> list[Line]:
        probe, unit = recall.start[self.input_units], int(recall.units[at]) - self.task.inputs
        if update == 1:
            total = explaining.weighted(held.weights[unit], probe, "s", unit) + quantity("b", held.biases[unit], unit)
            distance = quantity("h", self.distances(held, probe)[unit], unit)
            return [
                Line(quantity("y", recall.nets[at], unit), total, role="net"),
                Line(distance, note=Message(_("Hamming distance"))),
                Line(quantity("d", 2 * distance.number**0.5, unit), 2 * sqrt(distance)),
            ]
        active = recall.values[recall.span(update - 1)]
        own, others = quantity("y", active[unit], unit, when=_("old")), active.sum() - active[unit]
        left = own - (setting if self.settings.inhibition else quantity)("ε", self.inhibition(held)) * quantity(
            "Σy", others, when=_("others")
        )
        return [Line(quantity("y", recall.values[at], unit), call("max", max, 0, left), role="output")]

    def explain(self, step: Step) -> Explanation:
        if not explaining.is_first_showing(step):
            return explaining.nothing_stored()
        s, last = step.after.state["patterns"][-1, self.input_units], len(step.old["W"])
        count = setting("N", self.task.inputs)

        def halved(term: Term) -> Term:
            return term / (2 * count) if self.settings.normalise else term / 2

        bias = Line(quantity("b", step.new["b"][last], last), halved(count), (part_key("b", last),), "weight")
        changes = explaining.changes_phase(step, lambda j, i: halved(quantity("s", s[i], i)), bias, only_row=last)
        return Explanation([*explaining.signs_phase(("s", "x", s, self.lows[0])), changes])

    def diagnose(self, run: Run, outcome: Ending) -> list[Diagnosis]:
        held = self.held(run)
        if self.inhibition(held) * (len(held.patterns) - 1) < 1:
            return []
        message = Message(_TOO_STRONG, {"count": len(held.patterns), "inhibition": self.inhibition(held)})
        remedy = Remedy(Message(_("Make it automatic")), {"settings": {"inhibition": None}})
        return [Diagnosis("strong_inhibition", message, remedy)]
