"""Tables given as nested lists, checked so that a fault is named by row and column."""

import re
from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Refusal, _

MAX_ROWS, MAX_COLUMNS = 200_000, 2_000
LARGEST_VALUE = 1e50  # products and squares of such numbers still fit in a float
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")  # JSON can bring one in, but no answer can carry it


def as_rows(table: list[Any], field: str) -> list[list[Any]]:
    """Rows of equal length. A flat list is one column."""
    if not table:
        raise Refusal(_("%(field)s is empty. Give at least one row."), field=field)
    if len(table) > MAX_ROWS:
        raise Refusal(
            _("%(field)s has %(count)s rows; the limit is %(limit)s."),
            field=field,
            count=len(table),
            limit=MAX_ROWS,
        )
    rows = [row if isinstance(row, list) else [row] for row in table]
    width = len(rows[0])
    if not 1 <= width <= MAX_COLUMNS:
        raise Refusal(
            _("%(field)s has %(count)s columns; it must have from 1 to %(limit)s."),
            field=field,
            count=width,
            limit=MAX_COLUMNS,
        )
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise Refusal(
                _("%(field)s: row %(row)s has length %(count)s, but row 1 has length %(width)s."),
                field=field,
                row=number,
                count=len(row),
                width=width,
            )
    return rows


def as_numbers(table: list[Any], field: str, largest: float = LARGEST_VALUE) -> Floats:
    rows = as_rows(table, field)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            if not (isinstance(cell, int | float) and abs(cell) <= largest):
                raise Refusal(
                    _("%(field)s: row %(row)s, column %(column)s is %(value)s; it must be a number within ±%(limit)s."),
                    field=field,
                    row=number,
                    column=column,
                    value=repr(cell)[:40],
                    limit=largest,
                )
    return np.array(rows, dtype=np.float64)


def as_texts(rows: list[list[Any]], column: int, field: str) -> list[str]:
    for number, row in enumerate(rows, 1):
        if _HALF_A_CHARACTER.search(row[column]):
            raise Refusal(_("%(field)s: row %(row)s is not valid Unicode text."), field=field, row=number)
    return [row[column] for row in rows]
