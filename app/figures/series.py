"""For a time series: the desired values and the network's one-step predictions, moment by moment."""

import numpy as np

from app.engine.messages import _
from app.figures.axes import padded_range
from app.figures.chart import BLUE, INK, ORANGE, Chart, Curve, Scale
from app.figures.plot import HEIGHT, WIDTH
from app.figures.scene import Scene

_LAST = 300


def series_chart(scene: Scene) -> Chart:
    """Of the first target."""
    data, split = scene.data, scene.data.split
    shown = np.flatnonzero(split.rows >= len(split.rows) - _LAST)
    shown = shown[np.argsort(split.rows[shown])]
    moments = split.rows[shown] + (split.choice.window or 0) + 1
    outputs = data.decode(scene.run.respond(data.examples.inputs[shown]))[:, 0]
    desired, seen = split.targets.values[shown, 0], shown < split.training
    curves = [Curve("desired", _("desired"), moments, desired, "dashed", INK)]
    for key, name, rows, colour in ("seen", _("output"), seen, BLUE), ("unseen", _("held out"), ~seen, ORANGE):
        if rows.any():
            curves.append(Curve(key, name, moments[rows], outputs[rows], "line", colour))
    up = Scale("y", padded_range(desired, 0.15))
    return Chart(_("One step ahead"), Scale(_("moment t"), kind="whole"), up, curves, width=WIDTH, height=HEIGHT - 20)
