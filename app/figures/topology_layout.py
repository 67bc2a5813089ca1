"""Where a layered network's neurons and links go on the drawing. It depends on the sizes alone."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from app.engine.model import part_key

_MOST_NEURONS = 10  # a wider layer is drawn as one block
_BLOCK = 22  # its width
_MOST_LINKS = 300  # beyond this, the densest gaps are drawn as matrices
_LABELLED_LINKS = 9


@dataclass(frozen=True)
class Node:
    part: str
    index: int
    x: float  # of its centre
    y: float


@dataclass(frozen=True)
class Column:
    layer: int
    size: int
    x: float
    nodes: tuple[Node, ...]  # none if the layer is drawn as a block


@dataclass(frozen=True)
class Link:
    part: str
    path: str
    label_at: tuple[float, float]


@dataclass(frozen=True)
class Gap:
    """Between a layer and the one below it."""

    layer: int
    x: float
    width: float
    matrix: tuple[float, float]  # its width and height, if it is drawn as one
    links: tuple[Link, ...]  # row by row, as in the weight matrix; none if it is drawn as a matrix


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    top: float
    bottom: float
    tile: float
    roomy: bool  # there is a line free under each neuron
    labelled: bool  # links are few enough to carry their numbers
    columns: tuple[Column, ...]
    gaps: tuple[Gap, ...]


def _link(below: Column, above: Column, source: Node, to: Node, tile: float) -> Link:
    fan = tile * 0.55 * ((source.index + 0.5) / below.size - 0.5)
    x1, y1, x2, y2 = source.x + tile / 2, source.y, to.x - tile / 2, to.y + fan
    middle = (x1 + x2) / 2
    path = f"M{x1:.0f} {y1:.0f}C{middle:.0f} {y1:.0f} {middle:.0f} {y2:.0f} {x2:.0f} {y2:.0f}"
    # A label sits where its link is clear of the others: early if they converge, late if they fan out or cross.
    t = 0.36 if above.size == 1 or (below.size > 1 and source.index == to.index) else 0.74
    x, y = (1 - t) ** 3 * x1 + 3 * t * (1 - t) * middle + t**3 * x2, y1 + (y2 - y1) * t * t * (3 - 2 * t)
    return Link(part_key(f"W{above.layer}", to.index, source.index), path, (round(x), round(y)))


def _gap(below: Column, above: Column, tile: float, drawn: bool) -> Gap:
    links = [_link(below, above, source, to, tile) for to in (above.nodes if drawn else ()) for source in below.nodes]
    left, right = (
        below.x + (tile / 2 if below.nodes else _BLOCK / 2),
        above.x - (tile / 2 if above.nodes else _BLOCK / 2),
    )
    side = min(right - left - 24, 170)
    matrix = side, round(side * min(max(above.size / below.size, 0.2), 1))
    return Gap(above.layer, (left + right) / 2, right - left, matrix, tuple(links))


@lru_cache(maxsize=64)
def drawing_for(sizes: tuple[int, ...], compact: bool, label_room: int, output_room: int) -> Drawing:
    tallest = max(size if size <= _MOST_NEURONS else 1 for size in sizes)
    # A small network gets a small sheet, which the page then enlarges.
    height, top = (190, 6) if compact else (372 if tallest > 3 else 300, 56)
    width = 400 if compact else max(min(130 + 150 * len(sizes), 700), 74 * len(sizes) + label_room, 520)
    bottom = height - 4
    pitch = min((bottom - top) / tallest, 160 if tallest == 1 else 108)
    roomy = pitch >= 50
    largest = 58 if len(sizes) <= 4 else 42
    # Behind a wide input layer, a lone neuron's picture is the main thing to see.
    tile = 120 if len(sizes) == 2 and sizes[0] > _MOST_NEURONS and sizes[1] == 1 else largest
    tile = min(round(pitch - (17 if roomy else 5)), tile)
    first, last = label_room + min(tile, largest) / 2, width - output_room - tile / 2
    middle = (top + bottom) / 2 - (7 if roomy else 0)
    columns = []
    for layer, size in enumerate(sizes):
        x = round(first + (last - first) * layer / (len(sizes) - 1))
        step = max(pitch, min((bottom - top) / size, 108))
        places = range(size if size <= _MOST_NEURONS else 0)
        nodes = (Node(part_key(f"n{layer}", i), i, x, round(middle + (i - (size - 1) / 2) * step)) for i in places)
        columns.append(Column(layer, size, x, tuple(nodes)))
    counts = [len(below.nodes) * len(above.nodes) for below, above in pairwise(columns)]
    while sum(counts) > _MOST_LINKS:
        counts[counts.index(max(counts))] = 0
    gaps = tuple(_gap(*pair, tile, count > 0) for pair, count in zip(pairwise(columns), counts, strict=True))
    return Drawing(width, height, top, bottom, tile, roomy, sum(counts) <= _LABELLED_LINKS, tuple(columns), gaps)
