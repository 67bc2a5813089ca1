"""The radial basis function network: k-means places Gaussian units, and then a linear layer weighs them."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from app.engine.arithmetic.lines import Explanation, Phase
from app.engine.arithmetic.step import Step
from app.engine.arrays import Arrays, Floats
from app.engine.diagnoses.linear import diverged, restart_with, running_away
from app.engine.diagnoses.wording import at_most
from app.engine.diagnosis import Diagnosis
from app.engine.loop import OFF, WEIGHT_CEILING, Ending, Lesson, Loop, Plan, Rows, make_loop
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Task
from app.engine.named import Named, Shapes
from app.engine.radial import explaining, k_means, kernels
from app.engine.radial.kernels import LEAST_VARIANCE, Machine
from app.engine.radial.rbf_settings import RbfSettings
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.run import Outcome, Run
from app.engine.settings import Preset
from app.engine.stopping import StopRules

_MOST_CELLS = 10_000_000  # rows times centres
_RANK_TOLERANCE = 1e-10
_BY_DELTA = {"output_rule": "delta"}
_DOUBLED = {**_BY_DELTA, "doubled": True, "loss": "squared"}


class Rbf(Named[RbfSettings]):
    name = "rbf"
    title = _("Radial basis functions")
    summary = _("Gaussian bumps, placed on the data by k-means, add up to a curve or a boundary.")
    settings_class = RbfSettings
    portrait = "drawing"
    example: ClassVar = {
        "dataset": "waves",
        "settings": {**_BY_DELTA, "spread": 0.7, "learning_rate": 0.005},
        "stop": {"max_epochs": 300},
    }
    examples: ClassVar = {
        _("Bumps add up to a curve"): example,
        _("Bumps add up to a boundary"): {
            "dataset": "double_moon",
            "settings": {**_BY_DELTA, "centres": 12, "spread": 0.6, "learning_rate": 0.005},
            "stop": {"max_epochs": 300},
        },
        _("Spirals by least squares"): {"dataset": "spiral", "settings": {"centres": 50}},
        _("XOR with two bumps"): {
            "dataset": "xor",
            "settings": {"centres": 2, "centre_rows": "negative", "spread": 0.5},
        },
    }
    presets: ClassVar = {
        "notes": _DOUBLED,
        "hagan": _DOUBLED,
        "fausett": {**_BY_DELTA, "loss": "squared"},
        "silva": {
            **_BY_DELTA,
            "learning_rate": 0.01,
            "widths": "cluster",
            "first_centres": "first",
            "bias_notation": "threshold",
        },
    }
    figures = ("bumps", "centres", "curve")
    taught = ("hybrid",)
    analyses = ("sensitivity", "merit")
    quiet_epoch = "stable"

    @classmethod
    def implied_by(cls, weights: Mapping[str, list[Any]]) -> dict[str, Any]:
        return {"centres": len(weights["centres"])} if weights.get("centres") else {}

    @classmethod
    def suited(cls, settings: RbfSettings, task: Task) -> dict[str, Any]:
        if settings.centre_rows != "all" and not (task.classes and settings.centre_output <= task.outputs):
            text = _("Centres from one class need targets that are classes, and an output from 1 to %(count)s.")
            raise Refusal(text, count=task.outputs)
        if settings.centres * task.rows > _MOST_CELLS:
            raise Refusal(
                _("With so many rows there can be at most %(count)s centres."), count=_MOST_CELLS // task.rows
            )
        return {} if "centres" in settings.model_fields_set else {"centres": min(settings.centres, task.rows)}

    def stop_rules(self, preset: Preset | None) -> StopRules:
        learned = None if preset or self.settings.output_rule != "delta" else 2e-3 * self._loss_factor
        return StopRules(target_error=learned, min_error_change=1e-7 if preset == "silva" else None)

    @property
    def _loss_factor(self) -> float:
        return 1.0 if self.settings.loss == "squared" else 0.5

    @property
    def weight_shapes(self) -> Shapes:
        units, task = self.settings.centres, self.task
        return {
            "centres": (units, task.inputs),
            "variances": (units,),
            "W": (task.outputs, units),
            "b": (task.outputs,),
        }

    @property
    def memory_shapes(self) -> Shapes:
        return {"passes": (2,)}

    @property
    def step_seconds(self) -> float:
        return 60e-9 + 15e-9 * self.settings.centres + 1.5e-9 * self.size

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        """`inputs` are the rows that k-means looks at."""
        settings = self.settings
        if settings.centres > len(inputs):
            text = _("centres is %(count)s, but there are only %(rows)s rows to place them on. Use fewer centres.")
            raise Refusal(text, count=settings.centres, rows=len(inputs))
        centres = k_means.first_centres(settings, seed, inputs)
        draws = uniform(stream_for(seed, Purpose.FIRST_WEIGHTS, 2), self.task.outputs, settings.centres + 1)
        # The book that writes thresholds also starts them, and the weights, in [0, 1].
        threshold = settings.bias_notation == "threshold"
        weights, biases = (draws[:, 1:], -draws[:, 0]) if threshold else (draws[:, 1:] - 0.5, draws[:, 0] - 0.5)
        variances = settings.spread**2 * k_means.neighbour_gaps(centres)
        return {"centres": centres, "variances": variances, "W": weights, "b": biases}

    def first_state(self, seed: int, inputs: Floats, targets: Floats) -> Arrays:
        weights = self.first_weights(seed, inputs[k_means.chosen_rows(self.settings, targets)])
        return weights | {"passes": np.array([0.0, not self.settings.k_means])}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Machine:
        units, settings = self.settings.centres, self.settings
        distances, bumps, scatters, gaps = np.zeros((4, units))
        outputs, bias_changes = np.zeros((2, self.task.outputs))
        return Machine(
            settings.learning_rate,
            2.0 if settings.doubled else 1.0,
            self._loss_factor,
            state["centres"],
            state["variances"],
            state["W"],
            state["b"],
            state["passes"],
            distances,
            bumps,
            outputs,
            np.zeros(state["W"].shape),
            bias_changes,
            np.zeros(units, np.int64),
            np.zeros(state["centres"].shape),
            scatters,
            gaps,
        )

    def _place_centres(self, net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
        training = slice(rows.validation_start)
        chosen = k_means.chosen_rows(self.settings, rows.targets[training])
        k_means.make_pass(self.settings, net, rows.inputs[training][chosen])
        return Lesson.LEARNED if net.variances.max() <= WEIGHT_CEILING else Lesson.DIVERGED

    def _solve(self, net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
        training = slice(rows.validation_start)
        bumps = self.activity(net, rows.inputs[training])[0]
        design = np.column_stack([bumps, np.ones(len(bumps))])
        solution = np.linalg.lstsq(design, rows.targets[training], rcond=_RANK_TOLERANCE)[0].T
        if np.allclose(solution, np.column_stack([net.weights, net.biases]), rtol=1e-9, atol=0):
            return Lesson.NOTHING_TO_LEARN
        net.weights[:], net.biases[:] = solution[:, :-1], solution[:, -1]
        return Lesson.LEARNED if np.abs(solution).max() <= WEIGHT_CEILING else Lesson.DIVERGED

    def _in_stages(self, net: Machine, rows: Rows, clocks: Any, plan: Plan, curve: Floats) -> Ending:
        # Both take all rows as they come, and shuffling in a loop that is not compiled would cost more than they do.
        clock, whole_epochs = clocks[0], plan._replace(batch_size=self.task.rows, shuffle=False)
        # The error says nothing yet of how the output layer is doing, so no stop rule applies.
        placing = whole_epochs._replace(target_error=float(OFF), min_error_change=float(OFF), patience=OFF)
        while not net.passes[1] and clock.step < plan.until_step and clock.epoch < plan.until_epoch:
            one_epoch = placing._replace(until_epoch=clock.epoch + 1)
            if make_loop(self._place_centres, self.measure)(net, rows, clocks, one_epoch, curve) == Ending.DIVERGED:
                return Ending.DIVERGED
        if self.settings.output_rule == "delta":
            if net.passes[1]:
                clock.batch_start = clock.cursor  # least squares may have been half-way through its batch
            return kernels.DELTA_RULE(net, rows, clocks, plan, curve)
        return make_loop(self._solve, self.measure)(net, rows, clocks, whole_epochs, curve)

    @property
    def loop(self) -> Loop:
        return self._in_stages

    def measure(self, machine: Machine, rows: Rows, first: int, last: int) -> float:
        return kernels.measure(machine, rows, first, last)

    def activity(self, machine: Machine, inputs: Floats) -> tuple[Floats, Floats]:
        """The Gaussian units' outputs and the network's, for each row."""
        bumps, outputs = np.empty((len(inputs), self.settings.centres)), np.empty((len(inputs), self.task.outputs))
        kernels.record(machine, np.require(inputs, np.float64, ["C", "W"]), bumps, outputs)
        return bumps, outputs

    def respond(self, machine: Machine, inputs: Floats) -> Floats:
        return self.activity(machine, inputs)[1]

    @property
    def differentiable(self) -> bool:
        return True

    def jacobians(self, machine: Machine, inputs: Floats) -> Floats:
        """∂y/∂x = Σ w g (c − x) / σ²"""
        slopes = self.activity(machine, inputs)[0] / np.maximum(machine.variances, LEAST_VARIANCE)
        towards_centres = np.stack([(slopes * row) @ machine.centres for row in machine.weights], axis=1)
        return np.asarray(towards_centres - (slopes @ machine.weights.T)[:, :, None] * inputs[:, None, :])

    def explain(self, step: Step) -> Explanation:
        if not step.before.state["passes"][1]:
            return explaining.explain_k_means(step)
        by_delta = self.settings.output_rule == "delta"
        return explaining.explain_delta_rule(step) if by_delta else explaining.explain_least_squares(step)

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        return explaining.forward_phases(self.settings, explaining.answered(run, inputs), run.weights, inputs)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if not running_away(run, outcome):
            return []
        # No unit gives more than 1, so this rate is stable whatever the data.
        safe = at_most(0.5 / (self.settings.centres + 1))
        advice = Message(_("Each correction overshoots. A learning rate of %(rate)s is safe."), {"rate": safe})
        remedy = restart_with(_("Start again with η = %(rate)s"), {"learning_rate": safe}, rate=safe)
        return [diverged(run, outcome, advice, remedy)]
