"""Stored data sets. Only their names ever change."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, Row, Select, delete, exists, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from app.store.packing import Record
from app.store.tables import datasets, metadata, networks

_ENTRY = select(*datasets.c["id", "name", "created_at", "summary"])


class InUse(Exception):
    """Something that is stored still needs the set."""


@dataclass(frozen=True)
class NewDataset:
    name: str
    summary: dict[str, Any]
    record: Record


def add_dataset(connection: Connection, workspace: str, dataset_id: str, new: NewDataset, inline: bool) -> None:
    row = {"id": dataset_id, "workspace_id": workspace, "inline": inline, "created_at": time.time()}
    connection.execute(insert(datasets), row | {"name": new.name, "summary": new.summary} | new.record.columns())


def drop_if_unused(connection: Connection, dataset_id: str) -> None:
    users = [it.parent for table in metadata.tables.values() for it in table.foreign_keys if it.references(datasets)]
    used = or_(*(exists().where(column == dataset_id) for column in users))
    connection.execute(delete(datasets).where(datasets.c.id == dataset_id, datasets.c.inline, ~used))


def _owned(workspace: str, dataset_id: str) -> ColumnElement[bool]:
    return (datasets.c.id == dataset_id) & (datasets.c.workspace_id == workspace)


def _listed(workspace: str) -> Select[Any]:
    return _ENTRY.where(datasets.c.workspace_id == workspace, ~datasets.c.inline).order_by(datasets.c.created_at.desc())


class DatasetStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, workspace: str, dataset_id: str, new: NewDataset) -> None:
        with self._engine.begin() as connection:
            add_dataset(connection, workspace, dataset_id, new, inline=False)

    def entry(self, workspace: str, dataset_id: str) -> Row[Any] | None:
        """All but the cells."""
        with self._engine.connect() as connection:
            return connection.execute(_ENTRY.where(_owned(workspace, dataset_id))).first()

    def newest(self, workspace: str, offset: int, limit: int) -> Sequence[Row[Any]]:
        with self._engine.connect() as connection:
            return connection.execute(_listed(workspace).offset(offset).limit(limit)).all()

    def names(self, workspace: str, limit: int) -> tuple[tuple[str, str], ...]:
        query = _listed(workspace).with_only_columns(datasets.c.id, datasets.c.name).limit(limit)
        with self._engine.connect() as connection:
            return tuple((row.id, row.name) for row in connection.execute(query))

    def read(self, dataset_id: str) -> Record | None:
        with self._engine.connect() as connection:
            row = connection.execute(select(datasets).where(datasets.c.id == dataset_id)).first()
        return Record.of_row(row) if row else None

    def rename(self, workspace: str, dataset_id: str, name: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(datasets).where(_owned(workspace, dataset_id)).values(name=name))

    def users(self, dataset_id: str) -> list[str]:
        """The ids of the networks that train on it."""
        with self._engine.connect() as connection:
            return list(connection.scalars(select(networks.c.id).where(networks.c.dataset_id == dataset_id)))

    def delete(self, workspace: str, dataset_id: str) -> None:
        try:
            with self._engine.begin() as connection:
                connection.execute(delete(datasets).where(_owned(workspace, dataset_id)))
        except IntegrityError:
            raise InUse from None
