"""A Kohonen map on its own grid: U-matrix, hits, labels and component planes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import scipy

from app.data.targets import NO_CLASS
from app.engine.arrays import Floats, Integers
from app.engine.messages import Message, _
from app.engine.prototypes.grid import Grid
from app.engine.prototypes.kohonen import Kohonen
from app.engine.prototypes.model import NO_UNIT
from app.figures.marks import STYLES, marks
from app.figures.pictures import by_largest, class_picture, colour_picture, signed_picture
from app.figures.plot import Marks
from app.figures.prototypes.units import GREY, WIDE, OfUnits

_MAIN, _SMALL = (0, 20, 360, 306), (140, 88)
_MOST_SMALL, _MOST_NUMBERED, _SIZES = 6, 49, 4
_COLOUR_NAMES = {("red", "green", "blue"), ("vermelho", "verde", "azul"), ("r", "g", "b")}
_BLUE, _GREEN = 1, 2
_ROUND = 8  # a ring of fewer units is drawn straight


@dataclass(frozen=True)
class Shape:
    """A grid as it is drawn, in units of a cell."""

    centres: Floats
    size: tuple[float, float]
    owners: Integers  # the unit at each pixel of a picture, or NO_UNIT
    blocky: bool  # a pixel is a whole cell


@lru_cache(maxsize=32)
def shape_of(grid: Grid, detail: int) -> Shape:
    ring = grid.topology == "ring" and grid.rows == 1 and grid.columns >= _ROUND
    if not ring and grid.topology != "hexagonal":
        owners = np.arange(len(grid.places)).reshape(grid.rows, grid.columns)
        return Shape(grid.places + 0.5, (grid.columns, grid.rows), owners, True)
    centres, reach = grid.places, 0.58
    if ring:
        turns, radius = 2 * np.pi * grid.places[:, 0] / grid.columns, grid.columns / (2 * np.pi)
        centres, reach = radius * np.column_stack([np.sin(turns), -np.cos(turns)]), max(radius / 5, 0.6)
    centres = centres - centres.min(axis=0) + reach
    size = centres.max(axis=0) + reach
    counts = np.maximum(size / size.max() * detail, 3).astype(int)
    pixels = np.stack(np.meshgrid(*((np.arange(n) + 0.5) / n * it for n, it in zip(counts, size, strict=True))), -1)
    owners = np.asarray(scipy.spatial.KDTree(centres).query(pixels)[1])
    across, down = np.abs(pixels - centres[owners]).transpose(2, 0, 1)
    inside = np.hypot(across, down) < reach if ring else np.maximum(across, across / 2 + down * 0.866) < 0.48
    return Shape(centres, (size[0], size[1]), np.where(inside, owners, NO_UNIT), False)


@dataclass(frozen=True)
class Panel:
    title: Message | str
    x: float
    y: float
    width: float
    height: float
    picture: str
    blocky: bool
    span: tuple[float, float] | None = None  # what the palest and the strongest shade stand for


def _fitted(shape: Shape, x: float, y: float, width: float, height: float) -> tuple[float, float, float, float]:
    scale = min(width / shape.size[0], height / shape.size[1])
    return round(x + (width - scale * shape.size[0]) / 2, 1), y, scale * shape.size[0], scale * shape.size[1]


class Lattice(OfUnits):
    template = "figures/prototypes/lattice.svg"
    width, height = WIDE

    @property
    def key(self) -> Any:
        return self.template, self.shows, self.data

    @property
    def grid(self) -> Grid:
        assert isinstance(self.census.model, Kohonen)
        return self.census.model.grid

    @property
    def _shape(self) -> Shape:
        return shape_of(self.grid, 480)

    @property
    def shows(self) -> str:
        """What fills the large panel."""
        dataset = self.split.dataset
        if tuple(name.lower() for name in dataset.input_names) in _COLOUR_NAMES:
            return "colours"
        return "pictures" if dataset.picture and self._shape.blocky and self.census.model.size <= 1e5 else "distances"

    def _shaded(self, title: Message | str, values: Floats, style: int, shape: Shape, *box: float) -> Panel:
        low, high = float(values.min()), float(values.max())
        strength = 0.1 + 0.8 * (values - low) / (high - low) if high - low > 1e-9 * abs(high) else 0 * values + 0.3
        picture = class_picture(np.full(shape.owners.shape, style), np.append(strength, 0)[shape.owners])
        return Panel(title, *_fitted(shape, *box), picture, shape.blocky, (low, high))

    @cached_property
    def main(self) -> Panel:
        shape, dataset = self._shape, self.split.dataset
        if self.shows == "distances":
            return self._shaded(_("U-matrix"), self.grid.u_matrix(self.census.prototypes), GREY, shape, *_MAIN)
        if self.shows == "colours":
            colours = self.prototypes[:, :3] / (255 if self.split.inputs.max() > 1 else 1)
            opaque = np.vstack([np.column_stack([colours, np.ones(len(colours))]), np.zeros(4)])
            picture = colour_picture(opaque[shape.owners])
        else:
            assert dataset.picture
            tiles = self.census.prototypes[:, : dataset.inputs.shape[1]].reshape(*shape.owners.shape, *dataset.picture)
            tiles = np.pad(tiles, ((0, 0), (0, 0), (0, 1), (0, 1))).swapaxes(1, 2)
            picture = signed_picture(by_largest(tiles.reshape(tiles.shape[0] * tiles.shape[1], -1)))
        return Panel(_("Each unit's weights"), *_fitted(shape, *_MAIN), picture, shape.blocky)

    @property
    def small(self) -> list[Panel]:
        """The inputs on the plot's axes come first, so any component plane can be called up."""
        planes: list[tuple[Message | str, Floats, int]] = [(_("hits"), self.census.hits.astype(np.float64), _GREEN)]
        if self.shows != "distances":
            planes.insert(0, (_("U-matrix"), self.grid.u_matrix(self.census.prototypes), GREY))
        count = 0 if self.split.dataset.picture else self.prototypes.shape[1]
        columns = [it for it in dict.fromkeys([*self.scene.axes, *range(_MOST_SMALL)]) if it < count]
        planes += [(self.split.feature_names[at], self.prototypes[:, at], _BLUE) for at in columns]
        shape, planes = shape_of(self.grid, 200), planes[:_MOST_SMALL]
        height = _SMALL[1] if len(planes) > 4 else 136
        return [
            self._shaded(*plane, shape, 372 + at % 2 * 148, 20 + at // 2 * (height + 21), _SMALL[0], height)
            for at, plane in enumerate(planes)
        ]

    @cached_property
    def centres(self) -> Floats:
        return np.asarray(self._shape.centres * self.cell + [self.main.x, self.main.y])

    @property
    def cell(self) -> float:
        return self.main.width / self._shape.size[0]

    @property
    def numbers(self) -> list[tuple[float, float]]:
        if len(self.centres) > _MOST_NUMBERED or self.cell < 34:
            return []
        return [(round(x, 1), round(y - 0.3 * self.cell, 1)) for x, y in self.centres.tolist()]

    @property
    def hit_marks(self) -> list[Marks]:
        """A mark on each unit that wins rows: of their commonest class, and larger for more of them."""
        if self.shows != "distances":
            return []
        hits, classes = self.census.hits, self.census.classes
        sizes = np.ceil(np.sqrt(hits / hits.max(initial=1)) * _SIZES)
        styles, found = np.where(classes == NO_CLASS, _BLUE, classes % STYLES), []
        for style, size in sorted(set(zip(styles[hits > 0].tolist(), sizes[hits > 0].tolist(), strict=True))):
            xs, ys = self.centres[(styles == style) & (sizes == size)].T
            radius = max(min(self.cell * 0.27, 13), 3) * (size + 1) / (_SIZES + 1)
            found.append(Marks(marks(xs, ys, style if self.census.class_names else 0, radius), style, False))
        return found

    @property
    def legend(self) -> list[tuple[Any, Marks]]:
        names, middle = self.census.class_names[:STYLES] if self.shows == "distances" else [], np.array([7.0])
        return [(name, Marks(marks(middle, middle, style, 4), style, False)) for style, name in enumerate(names)]

    @property
    def winner_ring(self) -> str:
        xs, ys = self.centres[[] if self.winner == NO_UNIT else [self.winner]].T
        return marks(xs, ys, 0, min(max(self.cell * 0.45, 5), 19))
