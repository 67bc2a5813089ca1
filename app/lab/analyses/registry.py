"""The analyses that a model can list, by name."""

import numpy as np

from app.engine.messages import NotFound, Refusal, _
from app.lab.analyses import (
    bowl,
    frequencies,
    hidden_space,
    influence,
    merit_curves,
    recall_curves,
    state_space,
    surface,
)
from app.lab.analyses.report import Analysis, Asked, Report
from app.lab.network import Network

ANALYSES: dict[str, Analysis] = {
    "bowl": bowl.BOWL,
    "hidden_space": hidden_space.HIDDEN_SPACE,
    "error_slice": surface.ERROR_SLICE,
    "sensitivity": influence.SENSITIVITY,
    "merit": merit_curves.MERIT,
    "trials": recall_curves.TRIALS,
    "recall_noise": recall_curves.NOISE,
    "recall_load": recall_curves.LOAD,
    "recall_damage": recall_curves.DAMAGE,
    "state_space": state_space.STATE_SPACE,
    "frequencies": frequencies.FREQUENCIES,
}


def analyses_for(network: Network) -> dict[str, Analysis]:
    return {name: ANALYSES[name] for name in network.model.analyses if ANALYSES[name].suits(network)}


def _is_finite(report: Report) -> bool:
    numbers = [[reading.value for reading in report.readings]]
    for chart in report.charts:
        numbers += [values for curve in chart.curves for values in (curve.xs, curve.ys)]
        numbers += [chart.field.values.ravel().tolist()] if chart.field else []
    return bool(np.all(np.abs(np.concatenate(numbers)) < 1e300))


def analyse(network: Network, name: str, asked: Asked) -> Report:
    suited = analyses_for(network)
    if name not in suited:
        raise NotFound(
            _("This network has no analysis %(name)s. It has: %(names)s."), name=name, names=", ".join(suited)
        )
    with np.errstate(all="ignore"):
        report = suited[name].work(network, asked)
    known = [choice.name for choice in asked.choices]
    for unknown in asked.given.keys() - known if asked.strict else ():
        raise Refusal(_("%(field)s is not known. Choose from %(names)s."), field=unknown, names=", ".join(known) or "—")
    if not _is_finite(report):
        raise Refusal(_("The weights or the data are too large to compute with."))
    return report
