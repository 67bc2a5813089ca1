"""What Hebb's and Oja's models share: linear units, and a rate that follows the size of the data."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Phase
from app.engine.arithmetic.one_layer import OneLayer
from app.engine.arrays import Arrays, Floats
from app.engine.diagnoses.wording import at_most
from app.engine.hebbian import rules
from app.engine.hebbian.rules import TRAIL_POINTS, Machine
from app.engine.loop import Loop, Rows
from app.engine.messages import _
from app.engine.model import Lesions
from app.engine.named import Named, Shapes
from app.engine.randomness import Purpose, normal, stream_for
from app.engine.run import Run
from app.engine.settings import Settings, Shown

_FIRST_LENGTH = 0.4
_GAIN_PER_EPOCH, _LONGEST_EPOCH = 0.06, 1000


class LinearSettings(Settings):
    learning_rate: Annotated[
        Annotated[float, Field(gt=0, le=1000)] | None,
        Shown(
            _("Learning rate"),
            _("η: the size of each change. Automatic is 1 with targets, and otherwise follows the size of the rows."),
            main=True,
            empty=_("automatic"),
        ),
    ] = None


def _automatic_rate(inputs: Floats) -> float:
    """Small enough for every row, and such that an epoch achieves about as much on any data."""
    squares = (inputs**2).sum(axis=1)
    if not squares.max() > 1e-200:
        return 1.0
    return at_most(min(_GAIN_PER_EPOCH / (min(len(inputs), _LONGEST_EPOCH) * squares.mean()), 0.3 / squares.max()))


class Linear[L: LinearSettings](Named[L]):
    family = "self_organising"
    forgets: ClassVar[bool] = False

    @property
    def has_teacher(self) -> bool:
        return False

    @property
    def renormalises(self) -> bool:
        return False

    def input_scaling(self, inputs: Floats) -> str:
        """Dividing by the deviations would change the principal axes."""
        return "centre" if self.settings.scaling == "auto" and not self.has_teacher else self.settings.scaling

    @property
    def trail_stride(self) -> int:
        return -(-self.task.rows // 20)

    @property
    def memory_shapes(self) -> Shapes:
        if self.has_teacher:
            return {"automatic_rate": (1,), "middles": (self.task.outputs,)}
        return {"automatic_rate": (1,), "rival": (self.task.inputs,), "trails": (2, TRAIL_POINTS, self.task.inputs)}

    @property
    def step_seconds(self) -> float:
        return 60e-9 + 3e-9 * (self.size + self.task.inputs)

    @property
    def loop(self) -> Loop:
        return rules.WITH_TARGETS if self.has_teacher else rules.WITHOUT_TARGETS

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        """Without a teacher, zero weights would stay zero."""
        draws = normal(stream_for(seed, Purpose.FIRST_WEIGHTS), *self.weight_shapes["W"])
        return {"W": _FIRST_LENGTH * draws / np.linalg.norm(draws, axis=1, keepdims=True)}

    def first_state(self, seed: int, inputs: Floats, targets: Floats) -> Arrays:
        if not self.has_teacher:
            return self.first_weights(seed, inputs) | {"automatic_rate": np.array([_automatic_rate(inputs)])}
        low, high = targets.min(axis=0), targets.max(axis=0)
        return {"automatic_rate": np.ones(1), "middles": np.where(high > low, (low + high) / 2, high / 2 + 1e-300)}

    def rate(self, state: Arrays) -> float:
        return self.settings.learning_rate or float(state["automatic_rate"][0])

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Machine:
        units, inputs = state["W"].shape
        return Machine(
            self.rate(state),
            self.forgets,
            self.renormalises,
            self.task.classes,
            self.trail_stride,
            state["W"],
            state.get("b", np.zeros(units)),
            state.get("middles", np.zeros(0)),
            state.get("rival", np.zeros(0)),
            state.get("trails", np.zeros((0, 0, 0))),
            outputs=np.zeros(units),
            rest=np.zeros(inputs),
            changes=np.zeros((units, inputs)),
            bias_changes=np.zeros(units),
            lengths=np.zeros(units),
        )

    def measure(self, machine: Machine, rows: Rows, first: int, last: int) -> float:
        return rules.measure(machine, rows, first, last)

    def respond(self, machine: Machine, inputs: Floats) -> Floats:
        return inputs @ machine.weights.T + machine.biases

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        return [OneLayer(run.weights, inputs).outputs_phase(run.respond(inputs[None, :])[0])]

    def paths(self, run: Run) -> tuple[Floats, Floats, Floats]:
        """Some steps up to the present one; and at them, the first unit's weights under Hebb's rule and Oja's."""
        state = run.state
        steps = np.arange(float(TRAIL_POINTS)) ** 2 * self.trail_stride
        past = steps < run.step
        now = state["W"][0], state["rival"] if run.step else state["W"][0]
        own, rival = (np.vstack([trail[past], end]) for trail, end in zip(state["trails"], now, strict=True))
        return np.append(steps[past], run.step), *((rival, own) if self.forgets else (own, rival))
