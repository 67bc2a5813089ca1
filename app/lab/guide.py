"""How each model learns, and which suits which problem."""

from typing import Any, NamedTuple

from app.engine.messages import _
from app.engine.model import Model, Teaching
from app.engine.registry import MODELS

TEACHING: dict[Teaching, str] = {
    "supervised": _("From targets"),
    "unsupervised": _("Without targets"),
    "hybrid": _("Clusters, then targets"),
    "reinforced": _("From reward"),
    "stored": _("By storing"),
    "by_hand": _("Set by hand"),
}


def teaching_of(model: type[Model[Any]]) -> tuple[Teaching, ...]:
    if model.taught:
        return model.taught
    if not model.learns:
        return ("by_hand",)
    if model.family == "memories":
        return ("stored",)
    return ("unsupervised",) if model.targets == "none" else ("supervised",)


class Advice(NamedTuple):
    problem: str
    models: tuple[str, ...]  # the first to try comes first
    reason: str


_ADVICE = (
    Advice(
        _("Classes that a line can part"),
        ("perceptron", "adaline"),
        _("The perceptron stops at any line that works. The Adaline also copes with overlap."),
    ),
    Advice(
        _("Classes of any shape"),
        ("mlp", "rbf", "pnn", "lvq"),
        _("The multilayer perceptron scales best. With few rows, the probabilistic network needs no training."),
    ),
    Advice(
        _("A curve or a forecast"),
        ("mlp", "rbf", "adaline"),
        _("Try the Adaline first as a baseline. Radial units fit fast, but only near the data."),
    ),
    Advice(
        _("A logic function"),
        ("mcculloch_pitts", "madaline", "hebb"),
        _("Wire it by hand, or let threshold units learn it. XOR needs a hidden layer."),
    ),
    Advice(
        _("A whole pattern from a damaged one"),
        ("hopfield", "hamming"),
        _("Hopfield's network holds few patterns for its size. Hamming's always finds the nearest."),
    ),
    Advice(
        _("One pattern from its partner"),
        ("bam", "associator", "counterprop"),
        _("The bidirectional memory recalls both ways. The other two also take real numbers."),
    ),
    Advice(
        _("Groups in unlabelled data"),
        ("kohonen", "competitive"),
        _("Both need the number of units beforehand. The map also keeps like groups side by side."),
    ),
    Advice(
        _("Groups in a stream that changes"),
        ("art", "adaptive_kohonen"),
        _("They make a new unit whenever a row is unlike all that they know."),
    ),
    Advice(
        _("Fewer inputs that say as much"),
        ("oja", "kohonen"),
        _("Oja's rule finds straight axes. The map can follow a curved sheet."),
    ),
    Advice(
        _("Actions, knowing only right or wrong"),
        ("reinforcement",),
        _("Slower than learning from targets, but it needs no one to know the answer."),
    ),
    Advice(
        _("How order arises from chance"),
        ("linsker", "boltzmann"),
        _("Receptive fields grow from noise, and random units learn a distribution."),
    ),
)


def advice() -> list[Advice]:
    """Only of models that are in the registry."""
    known = (it._replace(models=tuple(name for name in it.models if name in MODELS)) for it in _ADVICE)
    return [it for it in known if it.models]
