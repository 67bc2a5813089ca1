"""The part of a table that fits on a page."""

from dataclasses import dataclass

from app.data.table import Column, Table

_COLUMNS_AT_EACH_END = 20


@dataclass(frozen=True)
class Excerpt:
    table: Table
    offset: int = 0
    length: int = 10

    @property
    def columns(self) -> list[tuple[int, Column]]:
        """Each with its place in the table."""
        columns, end = list(enumerate(self.table.columns)), _COLUMNS_AT_EACH_END
        return columns[:end] + columns[end:][-end:]

    @property
    def gap_before(self) -> int | None:
        """The place of the column that follows those left out."""
        count = len(self.table.columns)
        return count - _COLUMNS_AT_EACH_END if count > 2 * _COLUMNS_AT_EACH_END else None

    @property
    def end(self) -> int:
        return min(self.offset + self.length, self.table.row_count)

    @property
    def rows(self) -> list[list[tuple[int, float | str]]]:
        columns = self.columns
        cells = zip(*(column.cells(slice(self.offset, self.end)) for _at, column in columns), strict=True)
        return [[(at, cell) for (at, _column), cell in zip(columns, row, strict=True)] for row in cells]
