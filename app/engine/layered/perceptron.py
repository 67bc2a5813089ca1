"""Rosenblatt's perceptron: a layer of threshold neurons that learns only from its mistakes."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from app.engine.arithmetic.lines import Explanation
from app.engine.arithmetic.step import Step
from app.engine.compiling import inlined
from app.engine.diagnoses.linear import USE_AN_MLP, not_separable, overflowed
from app.engine.diagnosis import Diagnosis
from app.engine.lanes import LANES, first_lane, if_above, load, load_first, store
from app.engine.layered.explaining.rules import explain_correction
from app.engine.layered.forward import error_pass, forward, output_layer, present, row_loss
from app.engine.layered.machine import Activation, Learning, Loss, Machine, Neurons
from app.engine.layered.model import Layered, LayeredSettings
from app.engine.layered.starts import Initialiser
from app.engine.layered.update import apply_deltas
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import Refusal, _
from app.engine.model import Task
from app.engine.run import Outcome, Run
from app.engine.settings import LearningRate, Shown


@inlined
def correct_mistakes(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """Δw = η (t − y) x; or, in Fausett's form, Δw = η t x wherever y is wrong."""
    row, layer = rows.order[first], output_layer(net)
    present(net, rows.inputs, row, 0)
    forward(net, 1)
    for j in range(0, layer.size, LANES):
        t = load_first(rows.targets, row * layer.size + j, layer.size - j)
        error = t - load(net.outputs, layer.at + j)
        store(net.blames, layer.at + j, error)
        store(
            net.deltas,
            layer.at + j,
            if_above(error * error, 0.0, t, 0.0) if net.learning.towards_target else error,
        )
    if not apply_deltas(net, 0, step):
        return Lesson.DIVERGED
    return Lesson.LEARNED if first_lane(row_loss(net, rows.targets, row, 0)) else Lesson.NOTHING_TO_LEARN


_LOOP = compile_loop(correct_mistakes, error_pass)

OutputValues = Annotated[
    Literal["binary", "bipolar"],
    Shown(
        _("Output values"),
        _("What a neuron answers below and above its threshold."),
        {"binary": _("0 and 1"), "bipolar": _("−1 and 1")},
        main=True,
        new_run=True,
    ),
]


class PerceptronSettings(LayeredSettings):
    learning_rate: LearningRate = 0.1
    output_values: OutputValues = "binary"
    correction: Annotated[
        Literal["error", "target"],
        Shown(
            _("Correction"),
            _("What multiplies the input when the answer is wrong."),
            {"error": "η (t − y) x", "target": "η t x"},
        ),
    ] = "error"
    dead_band: Annotated[
        Annotated[float, Field(ge=0, le=1e6)] | None,
        Shown(
            _("Dead band"),
            _("With a net this close to 0 the neuron is undecided, which counts as a mistake."),
            empty=_("off"),
        ),
    ] = None
    initialiser: Initialiser = "small"


class Perceptron(Layered[PerceptronSettings]):
    name = "perceptron"
    title = _("Perceptron")
    summary = _("A threshold neuron that moves its line whenever it answers wrongly.")
    settings_class = PerceptronSettings
    example: ClassVar = {"dataset": "and"}
    targets = "classes"
    quiet_epoch = "no_mistakes"
    presets: ClassVar = {
        "notes": {"output_values": "binary"},
        "hagan": {"output_values": "binary", "learning_rate": 1.0},
        "fausett": {
            "output_values": "bipolar",
            "correction": "target",
            "dead_band": 0.0,
            "initialiser": "zeros",
            "learning_rate": 1.0,
        },
        "silva": {
            "output_values": "bipolar",
            "initialiser": "unit",
            "bias_notation": "threshold",
            "learning_rate": 0.01,
        },
    }

    @classmethod
    def suited(cls, settings: PerceptronSettings, task: Task) -> dict[str, Any]:
        by_target = settings.correction == "target"
        if "output_values" not in settings.model_fields_set:
            return {"output_values": "bipolar" if task.bipolar or by_target else "binary"}
        if by_target and settings.output_values == "binary":
            raise Refusal(_("The correction η t x does nothing when t is 0. Use the output values −1 and 1."))
        return {}

    @property
    def neurons(self) -> Neurons:
        kind = Activation.SIGN if self.settings.output_values == "bipolar" else Activation.STEP
        dead_band = -1.0 if self.settings.dead_band is None else self.settings.dead_band
        return Neurons(output=kind.value, dead_band=dead_band, loss=Loss.MISTAKES.value, loss_factor=1.0)

    @property
    def learning(self) -> Learning:
        return Learning(towards_target=self.settings.correction == "target")

    @property
    def learning_operations(self) -> int:
        return 2 * self.size

    @property
    def rates(self) -> list[float]:
        return [self.settings.learning_rate]

    @property
    def loop(self) -> Loop:
        return _LOOP

    def explain(self, step: Step) -> Explanation:
        return explain_correction(step)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        return [overflowed(run)] if outcome == "diverged" else not_separable(run, USE_AN_MLP)
