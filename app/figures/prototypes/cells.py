"""Prototypes over the data: as cells, as a mesh, as circles on a stream, or as boxes."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import _
from app.engine.prototypes.art import Art
from app.engine.prototypes.kohonen import Kohonen
from app.engine.prototypes.model import NO_UNIT, Prototypes
from app.figures.axes import Axis, polyline
from app.figures.marks import marks
from app.figures.pictures import class_picture
from app.figures.plane import samples_for
from app.figures.plot import BOTTOM, TOP, Marks, Plot
from app.figures.prototypes.units import GREY, OfUnits
from app.figures.scene import Scene

_MOST_NUMBERED = 48
_FEW_ROWS = 50
_RECENT = 45  # rows of a stream


class Cells(Plot, OfUnits):
    """With one input, each unit stands at a height of its own."""

    template = "figures/prototypes/cells.svg"
    title: ClassVar[str] = _("Cells")
    faint_rows: ClassVar[bool] = False

    def __init__(self, scene: Scene) -> None:
        Plot.__init__(self, scene)
        self.flat = len(self.plane.columns) == 1

    @property
    def key(self) -> Any:
        return self.template, self.title, self.plane, self.census.model.units

    @cached_property
    def y(self) -> Axis:
        if self.flat:
            return Axis(-0.5, self.census.model.units + 0.5, BOTTOM, TOP, _("unit"), whole=True)
        return self._axis(1, BOTTOM, TOP)

    def pixels(self, rows: Floats, heights: Any = 0) -> tuple[Floats, Floats]:
        up = np.zeros(len(rows)) + heights if self.flat else rows[:, self.plane.columns[1]]
        return self.x.at(rows[:, self.plane.columns[0]]), self.y.at(up)

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        return self.pixels(self.split.inputs[self.plane.rows])

    @property
    def by_class(self) -> bool:
        return self.split.supervised and self.split.targets.are_classes

    @property
    def legend(self) -> list[tuple[Any, Marks]]:
        return super().legend if self.by_class else []

    @property
    def radius(self) -> float:
        return 4.6 if len(self.plane.rows) <= _FEW_ROWS else min(super().radius, 2.8)

    @property
    def plain_style(self) -> int:
        return GREY

    @property
    def points(self) -> Iterator[Marks]:
        rows = self.plane.rows
        styles = self.split.targets.class_of_row[rows] if self.by_class else np.full(len(rows), self.plain_style)
        return self.marks_by(styles, self.places)

    @cached_property
    def wrong(self) -> Any:
        return super().wrong if self.split.supervised else np.empty(0, np.int64)

    @property
    def _directions(self) -> bool:
        """Only the weights' direction counts, so they are drawn as long as a typical row."""
        model = self.census.model
        return isinstance(model, Prototypes) and (model.by_net or model.normalises)

    @cached_property
    def unit_places(self) -> tuple[Floats, Floats]:
        points = self.prototypes
        if self._directions:
            own, rows = self.census.prototypes, self.data.examples.inputs[self.plane.rows]
            lengths = np.maximum(np.linalg.norm(own, axis=1, keepdims=True), 1e-300)
            points = self.data.input_scaler.undo(own / lengths * np.linalg.norm(rows, axis=1).mean())
        return self.pixels(points, np.arange(len(points)) + 1)

    @property
    def regions(self) -> str:
        """Only where the plot holds every input: a slice would not agree with the rows drawn over it."""
        if self.split.inputs.shape[1] != 2 or not len(self.prototypes):
            return ""
        side = samples_for(self.census.model.size, 256)
        owner = self.census.winners_of(self.plane.grid(self.data, side)).reshape(side, side)
        border = (np.diff(owner, axis=0, append=owner[-1:]) != 0) | (np.diff(owner, append=owner[:, -1:]) != 0)
        return class_picture(self.styles[owner], np.where(owner == NO_UNIT, 0, np.where(border, 1, 0.42)))

    @property
    def links(self) -> str:
        if not self._directions or self.flat:
            return ""
        (x,), (y,) = self.pixels(self.data.input_scaler.offset[None, :])
        return "".join(
            polyline(np.array([x, to_x]), np.array([y, to_y])) for to_x, to_y in zip(*self.unit_places, strict=True)
        )

    @property
    def shapes(self) -> list[Marks]:
        """Outlines that go with the units."""
        return []

    @property
    def recent(self) -> str:
        return ""

    @property
    def numbered(self) -> list[tuple[float, float, int, bool]]:
        """(x, y, style, whether it wins any row) for each unit, if they are few enough to number."""
        if len(self.prototypes) > _MOST_NUMBERED:
            return []
        xs, ys = (it.round(1).tolist() for it in self.unit_places)
        return list(zip(xs, ys, self.styles.tolist(), (self.census.hits > 0).tolist(), strict=True))

    @property
    def nodes(self) -> str:
        return "" if self.numbered else marks(*self.unit_places, 0, 2 if len(self.prototypes) <= 400 else 1)

    @property
    def winner_ring(self) -> str:
        at = [] if self.winner == NO_UNIT else [self.winner]
        return marks(self.unit_places[0][at], self.unit_places[1][at], 0, 12 if self.numbered else 7)

    @property
    def probe(self) -> tuple[float, float] | None:
        if self.scene.probe is None:
            return None
        (x,), (y,) = self.pixels(np.array([self.scene.probe]))
        return float(x), float(y)


