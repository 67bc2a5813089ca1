"""The editor of cells. Its form carries only the edits, so a big set is never sent back and forth."""

from typing import Any, Self

import numpy as np

from app.data.dataset import Dataset
from app.data.layout import ROLES
from app.data.making.cells import Edits, Sheet, blank_table
from app.data.making.source import Made, editable
from app.data.table import Cell
from app.data.tables import MAX_COLUMNS, MAX_ROWS
from app.engine.messages import Refusal, _
from app.web.language import Language
from app.web.pages.making.editor import Editor, Posted
from app.web.pages.tables import window

ROWS, COLUMNS = 15, 10


class Cells(Editor):
    name, title, summary = "cells", _("Cells"), _("Type a table, with a decimal comma or point.")
    roles, page = ROLES, (ROWS, COLUMNS)

    def __init__(self, dataset: Dataset | None, edits: Edits, language: Language) -> None:
        self._source = editable(dataset, language.say) if dataset else blank_table()
        self._language, self.sheet = language, Sheet(self._source, edits)
        self.first_row = self.first_column = 0
        self.focus: tuple[int, int] | None = None

    @classmethod
    def opened(cls, dataset: Dataset | None, language: Language) -> Self:
        return cls(dataset, Edits(add_rows=0 if dataset else 4), language)

    @classmethod
    def after(cls, posted: Posted, dataset: Dataset | None, language: Language) -> Self:
        editor = cls(dataset, Edits.model_validate_json(posted.text("edits")), language)
        editor.first_row = posted.count("first_row", _("Row"), 0, MAX_ROWS)
        editor.first_column = posted.count("first_column", _("Column"), 0, MAX_COLUMNS)
        editor._change(**editor._typed(posted))
        editor._act(posted)
        return editor

    @property
    def rows(self) -> list[tuple[int, int]]:
        """Those on the page: (the number shown, the row)."""
        shown = window(self.first_row, max(len(self.sheet.rows), 1), ROWS)
        return list(enumerate(self.sheet.rows[shown.start : shown.stop].tolist(), shown.start + 1))

    @property
    def columns(self) -> list[int]:
        shown = window(self.first_column, max(len(self.sheet.columns), 1), COLUMNS)
        return self.sheet.columns[shown.start : shown.stop]

    def _written(self, cell: Cell) -> str:
        # A field holds one line; were it to drop a line break itself, the cell would count as edited.
        return " ".join(cell.splitlines()) if isinstance(cell, str) else self._language.exact(cell)

    def text(self, row: int, column: int) -> str:
        return self._written(self.sheet.edits.cells.get(row, {}).get(column, self.sheet.own(row, column)))

    def _change(self, **changes: Any) -> None:
        self.sheet = Sheet(self._source, Edits.model_validate(dict(self.sheet.edits) | changes))

    def _typed(self, posted: Posted) -> dict[str, Any]:
        sheet, edits = self.sheet, self.sheet.edits
        cells, names, roles = dict(edits.cells), dict(edits.names), dict[int, str](edits.roles)
        for column in self.columns:
            roles[column] = posted.text(f"role-{column}")
            if (name := posted.text(f"name-{column}")) != sheet.name(column):
                names[column] = name
            for _number, row in self.rows:
                if (text := posted.text(f"cell-{row}-{column}")) != self.text(row, column):
                    cells[row] = cells.get(row, {}) | {column: text}
        return {"cells": cells, "names": names, "roles": roles}

    def _show(self, row: int, column: int) -> None:
        self.first_row = int(np.searchsorted(self.sheet.rows, row)) // ROWS * ROWS
        self.first_column, self.focus = self.sheet.columns.index(column) // COLUMNS * COLUMNS, (row, column)

    def _act(self, posted: Posted) -> None:
        edits = self.sheet.edits
        match posted.action:
            case "add-row" if self.sheet.columns:
                self._change(add_rows=edits.add_rows + 1)
                self._show(int(self.sheet.rows[-1]), self.sheet.columns[0])
            case "add-column":
                self._change(add_columns=edits.add_columns + 1)
                self.first_column = (len(self.sheet.columns) - 1) // COLUMNS * COLUMNS
            case "drop-row":
                self._change(drop_rows=edits.drop_rows | {posted.subject})
            case "drop-column":
                self._change(drop_columns=edits.drop_columns | {posted.subject})
            case "restore":
                self._change(drop_rows=set(), drop_columns=set())
            case "rows":
                self.first_row = max(posted.subject, 0)
            case "columns":
                self.first_column = max(posted.subject, 0)
            case "go" if self.sheet.columns:
                number = posted.count("go", _("Row"), 1, len(self.sheet.rows))
                self._show(int(self.sheet.rows[number - 1]), self.columns[0])

    def made(self) -> Made:
        try:
            return self.sheet.made()
        except Refusal as refusal:
            if "cell" in refusal.details:
                self._show(**refusal.details["cell"])
            raise
