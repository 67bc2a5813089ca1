"""The multilayer perceptron."""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from app.engine.arithmetic.lines import Explanation
from app.engine.arithmetic.step import Step
from app.engine.arrays import Arrays, Floats
from app.engine.diagnoses.mlp import Checkup
from app.engine.diagnosis import Diagnosis
from app.engine.layered.descent import SILVA, Descending
from app.engine.layered.explaining.rules import explain_descent
from app.engine.layered.explaining.second_order import explain_second_order
from app.engine.layered.machine import Activation, Learning, Loss, Neurons, Optimizer
from app.engine.layered.mlp_settings import MlpSettings
from app.engine.layered.second_order import check_size, second_order_loop, update_seconds
from app.engine.loop import Loop
from app.engine.messages import Refusal, _
from app.engine.model import Task
from app.engine.run import Outcome, Run

_SECOND_ORDER = ("newton", "levenberg_marquardt")
_TRACES = {
    "smoothing": ("smoothed",),
    "adam": ("mean", "mean_square"),
    "rprop": ("direction", "step_size"),
    **dict.fromkeys(_SECOND_ORDER, ("damping",)),
}
_SIGMOIDS = {"activation": "sigmoid", "output_activation": "sigmoid", "initialiser": "small", "momentum": 0.0}


def _defaults(settings: MlpSettings, task: Task) -> dict[str, Any]:
    defaults: dict[str, Any] = {}
    if task.outputs > 3:
        defaults["hidden"] = [min(2 * task.outputs, 64)]  # a narrower layer cannot keep many classes apart
    output = settings.output_activation
    if "output_activation" not in settings.model_fields_set and not task.classes and settings.loss != "cross_entropy":
        output = defaults["output_activation"] = "linear"
    if output == "softmax":
        defaults["loss"] = "cross_entropy"
    unbounded = output in ("linear", "relu", "softmax") or settings.activation in ("linear", "relu")
    # Momentum makes steps ten times longer: too long for many noisy rows, or where nothing squashes the deltas.
    if unbounded or task.rows > 32 or settings.loss == "cross_entropy" or settings.optimizer == "adam":
        defaults["learning_rate"] = 0.01
    if settings.optimizer == "smoothing":
        defaults["learning_rate"] = 10 * defaults.get("learning_rate", settings.learning_rate)
    if settings.optimizer in ("rprop", *_SECOND_ORDER):
        defaults["batch_size"] = None
    return defaults


