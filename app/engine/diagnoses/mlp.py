"""What can be wrong with a multilayer perceptron."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from app.engine.arrays import Floats
from app.engine.diagnoses.curves import held_out_upturn, recent_change
from app.engine.diagnoses.facts import extent, sample, tolerable_error
from app.engine.diagnoses.linear import diverged, not_separable, restart_with, running_away, wants_scaling
from app.engine.diagnoses.mlp_remedies import (
    SCALE_THE_DATA,
    USE_TANH,
    calmer,
    fresh_start,
    lighter_penalty,
    unstick,
    with_penalty,
)
from app.engine.diagnoses.wording import at_most, roughly
from app.engine.diagnosis import Diagnosis
from app.engine.layered.slopes import Response, responses
from app.engine.messages import Message, _
from app.engine.run import Outcome, Run

if TYPE_CHECKING:
    from app.engine.layered.mlp import Mlp

_SAMPLE_PRODUCTS = 500_000
_FLAT_GAIN = 0.01
_PATIENT_EPOCHS, _PLATEAU_EPOCHS = 2000, 10_000


class Checkup:
    """Cheap signs come first, so that a healthy run seldom costs a forward pass."""

    def __init__(self, model: Mlp, run: Run, outcome: Outcome) -> None:
        self.model, self.settings, self.run, self.outcome = model, model.settings, run, outcome
        self.sizes = extent(run.examples)
        self.effort = run.epoch * (10 if model.is_second_order else 1)  # in epochs of gradient descent

    def findings(self) -> list[Diagnosis]:
        warnings = self._unstable_penalty() + self._unreachable_targets()
        if running_away(self.run, self.outcome):
            return [diverged(self.run, self.outcome, *calmer(self.model, self.run)), *warnings]
        causes = warnings or self._too_flat() or self._identical_neurons() or self._saturated()
        stalled = [] if any(cause.code == "stalled" for cause in causes) else self._stalled(causes)
        return causes + stalled or self._overfitting()

    @cached_property
    def _seen(self) -> tuple[list[Response], Floats]:
        """Each layer's response to a sample of rows, and each row's e at each output."""
        inputs, targets = sample(self.run.examples, min(max(_SAMPLE_PRODUCTS // self.model.size, 16), 200))
        layers = responses(self.model, self.run.new_machine(), inputs)
        return layers, targets - layers[-1].outputs

    @cached_property
    def _squared_error(self) -> float:
        if self.settings.loss == "cross_entropy":
            return float((self._seen[1] ** 2).sum(axis=1).mean())
        return self.run.errors["training"] / self.model.neurons.loss_factor

    @cached_property
    def _fits_badly(self) -> bool:
        return self._squared_error > tolerable_error(self.run.examples)

    def _unstable_penalty(self) -> list[Diagnosis]:
        rate, strength = max(self.model.rates), self.settings.l2
        if self.settings.optimizer != "sgd" or rate * strength < 1:
            return []
        text = _(
            "With η = %(rate)s and L2 = %(strength)s, the penalty multiplies the weights by 1 − ηλ = %(factor)s "
            "at each update. It should shrink them only slightly."
        )
        values = {"rate": rate, "strength": strength, "factor": roughly(1 - rate * strength)}
        return [Diagnosis("unstable_penalty", Message(text, values), lighter_penalty(self.model))]

    def _unreachable_targets(self) -> list[Diagnosis]:
        output, low, high = self.settings.output_activation, self.sizes.lowest_target, self.sizes.highest_target
        least, greatest = self.model.output_range or (-np.inf, np.inf)
        slack = 0.12 * min(high - low, 2)  # noise may put a few targets just outside
        values = {"low": roughly(low), "high": roughly(high), "least": least, "greatest": greatest}
        if output == "softmax" and not self.sizes.shares_of_one:
            text = _("Softmax outputs always add up to 1, but these targets do not.")
            remedy = restart_with(_("Use sigmoid outputs"), {"output_activation": "sigmoid"})
        elif least - slack <= low and high <= greatest + slack:
            return []
        elif output == "relu":
            text = _("The targets go down to %(low)s, but a ReLU output is never negative. Use a linear output.")
            remedy = restart_with(_("Use a linear output"), {"output_activation": "linear"})
        else:
            text = _(
                "The targets run from %(low)s to %(high)s, out of reach of an output that stays between "
                "%(least)s and %(greatest)s. Use a linear output, or scaling."
            )
            remedy = SCALE_THE_DATA
        return [Diagnosis("unreachable_targets", Message(text, values), remedy)]

    def _too_flat(self) -> list[Diagnosis]:
        if not self.settings.hidden:
            return not_separable(self.run, restart_with(_("Add a hidden layer"), {"hidden": [5]}), 0.2)
        if self.settings.activation == "linear":
            return not_separable(self.run, USE_TANH, 0.2)
        return []

    def _identical_neurons(self) -> list[Diagnosis]:
        if self.settings.initialiser != "zeros" or self.model.sizes[1] < 2 or not self.settings.hidden:
            return []
        weights = self.run.weights["W1"]
        if not (self.run.epoch and np.all(weights == weights[0]) and self._fits_badly):
            return []
        text = _("The hidden neurons began with equal weights, so they all get the same changes and stay alike.")
        return [Diagnosis("stalled", Message(text), fresh_start(self.model, self.run))]

    def _flat_layer(self) -> int | None:
        """A layer that passes almost none of the error back."""
        (_inputs, *hidden, output), errors = self._seen
        flat = _FLAT_GAIN * min(self.settings.slope, 1) / (4 if self.settings.activation == "sigmoid" else 1)
        for number, layer in enumerate(hidden, 1):
            stuck = (layer.gains < flat).mean()
            if stuck == 1 or (stuck > 0.95 and self.settings.activation in ("sigmoid", "tanh")):
                return number
        blocked = (errors**2)[output.gains < flat / 4].sum()
        if self.settings.loss != "cross_entropy" and blocked > 0.95 * (errors**2).sum():
            return len(hidden) + 1
        return None

    def _saturated(self) -> list[Diagnosis]:
        layer = self._flat_layer() if self._fits_badly and "cut" not in self.run.lesions.values() else None
        if layer is None:
            return []
        if wants_scaling(self.run):
            cause = Message(_("The inputs are large: up to %(size)s."), {"size": roughly(self.sizes.largest_input)})
            remedy = SCALE_THE_DATA
        else:
            cause = Message(_("Large weights, or too high a learning rate, put them there."))
            remedy = fresh_start(self.model, self.run)
        text = _(
            "The neurons of layer %(layer)s sit on the flat part of their activation, where the derivative "
            "is almost 0 and errors correct nothing. %(cause)s"
        )
        return [Diagnosis("saturated", Message(text, {"layer": layer, "cause": cause}), remedy)]

    def _has_stopped_falling(self) -> bool:
        # Healthy runs can spend thousands of epochs on the first plateau, where they answer only the mean.
        if self.effort >= _PLATEAU_EPOCHS:
            return recent_change(self.run) < 0.03
        past_plateau = self._squared_error < 0.8 * self.sizes.target_variance
        return past_plateau and self.effort >= _PATIENT_EPOCHS and recent_change(self.run) < 0.005

    def _stalled(self, causes: list[Diagnosis]) -> list[Diagnosis]:
        by_rule = self.outcome == "min_error_change"
        if not ((by_rule or self.effort >= _PATIENT_EPOCHS) and self._fits_badly):
            return []
        stopped_falling = self._has_stopped_falling()
        if not (by_rule or stopped_falling):
            return []
        cause, remedy = unstick(self.model, self.run, early=not stopped_falling)
        if causes:
            cause, remedy = Message(_("The cause is given above.")), causes[0].remedy or remedy
        text = _("The error has stalled at %(error)s, and the network has not learned the rows. %(cause)s")
        values = {"error": roughly(self.run.errors["training"]), "cause": cause}
        return [Diagnosis("stalled", Message(text, values), remedy)]

    def _overfitting(self) -> list[Diagnosis]:
        # Cross-entropy runs about four times as high as e² for the same answers.
        scale = 4 if self.settings.loss == "cross_entropy" else self.model.neurons.loss_factor
        upturn = held_out_upturn(self.run, 0.15 * scale * self.sizes.target_variance)
        if upturn is None:
            return []
        text = _(
            "The training error keeps falling, but the error on the rows held out has risen from %(least)s "
            "at epoch %(epoch)s to %(now)s. The network is memorising noise: stop earlier, or restrain it."
        )
        values = {"least": roughly(upturn.least), "epoch": upturn.epoch, "now": roughly(upturn.now)}
        strength = at_most(
            max(3 * self.settings.l2, min(0.4 * scale * self.model.rows_summed / self.model.task.rows, 100))
        )
        remedy = with_penalty(strength)
        return [Diagnosis("overfitting", Message(text, values), remedy)]
