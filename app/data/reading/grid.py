"""Cells as a file holds them, before anything is known about headers, titles or types."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from app.data.reading.numbers import EITHER_WAY
from app.data.reading.overrides import Mend
from app.data.table import Cell, check_cell_count
from app.data.tables import MAX_COLUMNS, MAX_ROWS
from app.engine.messages import Message, Refusal, _

Row = list[Cell]  # a float is a number that the file itself stored as one
UNREADABLE = _(
    "This is not a table in a format that the lab reads: CSV, TSV or space-aligned text, xls, xlsx, ods, ARFF or .mat."
)
_QUOTED_LINES = 6
_TYPED_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


@dataclass
class Grid:
    rows: list[Row]
    lines: list[int]  # each row's number in the file
    name: str = ""  # a sheet's
    names: list[str] | None = None  # the columns', where the format declares them; every row is then data
    text_columns: list[int] = field(default_factory=list)  # declared as such
    notes: list[Message] = field(default_factory=list)
    joiner: str = " "  # what stood between the cells
    uncut: list[str] | None = None  # the lines, if they were cut at spaces, which may have cut names too
    column_lines: list[int] | None = None  # once transposed: the line that each column was
    starts: list[int] | None = None  # once cut from a wider table: the column at which each row began

    def quote(self, at: int) -> str:
        text = self.joiner.join(str(cell) for cell in self.rows[at][:40] if cell != "")
        return shortened(" ".join(text.split()))

    def place(self, at: int, column: int) -> tuple[int, int]:
        """A cell's line and column in the file."""
        if self.column_lines:
            return self.column_lines[column], self.lines[at] - 1
        return self.lines[at], column + (self.starts[at] if self.starts else 0)

    def mend(self, mends: Sequence[Mend]) -> None:
        rows = dict(zip(self.lines, self.rows, strict=True)) if mends else {}
        widest = max(map(len, rows.values()), default=0)
        sample = [row.copy() for row in sampled(self.rows)] if mends else []
        usual_mark = cache(partial(_usual_mark, sample))
        for mend in mends:
            if mend.line not in rows or mend.column >= widest:
                raise Refusal(
                    _("There is no cell to mend at line %(line)s, column %(column)s."),
                    line=mend.line,
                    column=mend.column,
                )
            row = rows[mend.line]
            row += [""] * (mend.column + 1 - len(row))
            row[mend.column] = text = mend.text.strip()
            if self.name and _TYPED_NUMBER.fullmatch(text):  # a sheet's numbers have no mark to agree with
                row[mend.column] = float(text.replace(",", "."))
            elif _TYPED_NUMBER.fullmatch(text) and not EITHER_WAY.fullmatch(text):
                # People type their own decimal mark, whichever the file has.
                mark = usual_mark(mend.column)
                row[mend.column] = re.sub("[.,]", mark, text) if mark else text

    def skipping(self, skipped: Sequence[int]) -> list[Message]:
        """Notes that tell of these rows being left out."""
        one = _("Skipped column %(line)s: “%(text)s”") if self.column_lines else _("Skipped line %(line)s: “%(text)s”")
        notes = [Message(one, {"line": self.lines[at], "text": self.quote(at)}) for at in skipped[:_QUOTED_LINES]]
        if more := skipped[_QUOTED_LINES:]:
            notes.append(
                Message(_("Also skipped: lines %(lines)s."), {"lines": listed([self.lines[at] for at in more])})
            )
        return notes

    def transposed(self) -> Grid:
        """Titles and footers, which fill little of their rows, stay behind."""
        counts = list(map(filled, self.rows))
        most = max(counts, default=0)
        kept = [at for at, count in enumerate(counts) if 2 * count > most]
        width = max((extent(self.rows[at]) for at in kept), default=0)
        check_size(width - 1, len(kept))
        rows = [padded(self.rows[at], width) for at in kept]
        return Grid(
            list(map(list, zip(*rows, strict=True))),
            list(range(1, width + 1)),
            self.name,
            notes=self.notes + self.skipping([at for at, count in enumerate(counts) if 0 < 2 * count <= most]),
            column_lines=[self.lines[at] for at in kept],
        )


def _usual_mark(rows: Sequence[Row], column: int) -> str:
    """The decimal mark that most of a column's cells have beyond doubt, if any has."""
    texts = [str(row[column]).strip() for row in rows if column < len(row)]
    sure = [text for text in texts if _TYPED_NUMBER.fullmatch(text) and not EITHER_WAY.fullmatch(text)]
    return max(marks, key=marks.count) if (marks := re.findall("[.,]", "".join(sure))) else ""


def sampled[T](items: Sequence[T], most: int = 200) -> list[T]:
    """In their order. Not at even steps, which could fall in with a pattern in the file."""
    if len(items) <= most:
        return list(items)
    return [items[at] for at in sorted(random.Random(0).sample(range(len(items)), most))]


def filled(row: Row) -> int:
    return len(row) - row.count("")


def extent(row: Row) -> int:
    """The row's length without the empty cells at its end."""
    length = len(row)
    while length and row[length - 1] == "":
        length -= 1
    return length


def padded(row: Row, width: int) -> Row:
    return row if len(row) == width else [*row[:width], *[""] * (width - len(row))]


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def listed(items: Sequence[object], most: int = 12) -> str:
    return ", ".join(map(str, items[:most])) + (f", … ({len(items)})" if len(items) > most else "")


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(_("The file has more than %(limit)s rows, which is the limit."), limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise Refusal(
            _("The file has more than %(limit)s columns, which is the limit. If each is a sample, transpose it."),
            limit=MAX_COLUMNS,
        )
    check_cell_count(rows * columns)
