"""The probabilistic network: each class's density, and how the windows' width decides its success."""

from weakref import WeakKeyDictionary

import numpy as np
import scipy

from app.data.prepared import Prepared
from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.engine.radial.pnn import Machine, Pnn
from app.figures import plot, tiles
from app.figures.chart import BLUE, INK, Chart, Curve, Scale
from app.figures.marks import STYLES
from app.figures.pictures import by_largest, class_picture
from app.figures.plane import plane_of, samples_for
from app.figures.radial import MOST_CURVES, along_the_input
from app.figures.scene import Figure, Scene
from app.figures.tiles import Tile, Tiles, boxes

_WIDTHS = np.logspace(-2, 1, 25)
_MOST_ROWS, _MOST_CLASSES = 400, 28
_SWEEPS: WeakKeyDictionary[Prepared, dict[str, Floats]] = WeakKeyDictionary()


def _model(scene: Scene) -> Pnn:
    assert isinstance(scene.run.model, Pnn)
    return scene.run.model


def _classes(scene: Scene, net: Machine) -> list[tuple[Message, int]]:
    """Each class's name, and its style on the other plots."""
    targets = scene.data.split.targets
    styles = [int(targets.class_of_row[np.argmax(net.classes == it)]) for it in range(len(net.codes))]
    return [(Message("%(name)s", {"name": targets.classes[style]}), style) for style in styles[:_MOST_CLASSES]]


def _heights(scene: Scene, net: Machine, inputs: Floats) -> Floats:
    """Of every stored window, with 1 at its top. Inputs that are not on the plot are summed out."""
    columns = list(plane_of(scene.data, scene.axes).columns)
    squares = scipy.spatial.distance.cdist(inputs[:, columns], net.patterns[net.stored > 0][:, columns], "sqeuclidean")
    return np.asarray(np.exp(-squares / (2 * _model(scene).settings.sigma ** 2)))


def _on_a_line(scene: Scene, net: Machine) -> Chart:
    across, xs, inputs = along_the_input(scene)
    heights, votes, classes = _heights(scene, net, inputs), _model(scene).votes(net), _classes(scene, net)[:STYLES]
    places, owners = scene.data.input_scaler.undo(net.patterns[net.stored > 0])[:, 0], net.classes[net.stored > 0]
    sums = heights @ votes
    curves = [Curve("sum", name, xs, sums[:, it], "line", style) for it, (name, style) in enumerate(classes)]
    for it, (_name, style) in enumerate(classes):
        own = np.flatnonzero(owners == it)
        shown = own[: MOST_CURVES // len(classes)]
        curves += [Curve("window", "", xs, heights[:, at] * votes[at, it], "dashed", style) for at in shown]
        curves.append(Curve("rows", "", places[own], np.zeros(len(own)), "rows", style))
    up = Scale(_("sum of the windows"), (0, 1.08 * float(sums.max()) or 1))
    return Chart(_("Class densities"), across, up, curves, width=tiles.WIDTH, height=tiles.HEIGHT)


def densities(scene: Scene) -> Figure:
    data, net = scene.data, scene.run.new_machine()
    if data.split.inputs.shape[1] == 1:
        return _on_a_line(scene, net)
    votes, classes, shape = _model(scene).votes(net), _classes(scene, net), data.split.dataset.picture
    if shape:
        title, look, sums = _("Each class's stored rows, summed"), "pixels", votes.T @ net.patterns[net.stored > 0]
    else:
        side = samples_for(4 * scene.run.model.size, 64)
        title, look, shape = _("Class densities, over the plot's two inputs"), "", (side, side)
        sums = (_heights(scene, net, plane_of(data, scene.axes).grid(data, side)) @ votes).T
    found = [
        Tile(
            box, class_picture(np.full(shape, style), by_largest(it[: shape[0] * shape[1]]).reshape(shape)), name, look
        )
        for box, it, (name, style) in zip(boxes(len(classes), 0, tiles.WIDTH), sums, classes, strict=False)
    ]
    note = Message(_("%(count)s of %(total)s rows stored"), {"count": int(net.stored.sum()), "total": len(net.stored)})
    return Tiles(title, found, note=note, signed=False)


def left_out_scores(data: Prepared, priors: str, widths: Floats) -> Floats:
    """For each width, the share of training rows that the other rows classify rightly; on a sample, if many."""
    count = data.split.training
    rows = np.random.default_rng(0).permutation(count)[:_MOST_ROWS]
    inputs, classes = data.examples.inputs[rows], data.split.targets.class_of_row[rows]
    squares, votes = scipy.spatial.distance.cdist(inputs, inputs, "sqeuclidean"), np.eye(classes.max() + 1)[classes]
    np.fill_diagonal(squares, np.finfo(float).max)
    squares -= squares.min(axis=1, keepdims=True)
    others = np.maximum(votes.sum(axis=0) - votes, 1) if priors == "equal" else 1
    with np.errstate(over="ignore"):
        sums = (np.exp(-squares / (2 * width**2)) @ votes / others for width in widths)
        return np.array([np.mean(it.argmax(axis=1) == classes) for it in sums])


def window_widths(scene: Scene) -> Chart:
    settings, known = _model(scene).settings, _SWEEPS.setdefault(scene.data, {})
    if settings.priors not in known:
        known[settings.priors] = left_out_scores(scene.data, settings.priors, _WIDTHS)
    scores, sigma = known[settings.priors], settings.sigma
    curves = [
        Curve("left_out", "", _WIDTHS, scores, "line", BLUE),
        Curve("now", _("present σ"), [sigma], [np.interp(np.log(sigma), np.log(_WIDTHS), scores)], "here", INK),
    ]
    across = Scale(_("window width σ"), (min(sigma, _WIDTHS[0]), max(sigma, _WIDTHS[-1])), "log")
    up = Scale(_("rows right"), (0, 1), "share")
    return Chart(_("Each row judged by the others"), across, up, curves, width=plot.WIDTH, height=196)
