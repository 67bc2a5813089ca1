"""Stored data sets. They never change."""

import time

from sqlalchemy import Connection, Engine, delete, exists, insert, select

from app.store.packing import Record
from app.store.tables import datasets, networks


def add_dataset(connection: Connection, workspace: str, dataset_id: str, record: Record, inline: bool) -> None:
    row = {"id": dataset_id, "workspace_id": workspace, "inline": inline, "created_at": time.time()}
    connection.execute(insert(datasets), row | record.columns())


def drop_if_unused(connection: Connection, dataset_id: str) -> None:
    used = exists().where(networks.c.dataset_id == dataset_id)
    connection.execute(delete(datasets).where(datasets.c.id == dataset_id, datasets.c.inline, ~used))


class DatasetStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def owns(self, workspace: str, dataset_id: str) -> bool:
        owned = exists().where(datasets.c.id == dataset_id, datasets.c.workspace_id == workspace)
        with self._engine.connect() as connection:
            return bool(connection.scalar(select(owned)))

    def read(self, dataset_id: str) -> Record | None:
        with self._engine.connect() as connection:
            row = connection.execute(select(datasets).where(datasets.c.id == dataset_id)).first()
        return Record.of_row(row) if row else None
