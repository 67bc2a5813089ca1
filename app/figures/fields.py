"""Linsker's layers: the noise that they see, and the receptive fields that they grow."""

import numpy as np
import scipy

from app.engine.arrays import Floats
from app.engine.hebbian.linsker import CENTRE, Linsker
from app.engine.messages import Message, _
from app.figures.chart import BLUE, ORANGE, Band, Chart, Curve, Scale
from app.figures.pictures import class_picture, signed_picture
from app.figures.plot import HEIGHT, WIDTH
from app.figures.scene import Scene
from app.figures.tiles import Box, Label, Tile, Tiles, boxes

_REACH, _PIXELS = 3, 30  # a field's picture spans ±3σ
_RINGS = np.array([0, 0.5, 0.8, 1.1, 1.4, 1.7, 2.1, 3])  # in σ
_GREY = 7


def _model(scene: Scene) -> Linsker:
    assert isinstance(scene.run.model, Linsker)
    return scene.run.model


def _field(weights: Floats, offsets: Floats) -> str:
    """The mean weight about each place, fading where there are no synapses. Offsets are in σ."""
    down, right = ((offsets / _REACH + 1) / 2 * _PIXELS).astype(int).clip(0, _PIXELS - 1).T
    total, count = (
        scipy.ndimage.gaussian_filter(np.bincount(down * _PIXELS + right, it, _PIXELS**2).reshape(_PIXELS, -1), 0.9)
        for it in (weights * len(weights), np.ones(len(weights)))
    )
    return signed_picture(total / (count + 0.04))


def _activity(values: Floats, side: int) -> str:
    shades = (values - values.min()) / (np.ptp(values) or 1)
    return class_picture(np.full((side, side), _GREY), shades.reshape(side, side))


def receptive_fields(scene: Scene) -> Tiles:
    model, run = _model(scene), scene.run
    settings, net, (b, c) = model.settings, run.new_machine(), model.wirings(run.seed)
    model.respond(net, model.last_seen(run)[None, :])
    b_done = run.step >= settings.b_steps
    developing = "" if run.step >= settings.b_steps + settings.c_steps else "C" if b_done else "B"
    tiles = [
        Tile(Box(4, 36, 122), _activity(net.retina, model.side), _("what the retina sees"), "pixels"),
        Tile(Box(4, 192, 122), _activity(net.b.outputs, model.side), _("what B passes on"), "pixels"),
    ]
    tiles += [
        Tile(box, _field(net.b.weights[cell], b.offsets[cell] / settings.b_spread))
        for cell, box in enumerate(boxes(8, 150, 154, 30, 5, 5))
    ]
    tiles += [
        Tile(box, _field(weights, offsets / settings.c_spread), look="good" if kind else "" if b_done else "waiting")
        for box, weights, offsets, kind in zip(
            boxes(len(c.offsets), 316, 304, 30, 5, 5), net.c.weights, c.offsets, model.kinds(run), strict=True
        )
    ]
    labels = [
        Label(65, 18, _("Activity"), "heading"),
        Label(227, 18, _("Layer B, 8 of its cells"), "lit" if developing == "B" else "heading"),
        Label(468, 18, _("Layer C"), "lit" if developing == "C" else "heading"),
    ]
    note = Message(_("layer %(letter)s is developing"), {"letter": developing}) if developing else ""
    return Tiles(_("Receptive fields"), tiles, labels, note)


def field_profile(scene: Scene) -> Chart:
    model = _model(scene)
    weights, kinds = scene.run.state["layer_c"], model.kinds(scene.run)
    distances = np.linalg.norm(model.wirings(scene.run.seed)[1].offsets, axis=2) / model.settings.c_spread
    rings, middles = np.digitize(distances, _RINGS[1:-1]), (_RINGS[1:] + _RINGS[:-1]) / 2
    looks = {1: (_("on-centre"), BLUE), -1: (_("off-centre"), ORANGE), 0: (_("neither"), _GREY)}
    curves = []
    for cell, kind in enumerate(kinds.tolist()):
        counts = np.bincount(rings[cell], minlength=len(middles))
        means = np.bincount(rings[cell], weights[cell], len(middles)) * weights.shape[1] / np.maximum(counts, 1)
        name = "" if kind in kinds[:cell] else looks[kind][0]
        curves.append(Curve(str(cell), name, middles[counts > 0], means[counts > 0], "line", looks[kind][1]))
    title = Message(
        _("%(count)s of %(total)s are centre-surround"), {"count": np.count_nonzero(kinds), "total": len(kinds)}
    )
    return Chart(
        title,
        Scale(_("distance from the cell, in σ"), (0, 2.6)),
        Scale(_("mean weight / limit"), (-1.05, 1.05)),
        sorted(curves, key=lambda curve: not curve.name),
        band=Band(_("centre"), 0, CENTRE),
        width=WIDTH,
        height=HEIGHT,
    )
