"""McCulloch and Pitts's network: threshold units whose weights are set by hand."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from app.engine.arithmetic.lines import Explanation
from app.engine.arithmetic.step import Step
from app.engine.arrays import Arrays, Floats
from app.engine.compiling import inlined
from app.engine.diagnoses.threshold_units import wrong_rows
from app.engine.diagnosis import Diagnosis
from app.engine.layered.explaining.threshold_units import explain_presentation
from app.engine.layered.forward import error_pass, forward, output_layer, present
from app.engine.layered.machine import Activation, Loss, Machine, Neurons
from app.engine.layered.mlp_settings import Hidden
from app.engine.layered.model import BiasNotation, Layered, LayeredSettings
from app.engine.layered.perceptron import OutputValues
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import _
from app.engine.model import Task
from app.engine.run import Outcome, Run
from app.engine.settings import Shown


@inlined
def answer_only(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    row, layer = rows.order[first], output_layer(net)
    present(net, rows.inputs, row, 0)
    forward(net, 1)
    for k in range(layer.size):
        net.blames[layer.at + k] = rows.targets[row, k] - net.outputs[layer.at + k]
    return Lesson.NOTHING_TO_LEARN


_LOOP = compile_loop(answer_only, error_pass)


class McCullochPittsSettings(LayeredSettings):
    hidden: Hidden = [2]  # noqa: RUF012 (pydantic copies defaults)
    output_values: OutputValues = "binary"
    bias_notation: BiasNotation = "threshold"
    initialiser: Annotated[
        Literal["counting", "zeros"],
        Shown(
            _("First weights"),
            _("Counting: the nth unit of a layer fires when n inputs are on, and the output when that count is odd."),
            {"counting": _("Counting"), "zeros": _("All zero")},
            new_run=True,
        ),
    ] = "counting"  # type: ignore[assignment]  # nothing is drawn at random


class McCullochPitts(Layered[McCullochPittsSettings]):
    name = "mcculloch_pitts"
    title = _("McCulloch-Pitts")
    summary = _("Threshold units that do not learn: you set the weights, and build any logic from them.")
    settings_class = McCullochPittsSettings
    portrait = "drawing"
    example: ClassVar = {"dataset": "xor"}
    figures = ("topology", "response", "truth_table")
    targets = "classes"
    learns = False
    pace = "slow"
    quiet_epoch = "stable"  # so training is one pass through the rows
    presets: ClassVar = {"hagan": {"bias_notation": "bias"}}

    @classmethod
    def implied_by(cls, weights: Mapping[str, list[Any]]) -> dict[str, Any]:
        """Whoever writes out whole layers has chosen the layering."""
        depth = len(weights) // 2
        if not depth or weights.keys() != {f"{array}{layer}" for array in "Wb" for layer in range(1, depth + 1)}:
            return {}
        return {"hidden": [len(weights[f"b{layer}"]) for layer in range(1, depth)]}

    @classmethod
    def suited(cls, settings: McCullochPittsSettings, task: Task) -> dict[str, Any]:
        # Weights set by hand are meant for the rows as they are written.
        usual = {"scaling": "none", "shuffle": False, "output_values": "bipolar" if task.bipolar else "binary"}
        return {name: value for name, value in usual.items() if name not in settings.model_fields_set}

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(self.settings.hidden)

    @property
    def neurons(self) -> Neurons:
        kind = (Activation.SIGN if self.settings.output_values == "bipolar" else Activation.STEP).value
        return Neurons(hidden=kind, output=kind, loss=Loss.MISTAKES.value, loss_factor=1.0)

    @property
    def rates(self) -> list[float]:
        return [0.0] * (len(self.sizes) - 1)

    @property
    def loop(self) -> Loop:
        return _LOOP

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        """With two inputs and two hidden units, counting gives XOR: OR, AND, and the first without the second."""
        arrays = self.weights(self.blank())
        if self.settings.initialiser == "zeros":
            return arrays
        for number, (sources, size) in enumerate(pairwise(self.sizes), 1):
            weights, thresholds = np.ones((size, sources)), np.arange(size) + 0.5
            if number == len(self.sizes) - 1 > 1:
                weights[:, 1::2], thresholds[:] = -1, 0.5
            if inputs.min() < 0 if number == 1 else self.settings.output_values == "bipolar":
                thresholds = 2 * thresholds - weights.sum(axis=1)
            arrays[f"W{number}"], arrays[f"b{number}"] = weights, 0 - thresholds
        return arrays

    def explain(self, step: Step) -> Explanation:
        return explain_presentation(step)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        return wrong_rows(run, outcome)
