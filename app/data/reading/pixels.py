"""Patterns as people type them: digits with nothing between them, and one picture over several lines."""

import re
from collections.abc import Sequence

import numpy as np

from app.data.reading.blocks import usual
from app.data.reading.grid import check_size, sampled
from app.data.reading.overrides import Question
from app.data.table import Cell, Column, Table, column_numbers
from app.engine.messages import Message, _

_BITS = re.compile("[01]{2,}")
_LONGER_THAN_A_NUMBER = 6
_LEAST_SIDE = 3


def run_length(cells: Sequence[Cell], told: bool | None, column: int) -> int:
    """How many pixels each cell of a column like 00100 holds; 0 for any other column."""
    sample = sampled(cells, 30)
    runs = [cell.strip() for cell in sample if isinstance(cell, str) and _BITS.fullmatch(cell.strip())]
    length = usual(map(len, runs))
    runs = [run for run in runs if len(run) == length]
    telling = [run for run in runs if run[0] == "0" or length >= _LONGER_THAN_A_NUMBER]
    if told is False or not telling or 4 * len(runs) < 3 * len(sample):
        return 0
    if told:
        check_size(len(cells), length)
        return length
    raise Question(_("Is “%(text)s” a row of separate digits, a label or one number?"), text=telling[0][:40]).offering(
        [
            (Message(_("Separate digits, one column each")), {"split_digits": True}),
            (Message(_("A label")), {"text_columns": [column]}),
            (Message(_("One number")), {"split_digits": False}),
        ]
    )


def with_runs_checked(column: Column, length: int) -> Column:
    """A text column, with NaN where a cell is not so many zeros and ones."""
    sound = np.array([len(text) == length and _BITS.fullmatch(text) is not None for text in column.texts])
    places = np.nan_to_num(column.values).astype(np.int64)
    return Column(column.name, np.where(sound[places], column.values, np.nan), column.texts)


def with_digits_apart(table: Table, runs: Sequence[int]) -> Table:
    if not (runs and table.row_count):
        return table
    columns: list[Column] = []
    for at, column in enumerate(table.columns):
        if at in runs:
            digits = np.frombuffer("".join(column.cells()).encode(), np.uint8).reshape(table.row_count, -1) - ord("0")
            columns += [Column(f"{column.name}{n}", it) for n, it in enumerate(digits.T.astype(np.float64), 1)]
        else:
            columns.append(column)
    check_size(table.row_count, len(columns))
    if not table.has_header:
        columns = [
            Column(name, it.values, it.texts) for name, it in zip(column_numbers(len(columns)), columns, strict=True)
        ]
    return Table(tuple(columns), table.has_header)


def as_pictures(table: Table, lines: Sequence[int], told: bool | None) -> tuple[Table, tuple[int, int] | None]:
    """Equal groups of lines of 0 and ±1, with blank lines or titles between them, may be one pattern each."""
    width, gaps = len(table.columns), np.flatnonzero(np.diff(lines) != 1) + 1
    height = int(gaps[0]) if len(gaps) else 0
    if told is False or table.has_header or min(height, width) < _LEAST_SIDE or table.row_count % height:
        return table, None
    if gaps.tolist() != list(range(height, table.row_count, height)) or any(
        column.texts or not np.isin(column.values, (-1, 0, 1)).all() for column in table.columns
    ):
        return table, None
    if told is None:
        asked = _("The lines come in groups of %(rows)s. Is each group one picture of %(rows)s × %(columns)s pixels?")
        raise Question(asked, rows=height, columns=width).offering(
            [
                (Message(_("Each group is one picture")), {"pictures": True}),
                (Message(_("Each line is one sample")), {"pictures": False}),
            ]
        )
    check_size(table.row_count // height, height * width)
    pixels = np.column_stack([column.values for column in table.columns]).reshape(-1, height * width)
    columns = tuple(map(Column, column_numbers(height * width), pixels.T, strict=True))
    return Table(columns, has_header=False), (
        height,
        width,
    )
