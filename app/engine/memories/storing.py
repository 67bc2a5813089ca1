"""Memories that take each pattern in one step, and can give it up again."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.engine.loop import Lesson, Loop, Rows, make_loop
from app.engine.memories import lesions
from app.engine.memories.forms import check_patterns
from app.engine.memories.memory import MAX_PATTERNS, Memory, MemorySettings
from app.engine.memories.recall import Held
from app.engine.messages import NotFound, Refusal, _
from app.engine.model import Lesions, Model
from app.engine.settings import Shown

_SINGULAR = 1e-10  # as a share of the largest singular value

Rule = Annotated[
    Literal["outer_product", "pseudo_inverse"],
    Shown(
        _("Rule"),
        _("The outer product is Hebb's rule. The pseudo-inverse cancels the crosstalk between patterns."),
        {"outer_product": _("Outer product"), "pseudo_inverse": _("Pseudo-inverse")},
        main=True,
    ),
]


def pseudo_inverse(keys: Floats) -> Floats:
    """X⁺, with a row for each key."""
    return np.asarray(np.linalg.pinv(keys.T, rcond=_SINGULAR), np.float64)


@dataclass
class Drawer:
    """What the loop hands to the rule."""

    state: Arrays
    seed: int


class Storing[M: MemorySettings](Memory[M]):
    """Weights are the rule's matrix for the stored patterns, plus whatever was edited by hand.

    Working that matrix out anew, instead of adding and subtracting, is why forgetting undoes storing to the last bit.
    """

    quiet_epoch = "stable"
    pace = "slow"

    @abstractmethod
    def rule(self, patterns: Floats) -> Arrays:
        """The weights for these coded patterns."""

    @abstractmethod
    def faults(self, held: Held, patterns: Floats) -> Floats:
        """Each coded pattern's loss: 0 if the weights hold it perfectly."""

    @property
    def capacity(self) -> float:
        """About how many random patterns it can hold."""
        return float(self.task.inputs)

    @property
    def opening_epochs(self) -> int:
        return int(self.task.rows * self.step_seconds < 1)

    @property
    def step_seconds(self) -> float:
        return 1e-4 + (1e-8 + 1e-10 * self.task.rows) * self.size

    def blank(self) -> Arrays:
        patterns = np.zeros((0, self.width))
        return self.rule(patterns) | {"patterns": patterns} | {name: np.zeros(0) for name in lesions.LESION_ARRAYS}

    def held_in(self, machine: Drawer) -> Held:
        return Held(machine.state["W"], machine.state.get("b", np.zeros(0)), machine.state["patterns"], machine.seed)

    def carried(self, edits: Floats, count: int, forgotten: int | None) -> Floats:
        """The edits by hand, for a memory that now has `count` patterns."""
        return edits

    def _refill(self, state: Arrays, patterns: Floats, before: Storing[M], forgotten: int | None = None) -> None:
        old, new = before.rule(state["patterns"]), self.rule(patterns)
        with lesions.learning(state):
            for name, array in new.items():
                state[name] = array + self.carried(state[name] - old[name], len(patterns), forgotten)
        state["patterns"] = patterns

    def _add(self, state: Arrays, coded: Floats) -> None:
        self._refill(state, np.vstack([state["patterns"], coded]), self)

    def coded_alone(self, pattern: Floats) -> Floats:
        """A pattern given by itself may be in either form: all that is not 1 is off."""
        for field, units in (("inputs", self.input_units), ("targets", self.target_units)):
            check_patterns(pattern[None, units], field)
        return np.where(pattern > 0, 1.0, -1.0)

    def store(self, state: Arrays, pattern: Floats) -> None:
        if len(state["patterns"]) >= MAX_PATTERNS:
            raise Refusal(_("A memory takes at most %(limit)s patterns. Forget one first."), limit=MAX_PATTERNS)
        self._add(state, self.coded_alone(pattern))

    def forget(self, state: Arrays, index: int) -> None:
        if index not in range(count := len(state["patterns"])):
            text = _("There is no pattern %(index)s. This memory holds %(count)s, counted from 0.")
            raise NotFound(text, index=index, count=count)
        self._refill(state, np.delete(state["patterns"], index, axis=0), self, index)

    def take_over(self, previous: Model[M], state: Arrays) -> Arrays:
        assert isinstance(previous, Storing)
        self._refill(state, state["patterns"], previous)
        return state

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Drawer:
        return Drawer(state, seed)

    def _learn(self, drawer: Drawer, rows: Rows, first: int, last: int, step: int) -> Lesson:
        """The first epoch stores each row. Storing corrects nothing, so that very epoch ends the run as stable."""
        if step <= self.task.rows:
            row = rows.order[first:last]
            self._add(drawer.state, self.joined(rows.inputs[row], rows.targets[row]))
        return Lesson.NOTHING_TO_LEARN

    def measure(self, machine: Drawer, rows: Rows, first: int, last: int) -> float:
        patterns = self.joined(rows.inputs[first:last], rows.targets[first:last])
        return float(self.faults(self.held_in(machine), patterns).sum())

    @property
    def loop(self) -> Loop:
        return make_loop(self._learn, self.measure)
