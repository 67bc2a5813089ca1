"""Reading a file of any of the known formats. The content tells the format; names are too often wrong."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from app.data.reading.choosing import choose_block, choose_sheet
from app.data.reading.damage import Damage
from app.data.reading.grid import Grid, check_size, extent
from app.data.reading.isolation import unpacked
from app.data.reading.overrides import Encoding, Mark, Overrides, Separator
from app.data.reading.sides import choose_side
from app.data.reading.tabulating import tabulate
from app.data.reading.text import decoded, text_grid
from app.data.table import Table
from app.data.tables import MAX_COLUMNS
from app.engine.messages import Message, Refusal, _

MAX_BYTES = 50_000_000
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OLD_MATLAB = re.compile(rb"[\x00\x0a\x14\x1e\x28\x32]\x00\x00\x00.{8}\x00\x00\x00\x00.\x00\x00\x00[A-Za-z]", re.DOTALL)
_ARFF = re.compile(r"^[ \t]*@relation\s", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Understood:
    """How the file was read. None where its format has no such thing."""

    encoding: Encoding | None = None
    separator: Separator | None = None
    decimal_marks: list[Mark] = field(default_factory=list)
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    table: Table  # the sound rows
    damage: Damage | None
    notes: list[Message]
    understood: Understood
    looks_transposed: bool
    picture: tuple[int, int] | None  # if the file drew each row as one

    def whole_table(self) -> Table:
        if self.damage:
            raise self.damage.refusal()
        return self.table


def _grid(content: bytes, overrides: Overrides) -> tuple[Grid, Understood]:
    if content.startswith(_SPREADSHEETS):
        grids = unpacked("sheets", content)
    elif re.match(rb"MATLAB \d\.\d MAT-file", content) or _OLD_MATLAB.match(content):
        grids = unpacked("matlab", content)
    else:
        text, encoding = decoded(content, overrides.encoding)
        if _ARFF.search(text[:100_000]):
            return unpacked("weka", text.encode())[0], Understood(encoding)
        grid, separator = text_grid(text, overrides)
        return grid, Understood(encoding, separator)
    grid = choose_sheet(grids, overrides.sheet)
    understood = Understood(sheet=grid.name, sheets=[it.name for it in grids])
    if grid.names is None and all(len(row) == 1 and isinstance(row[0], str) for row in grid.rows):
        # A CSV that the spreadsheet failed to split, saved again.
        split, separator = text_grid("\n".join(str(row[0]).replace("\n", " ") for row in grid.rows), overrides)
        return replace(split, notes=grid.notes), replace(understood, separator=separator)
    return grid, understood


def _looks_transposed(table: Table) -> bool:
    """Far wider than long, and not with pixels."""
    wide = len(table.columns) >= max(12, 4 * table.row_count)
    return wide and not all(np.all(column.values == np.round(column.values)) for column in table.columns)


def read(content: bytes, overrides: Overrides | None = None) -> Reading:
    overrides = overrides or Overrides()
    if len(content) > MAX_BYTES:
        raise Refusal(_("The file is larger than %(limit)s MB, which is the limit."), limit=MAX_BYTES // 10**6)
    if not content.strip():
        raise Refusal(_("The file is empty."))
    grid, understood = _grid(content, overrides)
    grid.mend(overrides.mends)
    if overrides.transpose:
        grid = grid.transposed()
    check_size(0, max((extent(row) for row in grid.rows if len(row) > MAX_COLUMNS), default=0))
    grid = choose_side(grid, overrides.side)
    made = tabulate(grid, choose_block(grid, overrides), overrides)
    marks: list[Mark] = ["comma" if mark == "," else "point" for mark in sorted(made.marks)]
    sideways = not overrides.transpose and _looks_transposed(made.table)
    hint = Message(_("There are far more columns than rows. If each column is a sample, transpose the table."))
    notes = [*made.notes, hint] if sideways else made.notes
    return Reading(made.table, made.damage, notes, replace(understood, decimal_marks=marks), sideways, made.picture)
