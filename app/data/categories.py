"""Input columns that name categories. Two categories become one input of 0 or 1; more become one input each."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.data.table import Cell
from app.data.tables import as_numbers, as_rows
from app.engine.arrays import Floats, Integers
from app.engine.messages import Refusal, _


def cell_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def folded(text: str) -> str:
    """What is left of a label without capitals, accents and a final full stop."""
    letters = unicodedata.normalize("NFKD", text.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@dataclass(frozen=True)
class InputColumn:
    name: str
    categories: tuple[Cell, ...] = ()  # none in a column of quantities

    @property
    def _coded(self) -> range:
        """The categories that have an input of their own."""
        return range(1, 2) if len(self.categories) == 2 else range(len(self.categories))

    @property
    def input_names(self) -> list[str]:
        return [f"{self.name} = {cell_text(self.categories[at])}" for at in self._coded] or [self.name]

    def code(self, places: Integers) -> Floats:
        return np.equal.outer(places, self._coded).astype(np.float64)

    def place(self, cell: Any, row: int) -> int:
        if cell not in self.categories:
            raise Refusal(
                _("inputs: row %(row)s has %(value)s for %(name)s, which must be one of %(known)s."),
                row=row,
                value=repr(cell)[:40],
                name=self.name,
                known=", ".join(map(cell_text, self.categories[:20])),
            )
        return self.categories.index(cell)


def coded_rows(columns: Sequence[InputColumn], table: list[Any], wanted: int) -> Floats:
    """A user's rows as `wanted` numbers each. They may name categories, or have them coded already."""
    if (wanted > 1 and len(columns) != 1) and table and not isinstance(table[0], list):
        table = [table]
    rows = as_rows(table, "inputs")
    width = len(rows[0])
    if width not in (wanted, len(columns) or wanted):
        raise Refusal(
            _("inputs has rows of %(count)s values, but this network takes %(wanted)s."),
            count=width,
            wanted=len(columns) or wanted,
        )
    named = {at for at, column in enumerate(columns) if column.categories}
    if width != len(columns) or (width == wanted and not any(isinstance(rows[0][at], str) for at in named)):
        return as_numbers(rows, "inputs")
    numbers = as_numbers([[0 if at in named else cell for at, cell in enumerate(row)] for row in rows], "inputs")
    return np.hstack(
        [
            column.code(np.array([column.place(row[at], number) for number, row in enumerate(rows, 1)]))
            if at in named
            else numbers[:, [at]]
            for at, column in enumerate(columns)
        ]
    )
