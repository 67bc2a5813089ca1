"""From one block of a grid to a table of its sound rows."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np

from app.courtesy import giving_way
from app.data.categories import cell_text
from app.data.reading import damage
from app.data.reading.blocks import Block, is_comment, some_rows, usual
from app.data.reading.columns import typed
from app.data.reading.damage import Damage, FileCell
from app.data.reading.grid import Grid, Row, check_size, extent, listed, padded, shortened
from app.data.reading.headers import find_header
from app.data.reading.numbers import is_number, is_placeholder
from app.data.reading.overrides import Overrides
from app.data.reading.pixels import as_pictures, run_length, with_digits_apart, with_runs_checked
from app.data.table import Column, Table
from app.engine.arrays import Flags
from app.engine.messages import Message, Refusal, _

NO_ROWS = _("The file has no rows of data.")
_LISTED_CELLS = 5000


@dataclass(frozen=True)
class Tabulated:
    table: Table
    damage: Damage | None
    marks: set[str]
    notes: list[Message]
    picture: tuple[int, int] | None = None


def _names_and_rows(grid: Grid, block: Block, told: bool | None) -> tuple[list[str], list[int], list[int]]:
    """The columns' names if they have any, the data rows and the skipped ones."""
    if grid.names is not None:
        return grid.names, block.data, []
    header = find_header(grid, block, told)
    if header is None:
        return [], block.data, sorted(block.above + block.skipped)
    rows = grid.rows
    # Under the header, a row with a number or an NA in it is damaged data rather than a row of units.
    below = [at for at in block.above if at > header.at and not is_comment(rows[at])]
    data = [at for at in below if any(is_number(cell) or is_placeholder(cell) for cell in rows[at])] + block.data
    skipped = [at for at in block.above + block.skipped if at != header.at and at not in data[: len(below)]]
    if told is False and len(rows[header.at]) == len(rows[block.data[0]]):
        return [], sorted({header.at, *data}), sorted(skipped)
    if told is False:
        return [], data, sorted([header.at, *skipped])
    repeats = {at for at in data if rows[at] == rows[header.at]}
    return header.names, [at for at in data if at not in repeats], sorted({*skipped, *repeats} - {header.at})


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for number, name in enumerate(names, 1):
        seen[name] += 1
        distinct.append(shortened(name, 100) + (f" ({seen[name]})" if seen[name] > 1 else "") if name else str(number))
    return distinct


def _is_blank(cells: Row) -> bool:
    """Rows to be classified often have ? for every answer."""
    return cells[0] in ("", "?") and cells.count(cells[0]) == len(cells)


def _kept(column: Column, sound: Flags) -> Column:
    values = column.values[sound]
    if not column.texts or not sound.any():
        return Column(column.name, values)
    return Column.of_texts(column.name, column.cells(np.flatnonzero(sound)))


def _damaged_row(grid: Grid, at: int, width: int, names: dict[int, str], faulty: set[int]) -> list[FileCell]:
    row = padded(grid.rows[at], max(width, min(extent(grid.rows[at]), width + 20)))
    cells = []
    for column in chain(names, range(width, len(row))):
        text = cell_text(row[column]).strip()
        fault = damage.fault_of(text) if column in faulty else ""
        beyond = column >= width and (text or column == len(row) - 1)
        place = grid.place(at, column)
        cells.append(FileCell(*place, names.get(column, ""), text[:200], damage.EXTRA if beyond else fault))
    return cells


def tabulate(grid: Grid, block: Block, overrides: Overrides) -> Tabulated:
    given, data, skipped = _names_and_rows(grid, block, overrides.header)
    if not data:
        raise Refusal(NO_ROWS)
    sample = some_rows(grid.rows, data)
    # Spreadsheets pad their rows with empty cells, sometimes by thousands.
    width = max(len(given), min(usual(map(len, sample)), max(extent(grid.rows[at]) for at in giving_way(data))))
    check_size(len(data), width)
    flat = list(chain.from_iterable(padded(grid.rows[at], width) for at in giving_way(data)))
    cells = {at: own for at in giving_way(range(width)) if not _is_blank(own := flat[at::width])}
    if not cells:
        raise Refusal(NO_ROWS)
    every_name = _distinct([*given, *[""] * (width - len(given))])
    names = {at: every_name[at] for at in cells}
    starts = sorted(set(grid.starts or [0]))
    told = {column - start for column in overrides.text_columns for start in starts}
    texts = {place: at in told for place, at in enumerate(cells) if at in told or at in grid.text_columns}
    runs = {
        place: length
        for place, at in enumerate(cells)
        if place not in texts and (length := run_length(cells[at], overrides.split_digits, at + starts[0]))
    }
    texts |= dict.fromkeys(runs, True)
    read = typed(list(names.values()), list(cells.values()), texts, overrides, grid.joiner)
    for place, length in runs.items():
        read.columns[place] = with_runs_checked(read.columns[place], length)

    notes = [*grid.notes, *grid.skipping(skipped), *read.notes]
    if empty := [every_name[at] for at, name in enumerate(given) if name and at not in cells]:
        notes.append(Message(_("Skipped empty columns: %(names)s."), {"names": listed(empty)}))
    faults = np.isnan(np.stack([column.values for column in read.columns], axis=1))
    too_long = np.array([len(grid.rows[at]) > width and extent(grid.rows[at]) > width for at in data])
    bad = faults.any(axis=1) | too_long
    if not bad.any():
        table = with_digits_apart(Table(tuple(read.columns), bool(given)), list(runs))
        table, picture = as_pictures(table, [grid.lines[at] for at in data], overrides.pictures)
        return Tabulated(table, None, read.marks, notes, picture)

    table = with_digits_apart(Table(tuple(_kept(column, ~bad) for column in read.columns), bool(given)), list(runs))
    places, columns = np.flatnonzero(bad).tolist(), np.array(list(cells))
    if overrides.drop_damaged:
        if bad.all():
            raise Refusal(_("Every row has a damaged cell, so none would be left."))
        lines = listed([grid.lines[data[place]] for place in places])
        dropped = Message(_("Dropped for their damaged cells: lines %(lines)s."), {"lines": lines})
        return Tabulated(table, None, read.marks, [*notes, dropped])
    rows = [
        _damaged_row(grid, data[place], width, names, set(columns[faults[place]].tolist()))
        for place in places[: min(damage.LISTED_ROWS, _LISTED_CELLS // width)]
    ]
    return Tabulated(table, Damage(len(places), rows), read.marks, notes)
