"""A table as it was read or made: named columns of numbers or of text, with no cell missing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from app.data.tables import as_numbers, as_rows, as_texts
from app.engine.arrays import Floats, Integers
from app.engine.messages import Refusal, _

Cell = float | str
MAX_CELLS = 10_000_000


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # in a text column, each row's place in `texts`
    texts: tuple[str, ...] = ()  # sorted, each once

    @classmethod
    def of_texts(cls, name: str, cells: Sequence[str]) -> Self:
        texts = sorted(set(cells))
        places = {text: place for place, text in enumerate(texts)}
        return cls(name, np.fromiter(map(places.__getitem__, cells), np.float64, len(cells)), tuple(texts))

    @property
    def type(self) -> Literal["number", "text"]:
        return "text" if self.texts else "number"

    def cells(self, rows: slice | Integers = slice(None)) -> list[Any]:
        values = self.values[rows].tolist()
        return [self.texts[int(place)] for place in values] if self.texts else list(values)

    def distinct(self) -> list[Any]:
        return list(self.texts or np.unique(self.values).tolist())


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    has_header: bool = True  # without one, the names are only the columns' numbers

    @classmethod
    def of_rows(cls, rows: list[Any], names: Sequence[str] | None = None) -> Self:
        """From a user's nested lists. A column is text if all its cells are."""
        rows = as_rows(rows, "rows")
        width = len(rows[0])
        if names is not None and len(names) != width:
            raise Refusal(_("There are %(names)s names for %(width)s columns."), names=len(names), width=width)
        texts = {at for at in range(width) if all(isinstance(row[at], str) for row in rows)}
        numbers = as_numbers([[0 if at in texts else cell for at, cell in enumerate(row)] for row in rows], "rows")
        columns = (
            Column.of_texts(name, as_texts(rows, at, "rows")) if at in texts else Column(name, numbers[:, at].copy())
            for at, name in enumerate(names or column_numbers(width))
        )
        return cls(tuple(columns), names is not None)

    @property
    def row_count(self) -> int:
        return len(self.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, offset: int = 0, limit: int | None = None) -> list[list[Cell]]:
        span = slice(offset, None if limit is None else offset + limit)
        return [list(row) for row in zip(*(column.cells(span) for column in self.columns), strict=True)]


def column_numbers(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise Refusal(_("The data have more than %(limit)s cells, which is the limit."), limit=MAX_CELLS)
