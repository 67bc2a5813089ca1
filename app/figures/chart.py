"""A chart of any curves, points or bars, over an optional field. It keeps its numbers, for tables and the API."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Self

import contourpy
import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.messages import Message
from app.figures.axes import Axis, LogAxis, padded_range, polyline
from app.figures.marks import STYLES, mark_radius, marks
from app.figures.pictures import class_picture
from app.figures.scene import Figure

Text = Message | str
# "joined" is a line through dots; "rows" are data points; "here" and "best" are single named points;
# "spikes" rise from their points to the top.
Look = Literal["line", "dashed", "joined", "rows", "trail", "here", "best", "bars", "spikes"]
ORANGE, BLUE, GREEN, PURPLE, INK = 0, 1, 2, 3, None
_CONTOURS = 11
_NAME_WIDTH = 16  # characters


@dataclass(frozen=True)
class Scale:
    label: Text
    span: tuple[float, float] | None = None  # left out: that of the curves
    kind: Literal["plain", "whole", "share", "log"] = "plain"
    names: tuple[Text, ...] = ()  # of the values 0, 1, 2, ..., from the top down; for bars


@dataclass(frozen=True)
class Curve:
    key: str  # its name in the API
    name: Text
    xs: Any
    ys: Any
    look: Look = "joined"
    colour: int | None = BLUE  # a class's number, which also sets the shape of its dots

    @classmethod
    def through(cls, key: str, name: Text, points: Floats, look: Look, colour: int | None) -> Self:
        return cls(key, name, points[:, 0], points[:, 1], look, colour)


@dataclass(frozen=True)
class Field:
    """A quantity on an even grid from edge to edge of the chart; `values[0]` is the bottom row."""

    name: Text
    values: Floats
    classes: Integers | None = None  # with these it is drawn as regions, whose strength is `values`; else as contours
    edges: Sequence[Floats] = ()  # between regions: lines of (x, y) points


@dataclass(frozen=True)
class Band:
    name: Text
    low: float
    high: float


@dataclass(frozen=True)
class NamedAxis(Axis):
    names: tuple[Text, ...] = ()

    @property
    def ticks(self) -> list[tuple[float, float]]:
        return [(round(float(self.at(index)), 1), index) for index in range(len(self.names))]


@dataclass(frozen=True)
class Chart(Figure):
    template = "figures/any_chart.svg"
    margin: ClassVar[int] = 16  # on the right, for half of the last tick

    title: Text
    across: Scale
    up: Scale
    curves: list[Curve]
    field: Field | None = None
    band: Band | None = None  # a stretch of the horizontal axis to pick out
    width: int = 320
    height: int = 190

    def _axis(self, scale: Scale, values: list[Any], start: float, end: float) -> Axis:
        if scale.names:
            return NamedAxis(len(scale.names) - 0.5, -0.5, start, end, scale.label, names=scale.names)
        low, high = scale.span or padded_range(np.concatenate(values, dtype=np.float64), 0.04)
        if scale.kind == "log":
            return LogAxis(math.floor(math.log10(low)), math.ceil(math.log10(high)), start, end, scale.label)
        return Axis(low, high, start, end, scale.label, scale.kind == "whole")

    @cached_property
    def x(self) -> Axis:
        longest = max((len(f"{value:.0f}") if abs(value) < 1e5 else 4 for _at, value in self.y.ticks), default=0)
        left = 7 * _NAME_WIDTH if self.up.names else max(56, 28 + 8 * longest)  # clear of the axis's name
        return self._axis(self.across, [curve.xs for curve in self.curves], left, self.width - self.margin)

    @cached_property
    def y(self) -> Axis:
        return self._axis(self.up, [curve.ys for curve in self.curves], self.height - 38, 8)

    @property
    def window(self) -> tuple[Axis, Axis]:
        """Where curves are cut off: at a field's frame, or else far enough out to leave the end dots whole."""
        x, y, room = self.x, self.y, 0 if self.field else 6
        return replace(x, start=x.start - room, end=x.end + room), replace(y, start=y.start + room, end=y.end - room)

    @property
    def x_ticks(self) -> list[tuple[float, float]]:
        ticks = self.x.ticks
        return ticks[:: math.ceil(44 * (len(ticks) - 1) / self.x.length) or 1]

    @property
    def edges(self) -> str:
        lines = self.field.edges if self.field else ()
        return "".join(polyline(self.x.at(line[:, 0]), self.y.at(line[:, 1])) for line in lines)

    def line(self, curve: Curve) -> str:
        return polyline(self.x.at(curve.xs), self.y.at(curve.ys))

    def dots(self, curve: Curve) -> str:
        """A path with a mark at each point, or nothing where marks would hide the line."""
        radius = {
            "rows": min(6, mark_radius(sum(len(it.xs) for it in self.curves if it.look == "rows"))),
            "trail": 1.5,
        }.get(curve.look, 2.6)
        crowded = curve.look != "rows" and len(curve.xs) > 60
        style = (curve.colour or 0) if curve.look == "rows" else 0
        return "" if crowded else marks(self.x.at(curve.xs), self.y.at(curve.ys), style, radius)

    def places(self, curve: Curve) -> list[tuple[float, float]]:
        return list(zip(self.x.at(curve.xs).round(1).tolist(), self.y.at(curve.ys).round(1).tolist(), strict=True))

    @staticmethod
    def tint(curve: Curve) -> str:
        return "ink" if curve.colour is None else f"c{curve.colour % STYLES}"

    @staticmethod
    def swatch(curve: Curve) -> str:
        return marks(np.array([7.0]), np.array([7.0]), curve.colour or 0, 4)

    @cached_property
    def grid(self) -> tuple[Floats, Floats]:
        """Where the field's columns and rows are."""
        assert self.field
        rows, columns = self.field.values.shape
        return np.linspace(self.x.low, self.x.high, columns), np.linspace(self.y.low, self.y.high, rows)

    @cached_property
    def _heights(self) -> Floats:
        """From 0 to 1. The root spaces a bowl's contours evenly."""
        assert self.field
        above = self.field.values - self.field.values.min()
        return np.asarray(np.sqrt(above / (float(above.max()) or 1)))

    @property
    def shading(self) -> str:
        assert self.field
        if self.field.classes is not None:
            return class_picture(self.field.classes[::-1], self.field.values[::-1])
        return class_picture(np.full(self._heights.shape, BLUE), 1 - self._heights[::-1])

    @property
    def contours(self) -> str:
        if not self.field or self.field.classes is not None:
            return ""
        generator = contourpy.contour_generator(self.x.at(self.grid[0]), self.y.at(self.grid[1]), self._heights)
        levels = generator.multi_lines((np.arange(_CONTOURS) + 0.7) / _CONTOURS)
        return "".join(polyline(*np.asarray(line).T) for lines in levels for line in lines)


def zero_lines(xs: Floats, ys: Floats, values: Floats) -> list[Floats]:
    """Where a quantity on a grid crosses 0."""
    return [np.asarray(line) for line in contourpy.contour_generator(xs, ys, values).lines(0)]
