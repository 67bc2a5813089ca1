"""Tables that stand side by side: parted by an empty column, or under a header that starts again."""

from dataclasses import replace
from itertools import groupby

from app.data.reading.blocks import find_blocks
from app.data.reading.choosing import MOST_CHOICES, ONE_AFTER_ANOTHER, table_label
from app.data.reading.grid import Grid, Row, extent, filled, sampled
from app.data.reading.numbers import is_number, is_word
from app.data.reading.overrides import Question
from app.engine.messages import Message, _

_END_ROWS = 10


def _under_repeated_names(rows: list[Row]) -> list[range]:
    for row in rows[:_END_ROWS]:
        names = row[: extent(row)]
        if len(names) > 3 and names[0] in names[2:] and all(map(is_word, names)):
            width = names.index(names[0], 2)
            if names == names[:width] * (len(names) // width) and len(set(names)) == width:
                # Rows of a table of words may repeat themselves by chance.
                numeric = not all(is_word(cell) for other in sampled(rows) for cell in other if cell != "")
                return [range(start, start + width) for start in range(0, len(names), width)] if numeric else []
    return []


def _between_empty_columns(rows: list[Row]) -> list[range]:
    used = {at for row in rows[:_END_ROWS] + sampled(rows) for at, cell in enumerate(row) if cell != ""}
    runs = (list(run) for is_used, run in groupby(range(max(used, default=0) + 1), used.__contains__) if is_used)
    spans = [range(run[0], run[-1] + 1) for run in runs]
    # A lone column that is as long as the rest is only set apart, as a target often is.
    last = next((row for row in reversed(rows[-_END_ROWS:]) if any(map(is_number, row))), None)
    even = last is None or all(filled(last[span.start : span.stop]) for span in spans)
    return [] if even and sum(len(span) > 1 for span in spans) < 2 else spans


def _cut(grid: Grid, spans: list[range]) -> Grid:
    """These spans of columns, one under another."""
    rows = [row[span.start : span.stop] for span in spans for row in grid.rows]
    starts = [span.start for span in spans for _row in grid.rows]
    return replace(grid, rows=rows, lines=grid.lines * len(spans), starts=starts, uncut=None, notes=list(grid.notes))


def choose_side(grid: Grid, side: int | str | None) -> Grid:
    if side == "whole" or grid.names is not None or grid.column_lines:
        return grid
    rows = [row for row in grid.rows if row and (row[0] != "" or filled(row))]
    spans = _under_repeated_names(rows) or _between_empty_columns(rows)
    if not 1 < len(spans) <= MOST_CHOICES:
        return grid
    tables = [(span, part, found) for span in spans if (found := find_blocks(part := _cut(grid, [span])))]
    if len(tables) < 2:
        return grid
    if side == "stacked":
        return _cut(grid, [span for span, _part, _found in tables])
    choices: list[tuple[Message, dict[str, object]]] = []
    for number, (span, part, found) in enumerate(tables, 1):
        values = {"first": span.start + 1, "last": span.stop}
        if side == number:
            part.notes.append(Message(_("Only columns %(first)s to %(last)s of the file are read."), values))
            return part
        label = _("Columns %(first)s to %(last)s: %(table)s")
        choices.append((Message(label, {**values, "table": table_label(part, found[0])}), {"side": number}))
    if len({len(span) for span, _part, _found in tables}) == 1:
        choices.append((ONE_AFTER_ANOTHER, {"side": "stacked", "table": 0}))
    choices.append((Message(_("They are one table")), {"side": "whole"}))
    raise Question(_("%(count)s tables stand side by side. Which one do you want?"), count=len(tables)).offering(
        choices
    )
