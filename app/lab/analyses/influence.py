"""The inputs ranked by sensitivity, as bars."""

import numpy as np

from app.engine.messages import Message, _
from app.figures.chart import Chart, Curve, Scale
from app.lab.analyses.report import Analysis, Asked, Reading, Report, sample_note
from app.lab.network import Network
from app.lab.sensitivity import sensitivity

_MOST_BARS, _MOST_SLOPES = 12, 5


def _influence(network: Network, asked: Asked) -> Report:
    found = sensitivity(network)
    first, notes = found.ranking[:_MOST_BARS], sample_note(len(found.inputs), network.data.split.training)
    if len(first) < len(found.ranking):
        values = {"shown": len(first), "total": len(found.ranking)}
        notes.append(Message(_("These are the first %(shown)s of %(total)s inputs."), values))
    bars = Curve("shares", "", [it.share for it in first], np.arange(len(first)), "bars")
    across = Scale(_("share of the influence on the outputs"), (0, 1.22 * first[0].share or 1), "share")
    up = Scale(_("input"), names=tuple(it.name for it in first))
    chart = Chart(_("Ranking of the inputs"), across, up, [bars], width=420, height=min(236, 110 + 30 * len(first)))
    slopes = [
        Reading(f"slope_{it.column}", Message(_("mean ∂y/∂(%(name)s)"), {"name": it.name}), found.mean[0, it.column])
        for it in first[:_MOST_SLOPES]
        if len(found.mean) == 1
    ]
    meaning = _(
        "How far the outputs move, up or down, when one input moves by its own deviation: the mean size of the slope"
        " over the training rows. An input with a short bar could probably be left out."
    )
    return Report(meaning, [chart], slopes, notes)


SENSITIVITY = Analysis(_("Sensitivity"), _influence, lambda network: network.model.differentiable)
