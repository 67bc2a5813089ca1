"""Which setting of a multilayer perceptron is most likely at fault, and what to make it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from app.engine.diagnoses.facts import extent
from app.engine.diagnoses.linear import restart_with, wants_scaling
from app.engine.diagnoses.wording import at_most
from app.engine.diagnosis import Remedy
from app.engine.layered.mlp_settings import MlpSettings
from app.engine.messages import Message, _
from app.engine.randomness import MAX_SEED
from app.engine.run import Run

if TYPE_CHECKING:
    from app.engine.layered.mlp import Mlp

_DESIGN = {"hidden", "activation", "output_activation", "loss", "optimizer"}
_WIDE = 64
SCALE_THE_DATA = restart_with(_("Scale the data and start again"), {"scaling": "standard"})
USE_TANH = restart_with(_("Use tanh hidden neurons"), {"activation": "tanh"})


def _usual(model: Mlp, **design: Any) -> MlpSettings:
    """The settings that this network would have if nobody had tuned it."""
    return model.settle(model.settings.model_dump(include=_DESIGN) | design, None, model.task)


def _usual_pace(model: Mlp, **design: Any) -> dict[str, Any]:
    pace = {"learning_rate", "momentum", "past_momentum", "layer_rates", "batch_size", "batch_reduction", "slope"}
    return _usual(model, **design).model_dump(include=pace | {"row_tolerance"})


def _pace(settings: MlpSettings) -> float:
    """The learning rate, lengthened by momentum."""
    rate = max([*settings.layer_rates, settings.learning_rate])
    return rate / (1 - settings.momentum) if settings.optimizer == "sgd" else rate


def with_penalty(strength: float) -> Remedy:
    return restart_with(_("Start again with L2 = %(strength)s"), {"l2": strength}, strength=strength)


def lighter_penalty(model: Mlp) -> Remedy:
    strength = at_most(1e-4 / max(*model.rates, 0.1))
    return with_penalty(strength)


def fresh_start(model: Mlp, run: Run) -> Remedy:
    # A ReLU or Siebert neuron that is off for every row never comes back.
    dying = ("relu", "siebert")
    design = {"activation": "tanh"} if model.settings.activation in dying else {}
    if model.settings.output_activation in dying:
        design["output_activation"] = "sigmoid" if model.task.classes else "linear"
    settings = design | _usual_pace(model, **design) | {"initialiser": "glorot", "weight_noise": 0.0}
    label = _("Start again with small random weights and the usual rate")
    if design:
        label = _("Start again with smooth activations and the usual rate")
    return Remedy(Message(label), {"settings": settings, "seed": (run.seed + 1) % MAX_SEED})


def calmer(model: Mlp, run: Run) -> tuple[Message, Remedy]:
    """Why the weights ran away, and how to prevent it."""
    settings = model.settings
    if settings.optimizer == "sgd" and max(model.rates) * settings.l2 >= 1:
        return Message(_("The L2 penalty overshoots.")), lighter_penalty(model)
    if model.past_momentum and np.abs(np.roots([-1, settings.momentum, *model.past_momentum])).max() >= 1:
        advice = _("Together, the momentum terms amplify each change instead of letting it fade.")
        return Message(advice), restart_with(_("Start again without the older terms"), {"past_momentum": []})
    sizes, scale = extent(run.examples), wants_scaling(run)
    # The delta rule's bound for the first layer and for the widest, with a margin for their acting together.
    longest = max(sizes.longest_standardised_row if scale else sizes.longest_row, *model.sizes[1:])
    calm = 0.5 * settings.learning_rate / _pace(settings) / (model.learning.error_factor * model.rows_summed * longest)
    rate = at_most(min(settings.learning_rate / (1 if scale else 4), calm))
    change = {"learning_rate": rate, "layer_rates": []}
    if scale:
        advice = _("The data are large: scale them, or use a much lower learning rate.")
        return Message(advice), restart_with(_("Scale the data and start again"), change | {"scaling": "standard"})
    advice = _("Each correction overshoots. Lower the learning rate to about %(rate)s.")
    return Message(advice, {"rate": rate}), restart_with(_("Start again with η = %(rate)s"), change, rate=rate)


def unstick(model: Mlp, run: Run, early: bool) -> tuple[Message, Remedy]:
    """Why the error stays high, and what to try. `early`: a stop rule ended the run before it could be judged."""
    settings = model.settings
    free = {"l1": 0.0, "l2": 0.0, "weight_noise": 0.0, "weight_limit": None, "train_bias": True}
    restraints = {name: off for name, off in free.items() if getattr(settings, name) != off}
    if run.lesions:
        cause = _("Cut or frozen parts may be holding it back.")
        return Message(cause), Remedy(Message(_("Start again with every part whole")), {"lesions": {}, "restart": True})
    if restraints:
        cause = _("A penalty, noise, a limit or fixed biases may be holding it back.")
        return Message(cause), restart_with(_("Start again without them"), restraints)
    if wants_scaling(run):
        cause = _("The data are large: scale them, or use a much lower learning rate.")
        return Message(cause), SCALE_THE_DATA
    if settings.hidden and settings.activation == "linear":
        cause = _("Linear layers, however many, only ever give a linear function.")
        return Message(cause), USE_TANH
    ratio = _pace(settings) / _pace(_usual(model))
    if not 1 / 20 < ratio < 20 and not model.is_second_order:
        cause = _("The learning rate is very high.") if ratio > 1 else _("The learning rate is very low.")
        return Message(cause), restart_with(_("Start again with the usual rate"), _usual_pace(model))
    if early:
        cause = _("The least-change rule has stopped it on a plateau, which it might yet leave.")
        change = {"stop": {"min_error_change": None}, "restart": True}
        return Message(cause), Remedy(Message(_("Start again without that rule")), change)
    cause = _("It is in a local minimum or on a plateau, or it has too few neurons.")
    wider = [max(size, min(max(2 * size, 8), _WIDE)) for size in settings.hidden or [4]]
    if wider == settings.hidden:
        return Message(cause), Remedy(Message(_("Start again with another seed")), {"seed": None})
    change = _usual_pace(model) | {"hidden": wider, "initialiser": "glorot"}
    return Message(cause), restart_with(_("Start again with more neurons and the usual rate"), change)
