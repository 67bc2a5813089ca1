"""Widrow and Hoff's Adaline: a linear neuron trained by the delta rule, Δw = c η (t − net) x."""

from typing import Annotated, Any, ClassVar

from app.engine.arithmetic.lines import Explanation
from app.engine.arithmetic.step import Step
from app.engine.diagnoses.linear import USE_AN_MLP, delta_rule_diverged, not_separable, running_away
from app.engine.diagnosis import Diagnosis
from app.engine.layered.descent import SILVA, Descending, DescentSettings, ReportedLoss
from app.engine.layered.explaining.rules import explain_descent
from app.engine.layered.machine import Learning, Neurons
from app.engine.layered.starts import Initialiser
from app.engine.messages import _
from app.engine.model import Task
from app.engine.run import Outcome, Run
from app.engine.settings import LearningRate, Shown


class AdalineSettings(DescentSettings):
    learning_rate: LearningRate = 0.01
    doubled: Annotated[
        bool, Shown(_("Factor 2 in the update"), _("Δw = 2 η e x, as follows from e², instead of η e x."))
    ] = False
    loss: ReportedLoss = "half_squared"
    initialiser: Initialiser = "small"


class Adaline(Descending[AdalineSettings]):
    name = "adaline"
    title = _("Adaline")
    summary = _("A linear neuron that slides down a bowl of squared error.")
    settings_class = AdalineSettings
    example: ClassVar = {"dataset": "and_bipolar"}
    analyses = ("bowl", "sensitivity", "merit")
    presets: ClassVar = {
        "notes": {"doubled": True, "loss": "squared"},
        "hagan": {"doubled": True, "loss": "squared"},
        "fausett": {"loss": "squared", "learning_rate": 0.1},
        "silva": {**SILVA, "loss": "squared", "learning_rate": 0.0025},
    }

    @classmethod
    def suited(cls, settings: AdalineSettings, task: Task) -> dict[str, Any]:
        suited = super().suited(settings, task)
        if "learning_rate" not in settings.model_fields_set:
            # Small for a usual row, whose ‖x‖² is near the number of inputs, and stable for the longest.
            rate = min(settings.learning_rate, 0.1 / task.inputs, 0.5 / (1 + task.longest_row))
            suited["learning_rate"] = float(f"{rate:.1g}")
        return suited

    @property
    def learned_error(self) -> float:
        # Where a linear neuron can fit the rows exactly, it gets there fast.
        return super().learned_error if self.task.classes else 1e-12

    @property
    def neurons(self) -> Neurons:
        return Neurons(loss_factor=1.0 if self.settings.loss == "squared" else 0.5)

    @property
    def learning(self) -> Learning:
        return Learning(error_factor=2.0 if self.settings.doubled else 1.0, **self.batching)

    @property
    def rates(self) -> list[float]:
        return [self.settings.learning_rate]

    @property
    def update_factor(self) -> float:
        """The c of Δw = c η e x, times the rows that an update sums."""
        return self.learning.error_factor * self.rows_summed

    def explain(self, step: Step) -> Explanation:
        return explain_descent(step, by_error=True)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if running_away(run, outcome):
            return [delta_rule_diverged(run, outcome, self.settings.learning_rate, self.update_factor)]
        # Least squares is content with a few rows on the wrong side.
        return not_separable(run, USE_AN_MLP, tolerable_share=0.2)
