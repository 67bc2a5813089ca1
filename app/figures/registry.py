"""The figures that a model can list, by name."""

from collections.abc import Callable
from functools import partial

from app.engine.messages import _
from app.figures import critic, fields, hebbian, parzen, radial
from app.figures.error_curve import ErrorCurve
from app.figures.prototypes import choosing
from app.figures.response import response
from app.figures.scene import Figure, Scene
from app.figures.topology import Topology
from app.figures.truth_table import TruthTable

FIGURES: dict[str, Callable[[Scene], Figure]] = {
    **choosing.FIGURES,
    "topology": Topology,
    "response": response,
    "curve": ErrorCurve,
    "truth_table": TruthTable,
    "bumps": radial.bumps,
    "centres": radial.centres,
    "densities": parzen.densities,
    "window_widths": parzen.window_widths,
    "hebbian": hebbian.drawing,
    "hebbian_plot": hebbian.plot,
    "receptive_fields": fields.receptive_fields,
    "field_profile": fields.field_profile,
    "undecided_weights": partial(ErrorCurve, title=_("Error: the weights' distance from their limits")),
    "critic": critic.Critic,
    "reinforced_plot": critic.plot,
    "penalty_chance": partial(ErrorCurve, title=_("Error: the chance of a penalty")),
}