class Mlp(Descending[MlpSettings]):
    name = "mlp"
    title = _("Multilayer perceptron")
    summary = _("Hidden layers, trained by backpropagation, bend the boundary to any shape.")
    settings_class = MlpSettings
    portrait = "drawing"
    example: ClassVar = {"dataset": "xor"}
    analyses = ("hidden_space", "error_slice", "sensitivity", "merit")
    presets: ClassVar = {
        "notes": {**_SIGMOIDS, "loss": "squared", "learning_rate": 0.5},
        "hagan": {**_SIGMOIDS, "output_activation": "linear", "loss": "squared", "learning_rate": 0.1},
        # Fausett's bipolar sigmoid, 2 / (1 + e⁻ˣ) − 1, is tanh(x / 2).
        "fausett": {
            **_SIGMOIDS,
            "activation": "tanh",
            "output_activation": "tanh",
            "slope": 0.5,
            "learning_rate": 0.2,
        },
        "silva": {**_SIGMOIDS, **SILVA, "update_before_deltas": True, "learning_rate": 0.1},
    }

    def __init__(self, settings: MlpSettings, task: Task) -> None:
        super().__init__(settings, task)
        if self.is_second_order:
            check_size(self.size, self.step_seconds * min(self.batch_size, task.rows))

    @classmethod
    def suited(cls, settings: MlpSettings, task: Task) -> dict[str, Any]:
        suited = {
            name: value for name, value in _defaults(settings, task).items() if name not in settings.model_fields_set
        }
        settings = settings.model_copy(update=suited)
        if settings.optimizer != "sgd" or settings.batch_size != 1:
            suited["update_before_deltas"] = False
        if settings.loss == "cross_entropy" and settings.output_activation not in ("sigmoid", "softmax"):
            raise Refusal(
                _("Cross-entropy needs a sigmoid or softmax output, not %(activation)s."),
                activation=settings.output_activation,
            )
        if settings.output_activation == "softmax" and task.outputs < 2:
            raise Refusal(_("Softmax needs two or more outputs. For one, use a sigmoid with cross-entropy."))
        return super().suited(settings, task) | suited

    def check_targets(self, targets: Floats) -> None:
        if self.settings.loss == "cross_entropy" and not 0 <= targets.min() <= targets.max() <= 1:
            raise Refusal(_("Cross-entropy needs targets between 0 and 1. Use automatic scaling."))

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(self.settings.hidden)

    @property
    def learned_error(self) -> float:
        if self.settings.loss == "cross_entropy":
            return 0.01
        return super().learned_error / (1 if self.task.classes else 10)

    @property
    def output_range(self) -> tuple[float, float] | None:
        return (0.0, np.inf) if self.settings.output_activation == "relu" else super().output_range

    @cached_property
    def neurons(self) -> Neurons:
        settings = self.settings
        return Neurons(
            hidden=Activation[settings.activation.upper()].value,
            output=Activation[settings.output_activation.upper()].value,
            slope=settings.slope,
            siebert_power=settings.siebert_power,
            loss=(Loss.CROSS_ENTROPY if settings.loss == "cross_entropy" else Loss.SQUARED).value,
            loss_factor=0.5 if settings.loss == "half_squared" else 1.0,
        )

    @cached_property
    def learning(self) -> Learning:
        settings = self.settings
        return Learning(
            optimizer=Optimizer[settings.optimizer.upper()].value,
            error_factor=2.0 if settings.loss == "squared" else 1.0,
            momentum=settings.momentum,
            update_before_deltas=settings.update_before_deltas,
            decay=settings.smoothing,
            square_decay=settings.square_smoothing,
            l1=settings.l1,
            l2=settings.l2,
            noise=settings.weight_noise,
            limit=settings.weight_limit or np.inf,
            **self.batching,
        )

    @property
    def rates(self) -> list[float]:
        depth = len(self.sizes) - 1
        return (self.settings.layer_rates + [self.settings.learning_rate] * depth)[:depth]

    @property
    def past_momentum(self) -> list[float]:
        return self.settings.past_momentum if self.settings.optimizer == "sgd" else []

    @property
    def trace_names(self) -> tuple[str, ...]:
        past = tuple(f"change_{age}" for age in range(2, 2 + len(self.past_momentum)))
        return _TRACES.get(self.settings.optimizer, past)

    @property
    def trains_biases(self) -> bool:
        return self.settings.train_bias

    @property
    def is_second_order(self) -> bool:
        return self.settings.optimizer in _SECOND_ORDER

    @property
    def loop(self) -> Loop:
        return second_order_loop(self) if self.is_second_order else super().loop

    @property
    def step_seconds(self) -> float:
        if not self.is_second_order:
            return super().step_seconds
        rows = min(self.batch_size, self.task.rows)
        return update_seconds(self.sizes, self.size, rows, self.settings.optimizer == "newton") / rows

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        weights, last = super().first_weights(seed, inputs), len(self.sizes) - 1
        if self.settings.output_activation in ("relu", "siebert") and self.settings.initialiser in ("glorot", "he"):
            # These learn nothing from a row whose net is below 0, and no other neuron can stand in for an output.
            weights[f"W{last}"] /= 4
            weights[f"b{last}"][:] = 0.5
        return weights

    def warm_up(self, run: Run) -> None:
        super().warm_up(run)
        newton = Mlp(self.settings.model_copy(update={"optimizer": "newton"}), self.task)
        Run(newton, run.examples, run.seed).advance(until_epoch=1)

    def explain(self, step: Step) -> Explanation:
        return explain_second_order(step) if self.is_second_order else explain_descent(step)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        return Checkup(self, run, outcome).findings()
