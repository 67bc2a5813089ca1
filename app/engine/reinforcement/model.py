"""Reinforcement. With targets, a critic judges stochastic units; without, each column is an arm to pull."""

from typing import Annotated, Any, ClassVar

import numpy as np
import scipy
from pydantic import Field

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.one_layer import OneLayer
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import quantity
from app.engine.arrays import Arrays, Floats
from app.engine.diagnoses.linear import USE_AN_MLP, not_separable, overflowed
from app.engine.diagnosis import Diagnosis
from app.engine.loop import Loop, Rows
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Task
from app.engine.named import Named, Shapes
from app.engine.randomness import Purpose, stream_for
from app.engine.reinforcement import rules
from app.engine.reinforcement.explaining import chances_phase, explain_automaton, explain_unit
from app.engine.reinforcement.rules import Machine
from app.engine.run import Examples, Outcome, Run
from app.engine.settings import Preset, Settings, Shown
from app.engine.stopping import StopRules

_AUTOMATON = {"learning_rate": 0.005, "penalty_share": 0.0}
_EXPLORING_STEPS = 2000  # until then, wrong answers say little
_RARE_REWARD = 0.05


class ReinforcementSettings(Settings):
    learning_rate: Annotated[
        float,
        Field(gt=0, le=1000),
        Shown(_("Learning rate"), _("ρ: the size of the change after a reward."), main=True),
    ] = 0.5
    penalty_share: Annotated[
        float,
        Field(ge=0, le=1),
        Shown(_("Penalty share"), _("λ: how much a penalty counts beside a reward. With 0 it is ignored."), main=True),
    ] = 0.05
    critic_errors: Annotated[
        float,
        Field(ge=0, le=0.5),
        Shown(_("Critic's errors"), _("The chance, up to 0.5, that the critic says the opposite."), main=True),
    ] = 0.0


class Reinforcement(Named[ReinforcementSettings]):
    name = "reinforcement"
    title = _("Reinforcement")
    summary = _("It tries actions at random and hears only right or wrong, yet learns what to do.")
    settings_class = ReinforcementSettings
    portrait = "drawing"
    example: ClassVar = {"dataset": "and"}
    examples: ClassVar = {
        _("A critic teaches AND"): example,
        _("An automaton finds the best arm"): {"dataset": "arms", "stop": {"max_epochs": 250}},
        _("A critic that errs one time in five"): {
            "dataset": "and_bipolar",
            "settings": {"critic_errors": 0.2, "penalty_share": 0.01},
        },
    }
    figures = ("critic", "reinforced_plot", "penalty_chance")
    family = "self_organising"
    targets = "optional"
    taught = ("reinforced",)

    @classmethod
    def suited(cls, settings: ReinforcementSettings, task: Task) -> dict[str, Any]:
        if task.outputs and not task.classes:
            raise Refusal(
                _("The critic says right or wrong, so the targets must be classes, and these are quantities.")
            )
        if task.outputs:
            return {}
        suited: dict[str, Any] = {name: it for name, it in _AUTOMATON.items() if name not in settings.model_fields_set}
        if suited.get("learning_rate", settings.learning_rate) > 1:
            raise Refusal(_("An automaton's learning rate is a share of a probability, so it can be at most 1."))
        return suited | ({"scaling": "none"} if settings.scaling == "auto" else {})

    @property
    def is_automaton(self) -> bool:
        return not self.task.outputs

    def check_inputs(self, inputs: Floats) -> None:
        if self.is_automaton and (self.task.inputs < 2 or inputs.min() < 0 or inputs.max() > 1):
            raise Refusal(
                _("Without targets, each of two or more columns is an arm: its chance of reward, from 0 to 1.")
            )

    def check_targets(self, targets: Floats) -> None:
        if not np.isin(targets, (0, 1)).all():
            raise Refusal(_("These units answer 0 or 1. Use targets of 0 and 1, or automatic scaling."))

    @property
    def output_range(self) -> tuple[float, float] | None:
        return 0.0, 1.0

    @property
    def _choices(self) -> int:
        return self.task.outputs or self.task.inputs

    @property
    def weight_shapes(self) -> Shapes:
        if self.is_automaton:
            return {"probabilities": (1, self.task.inputs)}
        return {"W": (self.task.outputs, self.task.inputs), "b": (self.task.outputs,)}

    @property
    def memory_shapes(self) -> Shapes:
        count = self._choices
        return {"chances": (count,), "actions": (count,), "reward": (1,), "tallies": (2, count * self.is_automaton)}

    @property
    def step_seconds(self) -> float:
        return 80e-9 + 3e-9 * self.size

    @property
    def loop(self) -> Loop:
        return rules.AUTOMATON if self.is_automaton else rules.ASSOCIATIVE

    def stop_rules(self, preset: Preset | None) -> StopRules:
        return StopRules(target_error=None if preset or self.is_automaton else 0.05)

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        """Every action starts out as likely as any other."""
        return {"probabilities": np.full((1, self._choices), 1 / self._choices)} if self.is_automaton else {}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Machine:
        settings, weights = self.settings, state["probabilities" if self.is_automaton else "W"]
        nets, draws, bias_changes = np.zeros((3, self._choices))
        return Machine(
            settings.learning_rate,
            settings.penalty_share,
            settings.critic_errors,
            stream_for(seed, Purpose.ACTION),
            stream_for(seed, Purpose.REWARD),
            weights,
            state.get("b", np.zeros(0)),
            state["chances"],
            state["actions"],
            state["reward"],
            state["tallies"],
            nets,
            draws,
            np.zeros(weights.shape),
            bias_changes,
        )

    def measure(self, machine: Machine, rows: Rows, first: int, last: int) -> float:
        return rules.measure(machine, rows, first, last)

    def respond(self, machine: Machine, inputs: Floats) -> Floats:
        """The chance of each action. An automaton's do not depend on the row."""
        if not self.is_automaton:
            return np.asarray(scipy.special.expit(inputs @ machine.weights.T + machine.biases))
        shares = np.maximum(machine.weights, 0) if machine.weights.max() > 0 else np.ones(machine.weights.shape)
        return np.tile(shares / shares.sum(), (len(inputs), 1))

    def warm_up(self, run: Run) -> None:
        Run(Reinforcement(self.settings, Task(2, 0, 1)), Examples(np.ones((1, 2)), np.ones((1, 0))), 0).advance(1)

    def explain(self, step: Step) -> Explanation:
        return explain_automaton(step) if self.is_automaton else explain_unit(step)

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        chances, weights = run.respond(inputs[None, :])[0], run.weights
        if not self.is_automaton:
            return [chances_phase(OneLayer(weights, inputs), weights["W"] @ inputs + weights["b"], chances)]
        lines = Each("n1", chances.shape, lambda arm: [Line(quantity("p", chances[arm], arm), role="output")])
        return [Phase("outputs", Message(_("Chance of each arm")), [lines])]

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if outcome == "diverged":
            return [overflowed(run)]
        if self.is_automaton or run.step < _EXPLORING_STEPS:
            return []
        if self.task.outputs > 1 and run.errors["training"] > 1 - _RARE_REWARD:
            text = _("A reward needs all %(count)s outputs right at once, which happens too seldom to learn from.")
            return [Diagnosis("rare_reward", Message(text, {"count": self.task.outputs}), USE_AN_MLP)]
        return not_separable(run, USE_AN_MLP, 0.2)
