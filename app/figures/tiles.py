"""A sheet of small pictures with captions."""

import math
from dataclasses import dataclass, field

from app.figures.chart import Text
from app.figures.scene import Figure

WIDTH, HEIGHT = 620, 340
CAPTION = 22  # the room under a tile


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    side: float


@dataclass(frozen=True)
class Tile:
    box: Box
    picture: str
    caption: Text = ""
    look: str = ""  # "pixels", "lit", "waiting", "good"


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    text: Text
    look: str = "name"  # or "operator", "heading", "lit"


@dataclass(frozen=True)
class Tiles(Figure):
    template = "figures/tiles.svg"
    width, height = WIDTH, HEIGHT

    title: Text
    tiles: list[Tile]
    labels: list[Label] = field(default_factory=list)
    note: Text = ""
    signed: bool = True  # blue and orange stand for signs


def boxes(count: int, left: float, width: float, top: float = 0, gap: float = 14, under: float = CAPTION) -> list[Box]:
    """The largest squares that fit between `top` and the sheet's bottom, row by row and centred."""

    def side_with(columns: int) -> float:
        return min(width / columns - gap, (HEIGHT - top) / math.ceil(count / columns) - under, 250)

    columns = max(range(1, count + 1), key=side_with)
    side, rows = math.floor(side_with(columns)), math.ceil(count / columns)
    x, y = left + (width - columns * (side + gap) + gap) / 2, (HEIGHT + top - rows * (side + under)) / 2 + 2
    return [Box(x + at % columns * (side + gap), y + at // columns * (side + under), side) for at in range(count)]
