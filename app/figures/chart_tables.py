"""A chart's numbers as tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.engine.messages import Message
from app.figures.chart import Chart, Curve, Text

_MOST_ROWS, _FIELD_SIDE = 21, 5


@dataclass(frozen=True)
class ChartTable:
    caption: Text
    head: list[Text | float]
    rows: list[list[Any]]  # of texts and numbers
    total: int  # the rows that there are, of which these are an even choice


def _table(caption: Text, head: list[Text | float], *columns: Any, most: int) -> ChartTable:
    total = len(columns[0])
    kept = np.linspace(0, total - 1, min(total, most)).round().astype(int)
    return ChartTable(caption, head, [[column[at] for column in columns] for at in kept], total)


def _curve_tables(chart: Chart, curves: list[Curve], room: int) -> list[ChartTable]:
    """Curves over the same values share a table."""
    across, up, most = chart.across, chart.up, max(_MOST_ROWS, room // (len(curves) + 1))
    if up.names:
        return [_table(chart.title, [up.label, across.label], up.names, curve.xs, most=most) for curve in curves]
    if len(curves) > 1 and all(np.array_equal(curve.xs, curves[0].xs) for curve in curves):
        names = [curve.name for curve in curves]
        return [_table(up.label, [across.label, *names], curves[0].xs, *(curve.ys for curve in curves), most=most)]
    most = min(max(3 * most // max(len(curves), 1), 3), most)  # a live page lays them all out anew
    return [_table(it.name or chart.title, [across.label, up.label], it.xs, it.ys, most=most) for it in curves]


def tables_of(chart: Chart, room: int = 0) -> list[ChartTable]:
    """`room` is the cells that a table may have, if that is more than a page shows."""
    points = [curve for curve in chart.curves if curve.look in ("here", "best")]
    tables = _curve_tables(chart, [curve for curve in chart.curves if curve.look not in ("here", "best")], room)
    if points:
        columns = zip(*((point.name, point.xs[0], point.ys[0]) for point in points), strict=True)
        tables.insert(0, _table(chart.title, ["", chart.across.label, chart.up.label], *columns, most=len(points)))
    if chart.field and chart.field.classes is None:
        xs, ys = chart.grid
        across, up = (np.linspace(0, len(side) - 1, _FIELD_SIDE).round().astype(int) for side in (xs, ys))
        corner = Message(
            "%(up)s ↓ %(across)s →", {"up": as_message(chart.up.label), "across": as_message(chart.across.label)}
        )
        values = chart.field.values[up[::-1]][:, across]
        tables.append(_table(chart.field.name, [corner, *xs[across]], ys[up[::-1]], *values.T, most=_FIELD_SIDE))
    return tables


def as_message(text: Text) -> Message:
    return text if isinstance(text, Message) else Message(text)
