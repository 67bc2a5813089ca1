"""Widrow's Madaline under rule MRI: Adalines that learn, joined by an OR or AND neuron that does not."""

from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Explanation
from app.engine.arithmetic.step import Step
from app.engine.arrays import Arrays, Floats
from app.engine.compiling import inlined
from app.engine.diagnoses.threshold_units import madaline_findings
from app.engine.diagnosis import Diagnosis
from app.engine.lanes import LANES
from app.engine.layered.explaining.threshold_units import explain_mri
from app.engine.layered.forward import error_pass, forward, output_layer, present
from app.engine.layered.layout import layer_at
from app.engine.layered.machine import Activation, Loss, Machine, Neurons
from app.engine.layered.model import Layered, LayeredSettings
from app.engine.layered.starts import Initialiser
from app.engine.layered.update import apply_deltas
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import _
from app.engine.model import Task
from app.engine.run import Outcome, Run
from app.engine.settings import LearningRate, Shown


@inlined
def _blame_adalines(net: Machine, output: int, target: float) -> None:
    """To turn an OR off, every Adaline that is on must change; to turn it on, the nearest to net 0 will do.

    An AND, known by its negative bias, is the other way round.
    """
    adalines, layer = layer_at(net.layers, 0), output_layer(net)
    links_at = layer.weights_at + output // LANES * LANES * layer.sources + output % LANES
    needs_all = (target < 0) != (net.weights[links_at] < 0)
    nearest = -1
    for j in range(adalines.size):
        at = adalines.at + j
        if net.weights[links_at + (1 + j) * LANES] > 0 and net.outputs[at] == -target:
            if needs_all:
                net.deltas[at] = target - net.nets[at]
            elif nearest < 0 or abs(net.nets[at]) < abs(net.nets[nearest]):
                nearest = at
    if nearest >= 0:
        net.deltas[nearest] = target - net.nets[nearest]


@inlined
def rule_one(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """On a wrong answer, the Adalines to blame take a step of the delta rule: Δw = η (t − net) x."""
    row, adalines, layer = rows.order[first], layer_at(net.layers, 0), output_layer(net)
    present(net, rows.inputs, row, 0)
    forward(net, 1)
    for j in range(adalines.size):
        net.deltas[adalines.at + j] = 0
    wrong = False
    for k in range(layer.size):
        net.blames[layer.at + k] = rows.targets[row, k] - net.outputs[layer.at + k]
        if net.blames[layer.at + k]:
            wrong = True
            _blame_adalines(net, k, rows.targets[row, k])
    if not apply_deltas(net, 0, step):
        return Lesson.DIVERGED
    return Lesson.LEARNED if wrong else Lesson.NOTHING_TO_LEARN


_LOOP = compile_loop(rule_one, error_pass)


class MadalineSettings(LayeredSettings):
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=64)]],
        Field(min_length=1, max_length=1),
        Shown(_("Adalines"), _("How many Adalines each output joins."), main=True, new_run=True),
    ] = [2]  # noqa: RUF012 (pydantic copies defaults)
    joined_by: Annotated[
        Literal["or", "and"],
        Shown(
            _("Joined by"),
            _("The output is 1 when any of its Adalines fires, or only when all do."),
            {"or": "OR", "and": "AND"},
            main=True,
            new_run=True,
        ),
    ] = "or"
    learning_rate: LearningRate = 0.5
    initialiser: Initialiser = "small"


class Madaline(Layered[MadalineSettings]):
    name = "madaline"
    title = _("Madaline")
    summary = _("Several Adalines draw a line each, and a fixed OR joins them: enough for XOR.")
    settings_class = MadalineSettings
    example: ClassVar = {"dataset": "xor_bipolar"}
    targets = "classes"
    any_depth = False
    quiet_epoch = "no_mistakes"
    presets: ClassVar = {
        "fausett": {"learning_rate": 0.5},
        "silva": {"initialiser": "unit", "bias_notation": "threshold"},
    }

    @classmethod
    def suited(cls, settings: MadalineSettings, task: Task) -> dict[str, Any]:
        is_gate = task.inputs <= 2 and task.rows <= 4  # gates keep the textbook's rate
        if is_gate or "learning_rate" in settings.model_fields_set:
            return {}
        # A step moves the net η ‖x‖² of the way to its target, and scaled rows have ‖x‖² near 1 + inputs.
        return {"learning_rate": float(f"{1 / (1 + task.inputs):.1g}")}

    @property
    def hidden(self) -> tuple[int, ...]:
        return (self.settings.hidden[0] * self.task.outputs,)

    @property
    def neurons(self) -> Neurons:
        sign = Activation.SIGN.value
        return Neurons(hidden=sign, output=sign, loss=Loss.MISTAKES.value, loss_factor=1.0)

    @property
    def rates(self) -> list[float]:
        return [self.settings.learning_rate, 0.0]

    @property
    def loop(self) -> Loop:
        return _LOOP

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        each, outputs = self.settings.hidden[0], self.task.outputs
        own_adalines = np.repeat(np.eye(outputs), each, axis=1)
        bias = 1 - 1 / each if self.settings.joined_by == "or" else 1 / each - 1
        joining = {"W2": own_adalines / each, "b2": np.full(outputs, bias)}
        return super().first_weights(seed, inputs) | joining

    def explain(self, step: Step) -> Explanation:
        return explain_mri(step)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        return madaline_findings(run, outcome)
