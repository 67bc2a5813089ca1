"""Data sets to and from the store. This is a stored format: later releases must go on reading it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sqlalchemy import Row

from app.data.building import build, table_of
from app.data.dataset import Dataset
from app.data.layout import Layout
from app.data.table import Column, Table
from app.data.windows import usual_window
from app.engine.messages import Message
from app.store.datasets import NewDataset
from app.store.packing import Record


@dataclass(frozen=True)
class StoredSet:
    """All about a stored set but its cells."""

    id: str
    name: str
    created_at: float
    row_count: int
    columns: list[dict[str, str]]  # name, type and role
    layout: Layout
    options: dict[str, Any]  # those of DataChoice that it takes, with their defaults
    notes: list[Message]  # what reading it skipped or assumed

    @classmethod
    def of_row(cls, row: Row[Any]) -> Self:
        summary = row.summary
        parsed = {"layout": Layout(**summary["layout"]), "notes": [Message(**note) for note in summary["notes"]]}
        return cls(row.id, row.name, row.created_at, **summary | parsed)


def table_record(table: Table, **more: Any) -> Record:
    document = {
        "names": table.names,
        "texts": [column.texts for column in table.columns],
        "has_header": table.has_header,
    }
    return Record(document | more, {"columns": np.stack([column.values for column in table.columns])})


def dataset_record(dataset: Dataset) -> Record:
    table, layout = table_of(dataset)
    return table_record(table, layout=layout.model_dump())


def options_of(layout: Layout, rows: int) -> dict[str, Any]:
    return {"window": usual_window(rows)} if layout.series else {}


def new_dataset(dataset: Dataset, name: str = "", notes: Sequence[Message] = ()) -> NewDataset:
    """The values of `notes` must be plain JSON."""
    table, layout = table_of(dataset)
    summary = {
        "row_count": table.row_count,
        "columns": [
            {"name": column.name, "type": column.type, "role": role}
            for column, role in zip(table.columns, layout.roles, strict=True)
        ],
        "layout": layout.model_dump(),
        "options": options_of(layout, table.row_count),
        "notes": [vars(note) for note in notes],
    }
    return NewDataset(name, summary, dataset_record(dataset))


def stored_table(record: Record) -> Table:
    document = record.document
    columns = map(Column, document["names"], record.arrays["columns"], map(tuple, document["texts"]), strict=True)
    return Table(tuple(columns), document["has_header"])


def dataset_of(record: Record) -> Dataset:
    return build(stored_table(record), Layout(**record.document["layout"]))
