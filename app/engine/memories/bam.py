"""Kosko's bidirectional associative memory: two layers answer each other until they agree."""

from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from app.engine.answers import Options
from app.engine.arithmetic.lines import Explanation, Line
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import quantity
from app.engine.arrays import Arrays, Floats
from app.engine.diagnosis import Diagnosis
from app.engine.memories import explaining
from app.engine.memories.crowding import crowding
from app.engine.memories.memory import MemorySettings
from app.engine.memories.recall import Held, Move, Recall, Rest, by_turns
from app.engine.memories.storing import Storing
from app.engine.messages import _
from app.engine.run import Outcome, Run


class BamOptions(Options):
    direction: Annotated[
        Literal["forward", "backward"], Field(description="Backward takes rows like the targets, and gives inputs.")
    ] = "forward"

    @property
    def backwards(self) -> bool:
        return self.direction == "backward"


class Bam(Storing[MemorySettings]):
    name = "bam"
    title = _("Bidirectional memory (BAM)")
    summary = _("Stores pairs. Either half calls up the other, back and forth until they resonate.")
    settings_class = MemorySettings
    options_class = BamOptions
    example: ClassVar = {"dataset": "letter_pairs"}

    @property
    def shape(self) -> tuple[int, int]:
        return self.paired, self.task.inputs

    @property
    def capacity(self) -> float:
        return max(0.2 * min(self.shape), 1)  # a rule of thumb; the analysis of load measures it

    def rule(self, patterns: Floats) -> Arrays:
        """W = Σ b aᵀ. Books that multiply a row by M have M = Wᵀ."""
        return {"W": patterns[:, self.target_units].T @ patterns[:, self.input_units]}

    def faults(self, held: Held, patterns: Floats) -> Floats:
        """The share of units, on both sides, whose net does not hold them."""
        a, b = patterns[:, self.input_units], patterns[:, self.target_units]
        nets = held.tidy(np.hstack([b @ held.weights, a @ held.weights.T]))
        return np.asarray((nets * patterns <= 0).mean(axis=1))

    def energy(self, held: Held, state: Floats) -> float:
        return float(-state[self.target_units] @ held.weights @ state[self.input_units]) + 0.0

    def recall(self, held: Held, probe: Floats, options: BamOptions) -> Recall:
        """The other side starts silent, and a net of 0 keeps a unit as it is."""

        def move(layer: slice, nets: Floats, state: Floats) -> Move:
            nets = held.tidy(nets)
            return layer, nets, np.where(nets == 0, state[layer], np.sign(nets))

        turns = [
            lambda state: move(self.target_units, held.weights @ state[self.input_units], state),
            lambda state: move(self.input_units, state[self.target_units] @ held.weights, state),
        ]
        start = np.zeros(self.width)
        start[self.sides(options).asked] = probe
        return by_turns(start, turns[::-1] if options.backwards else turns, lambda state: self.energy(held, state))

    def remarks(self, held: Held, probe: Floats, rest: Rest, options: Any) -> dict[str, Any]:
        nets = probe @ (held.weights if options.backwards else held.weights.T) + 0.0
        return {"first_nets": nets.tolist(), "energies": self.energy(held, rest.state)}

    def unit_lines(self, held: Held, recall: Recall, update: int, at: int) -> list[Line]:
        unit, before = int(recall.units[at]), recall.state_after(update - 1)
        if unit < self.task.inputs:
            letter, index = "a", unit
            total = explaining.weighted(held.weights[:, index], before[self.target_units], "b", index, transposed=True)
        else:
            letter, index = "b", unit - self.task.inputs
            total = explaining.weighted(held.weights[index], before[self.input_units], "a", index)
        net, value = quantity("net", recall.nets[at], index), quantity(letter, recall.values[at], index)
        return [Line(net, total, role="net"), explaining.decision(net, value, before[unit], -1, fires_on_tie=False)]

    def explain(self, step: Step) -> Explanation:
        if not explaining.is_first_showing(step):
            return explaining.nothing_stored()
        a, b = np.split(step.after.state["patterns"][-1], [self.task.inputs])
        signs = explaining.signs_phase(("a", "x", a, self.lows[0]), ("b", "t", b, self.lows[1]))
        changes = explaining.changes_phase(step, lambda j, i: quantity("b", b[j], j) * quantity("a", a[i], i))
        return Explanation([*signs, changes])

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        return crowding(self, self.held(run))
