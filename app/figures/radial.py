"""The RBF network: its bumps adding up, and its centres and widths over the rows."""

from functools import cached_property

import numpy as np

from app.engine.arrays import Floats
from app.engine.diagnoses.wording import roughly
from app.engine.messages import Message, _
from app.engine.radial.rbf import Rbf
from app.figures import plot, tiles
from app.figures.axes import padded_range
from app.figures.chart import BLUE, GREEN, INK, ORANGE, Chart, Curve, Scale
from app.figures.pictures import by_largest, signed_picture
from app.figures.plane import plane_of, samples_for
from app.figures.response import response
from app.figures.scene import Figure, Scene
from app.figures.separation import Separation
from app.figures.tiles import Box, Label, Tile, Tiles, boxes

SAMPLES = 140
MOST_CURVES = 40
_MOST_TILES, _MOST_RINGS = 20, 100
_GREY = 7


def _model(scene: Scene) -> Rbf:
    assert isinstance(scene.run.model, Rbf)
    return scene.run.model


def along_the_input(scene: Scene) -> tuple[Scale, Floats, Floats]:
    """For data with one input: its scale, places along it, and those as the network takes them."""
    plane = plane_of(scene.data, scene.axes)
    low, high = plane.ranges[0]
    xs = low + (np.arange(SAMPLES) + 0.5) / SAMPLES * (high - low)
    return Scale(scene.data.split.feature_names[0], (low, high)), xs, plane.grid(scene.data, SAMPLES)


def _stage(scene: Scene) -> Message:
    passes, placed = scene.run.state["passes"]
    if placed:
        return Message(_("Stage 2: weighing the bumps"))
    return Message(_("Stage 1: k-means, pass %(number)s"), {"number": int(passes) + 1})


def _sum_of_curves(scene: Scene) -> Chart:
    """For the first output, in the data's units. Each bump rises from the level of the bias."""
    data, state, rows = scene.data, scene.run.state, plane_of(scene.data, scene.axes).rows
    across, xs, inputs = along_the_input(scene)
    bumps, outputs = _model(scene).activity(scene.run.new_machine(), inputs)
    weights, unit, offset = state["W"][0, :MOST_CURVES], data.target_scaler.unit[0], data.target_scaler.offset[0]
    parts = (bumps[:, :MOST_CURVES] * weights + state["b"][0]) * unit + offset
    targets = data.split.targets.values[rows, 0]
    curves = [
        Curve("rows", _("rows"), data.split.inputs[rows, 0], targets, "rows", _GREY),
        Curve("sum", _("their sum"), xs, data.decode(outputs)[:, 0], "line", INK),
    ]
    curves += [
        Curve("bump", "" if j else "b + w g", xs, parts[:, j], "dashed", ORANGE if weight < 0 else BLUE)
        for j, weight in enumerate(weights)
    ]
    return Chart(
        _stage(scene),
        across,
        Scale(_("output"), padded_range(targets, 0.3)),
        curves,
        width=tiles.WIDTH,
        height=tiles.HEIGHT,
    )


def _sum_of_pictures(scene: Scene) -> Tiles:
    data, state, shape = scene.data, scene.run.state, scene.data.split.dataset.picture
    weights = state["W"][0]
    shown = np.sort(np.argsort(-np.abs(weights), kind="stable")[:_MOST_TILES])
    if shape:
        pictures = [signed_picture(by_largest(it[: shape[0] * shape[1]].reshape(shape))) for it in state["centres"]]
        places = boxes(min(len(pictures), 40), 0, tiles.WIDTH, gap=8, under=8)
        found = [Tile(box, picture, look="pixels") for box, picture in zip(places, pictures, strict=False)]
        return Tiles(_stage(scene), found, note=_("each unit's centre"), signed=False)
    side = samples_for(8 * scene.run.model.size, 40)
    bumps, outputs = _model(scene).activity(scene.run.new_machine(), plane_of(data, scene.axes).grid(data, side))
    strengths, places = by_largest(weights), boxes(len(shown), 8, 424, gap=22)
    found = [
        Tile(
            box,
            signed_picture((bumps[:, j] * np.sign(strengths[j]) * abs(strengths[j]) ** 0.5).reshape(side, side)),
            Message("× %(weight)s", {"weight": roughly(weights[j])}),
        )
        for box, j in zip(places, shown, strict=True)
    ]
    targets, bias = data.split.targets, Message(_("with the bias %(bias)s"), {"bias": roughly(state["b"][0])})
    signed = (data.decode(outputs)[:, 0] - targets.middle[0]) / (float(targets.high[0] - targets.low[0]) / 2 or 1)
    found.append(Tile(Box(456, 78, 160), signed_picture(np.nan_to_num(signed).reshape(side, side)), bias))
    labels = [Label(box.x - 11, box.y + box.side / 2 + 5, "+", "operator") for box in places[1:]]
    labels += [Label(440, 164, "=", "operator"), Label(536, 68, "y" if len(targets.low) == 1 else "y₁")]
    note = Message(_("the strongest %(shown)s of %(total)s"), {"shown": len(shown), "total": len(weights)})
    return Tiles(_stage(scene), found, labels, note if len(shown) < len(weights) else "")


def bumps(scene: Scene) -> Figure:
    return _sum_of_curves(scene) if scene.data.split.inputs.shape[1] == 1 else _sum_of_pictures(scene)


class Centres(Separation):
    template = "figures/centres.svg"

    @cached_property
    def rings(self) -> list[list[float]]:
        """Each unit's centre and its σ along both axes, in pixels."""
        state, scaler = self.scene.run.state, self.data.input_scaler
        places = scaler.undo(state["centres"][:_MOST_RINGS])
        edges = places + np.sqrt(np.maximum(state["variances"][:_MOST_RINGS, None], 0)) * scaler.unit
        centre, edge = (
            np.column_stack([axis.at(it[:, at]) for axis, at in zip((self.x, self.y), self.plane.columns, strict=True)])
            for it in (places, edges)
        )
        return list(np.hstack([centre, np.abs(edge - centre)]).round(1).tolist())


def centres(scene: Scene) -> Figure:
    split = scene.data.split
    if split.inputs.shape[1] > 1:
        return response(scene) if split.dataset.picture else Centres(scene)
    across, xs, inputs = along_the_input(scene)
    heights = _model(scene).activity(scene.run.new_machine(), inputs)[0].T[:MOST_CURVES]
    places = scene.data.input_scaler.undo(scene.run.state["centres"])[:, 0]
    curves = [Curve("centres", _("centres"), places, np.ones(len(places)), "rows", INK)]
    curves += [Curve("unit", "" if j else "g", xs, ys, "line", GREEN) for j, ys in enumerate(heights)]
    up = Scale(_("output, before its weight"), (0, 1.1))
    return Chart(_("Gaussian units"), across, up, curves, width=plot.WIDTH, height=plot.HEIGHT)
