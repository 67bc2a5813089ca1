"""What the models that descend a gradient share."""

from itertools import pairwise
from typing import Annotated, Any, Literal

from pydantic import Field

from app.engine.arrays import Floats
from app.engine.layered.backpropagation import BACKPROPAGATION
from app.engine.layered.machine import Machine
from app.engine.layered.model import Layered, LayeredSettings
from app.engine.layered.slopes import input_jacobians
from app.engine.loop import Loop
from app.engine.messages import Refusal, _
from app.engine.model import Task
from app.engine.settings import LearningRate, Preset, Shown
from app.engine.stopping import StopRules

SQUARED_LOSSES = {"half_squared": "½ e²", "squared": "e²"}
ReportedLoss = Annotated[
    Literal["half_squared", "squared"],
    Shown(_("Error shown"), _("The error that is reported. It does not change the updates."), SQUARED_LOSSES),
]
SILVA = {"initialiser": "unit", "bias_notation": "threshold"}


class DescentSettings(LayeredSettings):
    learning_rate: LearningRate = 0.1
    batch_size: Annotated[
        Annotated[int, Field(ge=1, le=1_000_000)] | None,
        Shown(_("Batch size"), _("Rows for each update. 1 is on-line learning."), empty=_("all rows")),
    ] = 1
    batch_reduction: Annotated[
        Literal["mean", "sum"],
        Shown(
            _("Batch gradient"),
            _("How the gradients of a batch's rows are joined."),
            {"mean": _("Mean"), "sum": _("Sum")},
        ),
    ] = "mean"
    row_tolerance: Annotated[
        Annotated[float, Field(ge=0)] | None,
        Shown(
            _("Repeat a row down to"),
            _("Show a row again, at most 1,000 times, while its error is above this."),
            only_when={"batch_size": (1,)},
            empty=_("off"),
        ),
    ] = None


class Descending[D: DescentSettings](Layered[D]):
    @classmethod
    def suited(cls, settings: D, task: Task) -> dict[str, Any]:
        if settings.row_tolerance is not None and settings.batch_size != 1:
            raise Refusal(_("Rows can be repeated only in on-line learning. Set the batch size to 1."))
        return {}

    @property
    def learned_error(self) -> float:
        """The error at which a run has plainly learned."""
        return 2e-3 * self.neurons.loss_factor

    def stop_rules(self, preset: Preset | None) -> StopRules:
        return StopRules(
            target_error=None if preset else self.learned_error,
            min_error_change=1e-6 if preset == "silva" else None,
        )

    @property
    def batch_size(self) -> int:
        return self.settings.batch_size or self.task.rows

    @property
    def rows_summed(self) -> int:
        """How many rows' worth of gradient an update carries."""
        return min(self.batch_size, self.task.rows) if self.settings.batch_reduction == "sum" else 1

    @property
    def learning_operations(self) -> int:
        """Forward, deltas back through every layer but the first, and the changes."""
        return 2 * self.size + sum(below * above for below, above in pairwise(self.sizes[1:]))

    @property
    def max_repeats(self) -> int:
        return 0 if self.settings.row_tolerance is None else 1000

    @property
    def batching(self) -> dict[str, Any]:
        """The fields of `Learning` that these settings decide."""
        tolerance = self.settings.row_tolerance
        return {
            "mean_of_batch": self.settings.batch_reduction == "mean",
            "row_tolerance": -1.0 if tolerance is None else tolerance,
        }

    @property
    def loop(self) -> Loop:
        return BACKPROPAGATION

    @property
    def differentiable(self) -> bool:
        return True

    def jacobians(self, machine: Machine, inputs: Floats) -> Floats:
        return input_jacobians(self, machine, inputs)