class Mesh(Cells):
    title = _("The map among the data")
    faint_rows = True
    regions = ""
    numbered: ClassVar[list[Any]] = []

    @property
    def by_class(self) -> bool:
        return self.split.targets.are_classes

    @property
    def plain_style(self) -> int:
        """A few rows, such as cities, stand out in orange."""
        return 0 if len(self.plane.rows) <= _FEW_ROWS else GREY

    @property
    def links(self) -> str:
        assert isinstance(self.census.model, Kohonen)
        ends = np.column_stack(self.unit_places)[self.census.model.grid.edges]
        return "M%.1f %.1fL%.1f %.1f" * len(ends) % tuple(ends.ravel().tolist())


class Stream(Cells):
    title = _("The stream")
    faint_rows = True
    regions = ""

    @property
    def recent(self) -> str:
        run = self.scene.run
        place = int(run.clock["cursor"]) or (self.split.training if run.step else 0)
        rows = np.arange(place if run.model.settings.shuffle else max(place - _RECENT, 0), place)
        return marks(*self.pixels(self.split.inputs[rows]), 0, 2.8)

    @property
    def shapes(self) -> list[Marks]:
        """How far each unit reaches."""
        if self._directions or self.flat:
            return []
        reach = self.scene.run.model.settings.threshold * self.data.input_scaler.unit[list(self.plane.columns)]
        a, b = (
            min(it * axis.length / (axis.high - axis.low), 1e4)
            for it, axis in zip(reach, (self.x, self.y), strict=True)
        )
        ellipse = f"m{-a:.1f} 0a{a:.1f} {b:.1f} 0 1 0 {2 * a:.1f} 0a{a:.1f} {b:.1f} 0 1 0 {-2 * a:.1f} 0"
        places = zip(*self.unit_places, self.styles.tolist(), strict=True)
        return [Marks(f"M{x:.1f} {y:.1f}{ellipse}", style, False) for x, y, style in places]


class Boxes(Cells):
    title = _("Categories")
    regions = ""

    @property
    def shapes(self) -> list[Marks]:
        assert isinstance(self.census.model, Art)
        heights = np.arange(len(self.prototypes)) + 1
        low, high = map(self.data.input_scaler.undo, self.census.model.boxes(self.scene.run.state))
        corners = zip(*self.pixels(low, heights - 0.4), *self.pixels(high, heights + 0.4), strict=True)
        return [
            Marks(f"M{left:.1f} {bottom:.1f}H{right:.1f}V{top:.1f}H{left:.1f}z", style, False)
            for (left, bottom, right, top), style in zip(corners, self.styles.tolist(), strict=True)
        ]
