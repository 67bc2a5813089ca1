"""Hebb's weights beside Oja's over the rows, how long they grow, and what the units have found."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from app.data.prepared import Prepared
from app.engine.arrays import Floats
from app.engine.hebbian.linear import Linear
from app.engine.messages import Message, _
from app.figures.axes import Axis, polyline
from app.figures.chart import BLUE, ORANGE, Chart, Curve, Scale
from app.figures.marks import STYLES, marks
from app.figures.one_layer import OneLayerTopology
from app.figures.pictures import by_largest, signed_picture
from app.figures.plane import plane_of
from app.figures.plot import HEIGHT, WIDTH
from app.figures.response import response
from app.figures.scene import Figure, Scene
from app.figures.tiles import WIDTH as SHEET_WIDTH
from app.figures.tiles import Tile, Tiles, boxes

_REACH = 2.4  # of the axes, in weights
_SIDE, _TOP = 258, 40
_MOST_TILES = 24
_AXES: WeakKeyDictionary[Prepared, Floats] = WeakKeyDictionary()


def _model(scene: Scene) -> Linear[Any]:
    assert isinstance(scene.run.model, Linear)
    return scene.run.model


def principal_axis(data: Prepared) -> Floats:
    """By SVD, of the training rows as the network takes them; of an even sample if they are many."""
    if data not in _AXES:
        rows = data.examples.inputs[: data.split.training]
        _AXES[data] = np.linalg.svd(by_largest(rows[:: -(-rows.size // 400_000)]), full_matrices=False)[2][0]
    return _AXES[data]


@dataclass(frozen=True)
class Side:
    title: str
    is_own: bool
    style: int
    x: Axis
    y: Axis


class Arrows(Figure):
    """The plane of two weights, twice. The rows are resized to fit, since only their directions matter."""

    template = "figures/arrows.svg"
    width, height = 620, 340
    radius = _SIDE / _REACH / 2

    def __init__(self, scene: Scene) -> None:
        self.scene, self.model, self.split = scene, _model(scene), scene.data.split
        self.plane = plane_of(scene.data, scene.axes)

    @property
    def key(self) -> Hashable:
        return self.template, self.plane, self.model.forgets, self.model.renormalises

    def _flat(self, vectors: Floats) -> Floats:
        """Their two coordinates on the plane. A lone input lies along the horizontal."""
        return np.pad(vectors[:, self.plane.columns], ((0, 0), (0, 2 - len(self.plane.columns))))

    @cached_property
    def sides(self) -> list[Side]:
        names = [Message("w(%(input)s)", {"input": self.split.feature_names[it]}) for it in self.plane.columns]
        up = Axis(-_REACH, _REACH, _TOP + _SIDE, _TOP, names[1] if names[1:] else "", whole=True)
        ups = {False: up, True: replace(up, label="")}
        hebb = _("Hebb, renormalised") if self.model.renormalises else _("Hebb: Δw = η y x")
        return [
            Side(
                title,
                forgets == self.model.forgets,
                style,
                replace(up, start=at, end=at + _SIDE, label=names[0]),
                ups[forgets],
            )
            for title, forgets, style, at in (
                (hebb, False, ORANGE, 46),
                (_("Oja: Δw = η y (x − y w)"), True, BLUE, 350),
            )
        ]

    def _places(self, side: Side, vectors: Floats) -> tuple[Floats, Floats]:
        flat = self._flat(vectors)
        # Far ends are drawn in along their own direction, which clipping each coordinate would bend.
        flat = flat / np.maximum(np.abs(flat).max(axis=1, keepdims=True) / (4 * _REACH), 1)
        return side.x.at(flat[:, 0]), side.y.at(flat[:, 1])

    def rows(self, side: Side, only: int | None = None) -> str:
        inputs = self.scene.data.examples.inputs
        size = 0.95 * _REACH / max(float(np.abs(self._flat(inputs[self.plane.rows])).max()), 1e-300)
        shown = self.plane.rows if only is None else [only]
        return marks(*self._places(side, inputs[shown] * size), 0, 2.4 if only is None else 8)

    def axis_line(self, side: Side) -> str:
        return polyline(*self._places(side, np.outer([-1e6, 1e6], principal_axis(self.scene.data))))

    @cached_property
    def _paths(self) -> dict[int, Floats]:
        _steps, hebb, oja = self.model.paths(self.scene.run)
        return {ORANGE: hebb, BLUE: oja}

    def trail(self, side: Side) -> str:
        return polyline(*self._places(side, self._paths[side.style]))

    def arrows(self, side: Side) -> list[tuple[str, float, float, float]]:
        """For each unit: its shaft, and the place and angle of its head, which stays within the frame."""
        vectors = self.scene.run.state["W"][:STYLES] if side.is_own else self._paths[side.style][-1:]
        inside = vectors / np.maximum(np.abs(self._flat(vectors)).max(axis=1, keepdims=True) / _REACH, 1)
        x0, y0 = float(side.x.at(0)), float(side.y.at(0))
        return [
            (f"M{x0} {y0}L{x:.1f} {y:.1f}", round(x, 1), round(y, 1), round(np.degrees(np.arctan2(y - y0, x - x0)), 1))
            for x, y in zip(*self._places(side, inside), strict=True)
        ]

    def readings(self, side: Side) -> tuple[float, float]:
        """The first unit's length, and its angle to the principal axis in degrees."""
        weights = self._paths[side.style][-1]
        length = float(np.linalg.norm(weights))
        cosine = abs(weights @ principal_axis(self.scene.data)) / length if length else 0
        return length, float(np.degrees(np.arccos(min(cosine, 1))))


