"""The multilayer perceptron's settings."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from app.engine.layered.descent import SQUARED_LOSSES, DescentSettings
from app.engine.messages import _
from app.engine.settings import LearningRate, Shown, shown

MAX_HIDDEN_LAYERS, MAX_LAYER_SIZE = 16, 1024

Hidden = Annotated[
    list[Annotated[int, Field(ge=1, le=MAX_LAYER_SIZE)]],
    Field(max_length=MAX_HIDDEN_LAYERS),
    Shown(
        _("Hidden neurons"),
        _("A number for each hidden layer: 4; 3 makes two."),
        main=True,
        new_run=True,
        empty=_("none"),
    ),
]
Fraction = Annotated[float, Field(ge=0, lt=1)]

_ACTIVATIONS = {
    "tanh": "tanh",
    "sigmoid": _("Sigmoid"),
    "relu": "ReLU",
    "linear": _("Linear"),
    "siebert": "Siebert",
}
_SGD = {"optimizer": ("sgd",)}
_FIRST_ORDER = {"optimizer": ("sgd", "smoothing", "adam", "rprop")}


def _either_layer(*kinds: str) -> dict[str, tuple[str, ...]]:
    return {"activation": kinds, "output_activation": kinds}


class MlpSettings(DescentSettings):
    learning_rate: Annotated[LearningRate, replace(shown(DescentSettings, "learning_rate"), only_when=_FIRST_ORDER)] = (
        0.1
    )
    hidden: Hidden = [5]  # noqa: RUF012 (pydantic copies defaults)
    activation: Annotated[
        Literal["tanh", "sigmoid", "relu", "linear", "siebert"],
        Shown(_("Activation"), _("The function of the hidden neurons."), _ACTIVATIONS, main=True),
    ] = "tanh"
    output_activation: Annotated[
        Literal["sigmoid", "linear", "tanh", "relu", "siebert", "softmax"],
        Shown(
            _("Output activation"),
            _("Unless chosen, sigmoid for classes and linear for quantities."),
            {**_ACTIVATIONS, "softmax": "Softmax"},
            new_run=True,
        ),
    ] = "sigmoid"
    slope: Annotated[
        float,
        Field(gt=0, le=100),
        Shown(_("Slope"), _("α: sigmoid and tanh act on α·net."), only_when=_either_layer("sigmoid", "tanh")),
    ] = 1.0
    siebert_power: Annotated[
        float,
        Field(ge=1, le=50),
        Shown(_("Siebert exponent"), _("k in nᵏ / (nᵏ + 0.5ᵏ)."), only_when=_either_layer("siebert")),
    ] = 2.0
    loss: Annotated[
        Literal["half_squared", "squared", "cross_entropy"],
        Shown(
            _("Loss"),
            _("What training makes small. With e², every update carries a factor 2."),
            {**SQUARED_LOSSES, "cross_entropy": _("Cross-entropy")},
        ),
    ] = "half_squared"
    optimizer: Annotated[
        Literal["sgd", "smoothing", "adam", "rprop", "newton", "levenberg_marquardt"],
        Shown(
            _("Method"),
            _("How a gradient becomes a change of weights."),
            {
                "sgd": _("Gradient descent"),
                "smoothing": _("Exponential smoothing"),
                "adam": "Adam",
                "rprop": "Rprop",
                "newton": "Newton",
                "levenberg_marquardt": "Levenberg-Marquardt",
            },
        ),
    ] = "sgd"
    momentum: Annotated[
        Fraction,
        Shown(_("Momentum"), _("μ: the share of the last change that is repeated."), main=True, only_when=_SGD),
    ] = 0.9
    past_momentum: Annotated[
        list[Annotated[float, Field(gt=-1, lt=1)]],
        Field(max_length=4),
        Shown(
            _("Older momentum terms"),
            _("μ₂, μ₃, …: the shares of the changes before the last."),
            only_when=_SGD,
            empty=_("none"),
        ),
    ] = []  # noqa: RUF012
    smoothing: Annotated[
        Fraction,
        Shown(
            _("Smoothing"),
            _("The share of the running mean of gradients that is kept at each update. Adam's β₁."),
            only_when={"optimizer": ("smoothing", "adam")},
        ),
    ] = 0.9
    square_smoothing: Annotated[
        Fraction,
        Shown(
            _("Smoothing of squares"),
            _("Adam's β₂, for the squared gradients."),
            only_when={"optimizer": ("adam",)},
        ),
    ] = 0.999
    layer_rates: Annotated[
        list[Annotated[float, Field(ge=0, le=1000)]],
        Field(max_length=MAX_HIDDEN_LAYERS + 1),
        Shown(
            _("Rate of each layer"),
            _("From the first hidden layer on. Layers left out use the learning rate."),
            only_when=_FIRST_ORDER,
            empty=_("all alike"),
        ),
    ] = []  # noqa: RUF012
    update_before_deltas: Annotated[
        bool,
        Shown(
            _("Update before going back"),
            _("Change each layer's weights before using them for the deltas below. On-line descent only."),
            only_when=_SGD,
        ),
    ] = False
    train_bias: Annotated[bool, Shown(_("Train the biases"), _("Off, the biases keep their first values."))] = True
    l1: Annotated[
        float, Field(ge=0, le=1000), Shown(_("L1 penalty"), _("Adds λ·sign(w) to each weight's gradient."))
    ] = 0.0
    l2: Annotated[float, Field(ge=0, le=1000), Shown(_("L2 penalty"), _("Adds λ·w to each weight's gradient."))] = 0.0
    weight_noise: Annotated[
        float,
        Field(ge=0, le=100),
        Shown(_("Weight noise"), _("The deviation of Gaussian noise added to each weight at each update.")),
    ] = 0.0
    weight_limit: Annotated[
        Annotated[float, Field(gt=0, le=1e6)] | None,
        Shown(_("Weight limit"), _("Each update leaves weights and biases within ± this."), empty=_("off")),
    ] = None
