"""Edits to a table's cells, rows and columns. Added rows and columns count on from the table's own, from 0."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from app.data.categories import cell_text
from app.data.layout import Layout, Role
from app.data.making.source import Label, Made, Number
from app.data.reading.numbers import value_of
from app.data.table import Cell, Column, Table, check_cell_count
from app.data.tables import LARGEST_VALUE, MAX_COLUMNS, MAX_ROWS
from app.engine.arrays import Integers
from app.engine.messages import Refusal, _
from app.engine.settings import Strict

Place = Annotated[int, Field(ge=0, le=2 * MAX_ROWS)]
_EMPTY = _("Row %(row)s has nothing in column %(name)s. Fill it in or remove the row.")
_NO_NUMBER = _("Row %(row)s has “%(text)s” in column %(name)s, which holds numbers. Write it like 0.25 or 0,25.")


class Edits(Strict):
    cells: Annotated[
        dict[Place, dict[Place, Number | Label]],
        Field(description="By row, then by column. A number may also come as text, with a decimal comma or point."),
    ] = {}  # noqa: RUF012 (pydantic copies defaults)
    add_rows: Annotated[int, Field(ge=0, le=MAX_ROWS)] = 0
    add_columns: Annotated[int, Field(ge=0, le=MAX_COLUMNS)] = 0
    drop_rows: set[Place] = set()  # noqa: RUF012
    drop_columns: set[Place] = set()  # noqa: RUF012
    names: Annotated[dict[Place, Label], Field(description="By column.")] = {}  # noqa: RUF012
    roles: Annotated[dict[Place, Role], Field(description="By column. An added one is an input.")] = {}  # noqa: RUF012


def number_in(cell: Cell) -> float:
    """NaN if it is none."""
    value = value_of(cell, "," if "," in cell else ".") if isinstance(cell, str) else cell
    return value if abs(value) <= LARGEST_VALUE else np.nan


class Sheet:
    """A table seen through edits."""

    def __init__(self, source: Made, edits: Edits) -> None:
        self.table, self.layout, self.edits = source.table, source.layout, edits
        height, width = self.table.row_count + edits.add_rows, len(self.table.columns) + edits.add_columns
        columns = {*edits.drop_columns, *edits.names, *edits.roles, *(at for row in edits.cells.values() for at in row)}
        if max([*edits.cells, *edits.drop_rows], default=-1) >= height or max(columns, default=-1) >= width:
            raise Refusal(
                _("The edits must stay within rows 0 to %(rows)s and columns 0 to %(columns)s."),
                rows=height - 1,
                columns=width - 1,
            )
        self.rows: Integers = np.delete(np.arange(height), list(edits.drop_rows))
        self.columns = [at for at in range(width) if at not in edits.drop_columns]
        if len(self.rows) > MAX_ROWS or len(self.columns) > MAX_COLUMNS:
            raise Refusal(
                _("A table has at most %(rows)s rows and %(columns)s columns."), rows=MAX_ROWS, columns=MAX_COLUMNS
            )
        check_cell_count(len(self.rows) * len(self.columns))

    def own(self, row: int, column: int) -> Cell:
        """Before any edit."""
        if row < self.table.row_count and column < len(self.table.columns):
            cell: Cell = self.table.columns[column].cells(slice(row, row + 1))[0]
            return cell
        return ""

    def name(self, column: int) -> str:
        own = self.table.columns[column].name if column < len(self.table.columns) else str(column + 1)
        return self.edits.names.get(column) or own

    def role(self, column: int) -> Role:
        return self.edits.roles.get(column, self.layout.roles[column] if column < len(self.layout.roles) else "input")

    def _refusal(self, text: str, place: int, column: int, cell: Cell) -> Refusal:
        refusal = Refusal(text, row=place + 1, name=self.name(column), text=cell_text(cell)[:40])
        refusal.details["cell"] = {"row": int(self.rows[place]), "column": column}
        return refusal

    def _column(self, at: int) -> Column:
        """A column of text stays one. Another becomes text only if no number is left in it."""
        own = self.table.columns[at] if at < len(self.table.columns) else None
        every: list[Cell] = own.cells() if own else [""] * self.table.row_count
        every += [""] * self.edits.add_rows
        for row, edited in self.edits.cells.items():
            every[row] = edited.get(at, every[row])
        cells: Sequence[Cell] = [every[row] for row in self.rows.tolist()]
        was_text = bool(own and own.texts)
        if "" in cells and not (was_text and self.role(at) == "ignore"):
            raise self._refusal(_EMPTY, cells.index(""), at, "")
        values = np.full(1, np.nan) if was_text else np.fromiter(map(number_in, cells), np.float64)
        if np.isnan(values).all():
            return Column.of_texts(self.name(at), list(map(cell_text, cells)))
        for place in np.flatnonzero(np.isnan(values)).tolist():
            raise self._refusal(_NO_NUMBER, place, at, cells[place])
        return Column(self.name(at), values)

    def made(self) -> Made:
        if not (len(self.rows) and self.columns):
            raise Refusal(_("A table needs at least one row and one column."))
        renamed = any(self.name(at) != str(at + 1) for at in self.columns)
        table = Table(tuple(map(self._column, self.columns)), self.table.has_header or renamed)
        roles = list(map(self.role, self.columns))
        same_inputs = [at for at in self.columns if self.role(at) == "input"] == self.layout.having("input")
        changes = {
            "roles": roles,
            "categorical": [place for place, at in enumerate(self.columns) if at in self.layout.categorical],
            "picture": self.layout.picture if same_inputs else None,
        }
        return Made(table, self.layout.model_copy(update=changes))


def blank_table() -> Made:
    columns = tuple(Column(name, np.empty(0)) for name in ("x₁", "x₂", "d"))
    return Made(Table(columns), Layout(roles=["input", "input", "target"]))


def class_column(labels: list[str]) -> Column:
    """Labels that are all numbers stay numbers, so that −1 and 1 keep their meaning."""
    values = np.fromiter(map(number_in, labels), np.float64)
    distinct = len(set(values.tolist())) == len(set(labels))
    return Column("d", values) if distinct and not np.isnan(values).any() else Column.of_texts("d", labels)


def labelled(inputs: list[Column], labels: list[str] | None, picture: tuple[int, int] | None = None) -> Made:
    roles: list[Role] = ["input"] * len(inputs)
    if labels is None:
        return Made(Table(tuple(inputs)), Layout(roles=roles, picture=picture))
    classes = class_column(labels)
    named = [] if classes.texts or len(classes.distinct()) == 2 else [len(inputs)]
    return Made(Table((*inputs, classes)), Layout(roles=[*roles, "target"], categorical=named, picture=picture))