def _components(scene: Scene, shape: tuple[int, int]) -> Tiles:
    weights = scene.run.state["W"][:_MOST_TILES, : shape[0] * shape[1]]
    tiles = [
        Tile(box, signed_picture(by_largest(row.reshape(shape))), Message(_("unit %(n)s"), {"n": n}), "pixels")
        for n, (box, row) in enumerate(zip(boxes(len(weights), 0, SHEET_WIDTH), weights, strict=True), 1)
    ]
    return Tiles(_("What each unit answers to"), tiles)


def drawing(scene: Scene) -> Figure:
    if _model(scene).has_teacher:
        return OneLayerTopology(scene)
    shape = scene.data.split.dataset.picture
    return _components(scene, shape) if shape else Arrows(scene)


def _lengths(scene: Scene) -> Chart:
    steps, *paths = _model(scene).paths(scene.run)
    epochs = steps / scene.run.examples.training
    hebb, oja = (np.maximum(np.linalg.norm(path, axis=1), 1e-3) for path in paths)
    span = min(hebb.min(), oja.min(), 0.1), max(hebb.max(), oja.max(), 10)
    curves = [Curve("hebb", "Hebb", epochs, hebb, "line", ORANGE), Curve("oja", "Oja", epochs, oja, "line", BLUE)]
    across = Scale(_("epoch"), (0, max(epochs[-1], 10)), "whole")
    return Chart(_("Length of the weights"), across, Scale("‖w‖", span, "log"), curves, width=WIDTH, height=HEIGHT)


def _projection(scene: Scene) -> Chart:
    rows, targets = plane_of(scene.data, scene.axes).rows, scene.data.split.targets
    outputs = scene.run.respond(scene.data.examples.inputs[rows])
    classes = targets.class_of_row[rows] if targets.are_classes else np.full(len(rows), BLUE)
    names = [Message("%(name)s", {"name": it}) for it in targets.classes] if targets.are_classes else ["", ""]
    curves = [
        Curve.through(str(it), names[it], outputs[classes == it], "rows", it) for it in np.unique(classes).tolist()
    ]
    return Chart(_("The rows, by two outputs"), Scale("y₁"), Scale("y₂"), curves, width=WIDTH, height=HEIGHT)


def plot(scene: Scene) -> Figure:
    if _model(scene).has_teacher:
        return response(scene)
    return _projection(scene) if len(scene.run.state["W"]) > 1 else _lengths(scene)
