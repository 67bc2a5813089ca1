"""Each activation function with its derivative, as the training kernels compute them."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from app.engine.arrays import Floats
from app.engine.layered.machine import Activation, Neurons
from app.engine.layered.mlp import Mlp
from app.engine.layered.mlp_settings import MlpSettings
from app.engine.layered.model import activation_range
from app.engine.layered.slopes import responses
from app.engine.messages import _
from app.engine.model import Task
from app.engine.settings import Shown, Strict
from app.figures.chart import INK, ORANGE, PURPLE, Chart, Curve, Scale
from app.lab.analyses.report import Reading, Report, verbatim

_REACH = 5
_KINDS = {
    "step": _("Step function"),
    "sign": _("Sign function"),
    "linear": _("Linear"),
    "sigmoid": _("Sigmoid"),
    "tanh": "tanh",
    "siebert": "Siebert",
    "relu": "ReLU",
}
_JUMPS = _(
    "All or nothing. The slope is 0 on both sides of the jump, and there is none at it, so no gradient says which"
    " way to move a weight. Such neurons learn by the perceptron rule instead."
)
_MEANINGS = {
    "step": _JUMPS,
    "sign": _JUMPS,
    "linear": _(
        "The output is the net itself, as in the Adaline. Layers of linear neurons can do no more than one layer can."
    ),
    "sigmoid": _(
        "A smooth step from 0 to 1, the more like a step the larger α is. Far from 0 the derivative vanishes:"
        " the neuron is saturated and hardly learns."
    ),
    "tanh": _(
        "The sigmoid's shape, from −1 to 1. Its outputs are centred on 0 and its derivative is larger,"
        " so hidden layers usually learn faster with it."
    ),
    "siebert": _(
        "Like the firing rate of a living neuron: nothing for a negative net, half way at 0.5, then levelling off."
        " A larger k makes the rise sharper."
    ),
    "relu": _("It never saturates for a positive net. For a negative one its derivative is 0, so it does not learn."),
}


class ActivationKnobs(Strict):
    kind: Annotated[
        Literal["step", "sign", "linear", "sigmoid", "tanh", "siebert", "relu"],
        Shown(_("Activation"), _("The function that turns the net into the output."), _KINDS),
    ] = "sigmoid"
    net: Annotated[
        float, Field(ge=-_REACH, le=_REACH), Shown(_("Point (net)"), _("Where the tangent touches the curve."))
    ] = 1.0
    slope: Annotated[
        float,
        Field(ge=0.1, le=8),
        Shown(_("Slope α"), _("α: sigmoid and tanh act on α·net."), only_when={"kind": ("sigmoid", "tanh")}),
    ] = 1.0
    siebert_power: Annotated[
        float,
        Field(ge=1, le=10),
        Shown(_("Exponent k"), _("k in nᵏ / (nᵏ + 0.5ᵏ)."), only_when={"kind": ("siebert",)}),
    ] = 2.0


def lone_neuron(neurons: Neurons, nets: Floats) -> tuple[Floats, Floats]:
    """f and f′, from a network of one neuron whose one weight is 1."""
    model = Mlp(MlpSettings(hidden=[]), Task(inputs=1, outputs=1, rows=1))
    state = model.blank()
    model.write(state, {"W1": np.ones((1, 1))})
    answer = responses(model, model.machine(state, {}, 0)._replace(neurons=neurons), nets[:, None])[-1]
    return answer.outputs[:, 0], answer.gains[:, 0]


def explore_activation(knobs: ActivationKnobs) -> Report:
    kind = Activation[knobs.kind.upper()].value
    neurons = Neurons(output=kind, slope=knobs.slope, siebert_power=knobs.siebert_power)
    nets, at = np.arange(-400, 401) * _REACH / 400, np.array([knobs.net])
    (outputs, slopes), (output, slope) = lone_neuron(neurons, nets), lone_neuron(neurons, at)
    low, high = activation_range(kind) or (float(outputs.min()), float(outputs.max()))
    ends, margin, steepest = np.array([-2.0, 2.0]), (high - low) / 8, max(1, float(slopes.max()))
    across = Scale(verbatim("net"), (-_REACH, _REACH))
    curves = [
        Curve("output", verbatim("f"), nets, outputs, "line"),
        Curve("tangent", _("tangent"), at + ends, output + slope * ends, "dashed", INK),
        Curve("point", _("point"), at, output, "here", ORANGE),
    ]
    derivative = [
        Curve("derivative", verbatim("f′"), nets, slopes, "line", PURPLE),
        Curve("point", _("point"), at, slope, "here", ORANGE),
    ]
    spans = (low - margin, high + margin), (-steepest / 10, steepest * 1.1)
    charts = [
        Chart(_("Function"), across, Scale(verbatim("y = f(net)"), spans[0]), curves, width=440, height=330),
        Chart(_("Derivative"), across, Scale(verbatim("f′(net)"), spans[1]), derivative, width=440, height=330),
    ]
    readings = [
        Reading("net", verbatim("net"), knobs.net),
        Reading("output", verbatim("f(net)"), float(output[0])),
        Reading("derivative", verbatim("f′(net)"), float(slope[0])),
    ]
    return Report(_MEANINGS[knobs.kind], charts, readings)
