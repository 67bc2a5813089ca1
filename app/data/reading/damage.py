"""Cells that are not what their column holds."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from app.data.reading.numbers import UNKNOWN, is_number
from app.engine.messages import Message, Refusal, _

LISTED_ROWS = 100
_NAMED_CELLS = 5

EXTRA = _("lies beyond the last column")


def fault_of(text: str) -> str:
    if UNKNOWN.fullmatch(text):
        return _("stands for a missing value")
    if is_number(text):
        return _("is not written like the column's other numbers, or is too large")
    return _("is not a number") if text else _("is empty")


@dataclass(frozen=True)
class FileCell:
    line: int
    column: int  # from 0
    column_name: str
    text: str
    fault: str = ""

    @property
    def message(self) -> Message:
        values = {"line": self.line, "column": self.column + 1, "text": self.text[:40], "fault": Message(self.fault)}
        if self.text:
            return Message(_("line %(line)s, column %(column)s: “%(text)s” %(fault)s"), values)
        return Message(_("line %(line)s, column %(column)s %(fault)s"), values)


@dataclass(frozen=True)
class Damage:
    row_count: int
    rows: list[list[FileCell]]  # the first of them, with their sound cells too

    @property
    def cells(self) -> list[FileCell]:
        return [cell for row in self.rows for cell in row if cell.fault]

    @property
    def mostly_in(self) -> list[tuple[int, str]]:
        """The number and name of the columns that have the most of them."""
        counts = Counter((cell.column, cell.column_name) for cell in self.cells if cell.fault != EXTRA)
        return [column for column, count in counts.most_common(3) if 2 * count > len(self.rows)]

    def refusal(self) -> Refusal:
        cells = self.cells
        named = cells[0].message
        for cell in cells[1:_NAMED_CELLS]:
            named = Message("%(first)s; %(next)s", {"first": named, "next": cell.message})
        refusal = Refusal(
            _("Rows with damaged cells: %(count)s (%(cells)s%(more)s). Mend the cells, or drop those rows."),
            count=self.row_count,
            cells=named,
            more="; …" if len(cells) > _NAMED_CELLS else "",
        )
        shown: list[dict[str, Any]] = [vars(cell) | {"fault": Message(cell.fault)} for cell in cells]
        refusal.details |= {"cells": shown, "damaged_rows": self.row_count}
        return refusal
