"""The set that an editor starts from."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field, StringConstraints

from app.data.building import table_of
from app.data.dataset import Dataset
from app.data.layout import Layout
from app.data.table import Column, Table
from app.data.tables import LARGEST_VALUE
from app.engine.arrays import Floats

ONE_LINE = r"^[^\x00-\x1f\x7f-\x9f]*$"  # spelled out, since few readers of the OpenAPI document know \P{Cc}
Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=ONE_LINE)]
Number = Annotated[float, Field(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]


class Made(NamedTuple):
    table: Table
    layout: Layout

    def columns(self, role: str) -> list[Column]:
        return [column for column, own in zip(self.table.columns, self.layout.roles, strict=True) if own == role]

    @property
    def is_plain(self) -> bool:
        """Inputs that are quantities, perhaps targets, and nothing else."""
        inputs, layout = self.layout.having("input"), self.layout
        named = any(self.table.columns[at].texts or at in layout.categorical for at in inputs)
        return not (named or layout.series) and set(layout.roles) <= {"input", "target"}

    @property
    def inputs(self) -> Floats:
        return np.column_stack([column.values for column in self.columns("input")])


def editable(dataset: Dataset, translate: Callable[[str], str] = str) -> Made:
    """Classes by row range become a column, since rows may come and go."""
    table, layout = table_of(dataset)
    if dataset.built_in:
        table = Table(tuple(replace(column, name=translate(column.name)) for column in table.columns))
    if layout.class_ranges:
        labels = Column.of_texts("d", [str(dataset.targets.names[at]) for at in dataset.targets.class_of_row])
        table = replace(table, columns=(*table.columns, labels))
        layout = layout.model_copy(update={"roles": [*layout.roles, "target"], "class_ranges": []})
    return Made(table, layout)
