"""Stored networks. A write names the version that it builds on, so that no step can be lost."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Engine, Row, bindparam, case, delete, insert, select, update

from app.engine.arrays import Arrays
from app.store.class_tables import assignments, work_networks, works
from app.store.database import new_id
from app.store.datasets import NewDataset, add_dataset, drop_if_unused
from app.store.packing import Record, pack
from app.store.tables import change_logs, checkpoints, curves, networks


class Stale(Exception):
    """Someone else has changed or deleted the network since it was read."""


@dataclass(frozen=True)
class Writing:
    """One version of a network, and what differs from the version before."""

    id: str
    workspace: str
    version: int  # 1 makes the network
    name: str
    summary: dict[str, Any]
    record: Record
    lease_seconds: float
    curve: Arrays | None
    changes: list[dict[str, Any]] | None
    new_checkpoints: Mapping[str, Record]
    dropped_checkpoints: Collection[str]
    dataset_id: str | None
    new_dataset: NewDataset | None
    dropped_dataset: str | None
    work_id: str | None = None  # the assignment work that it is part of


_OWNED = (networks.c.id == bindparam("network"), networks.c.workspace_id == bindparam("workspace"))
_WITH_TERMS = (
    networks.join(curves)
    .join(change_logs)
    .outerjoin(work_networks)
    .outerjoin(works)
    .outerjoin(assignments, assignments.c.id == works.c.assignment_id)
)
_TERMS = work_networks.c.work_id, works.c.assignment_id, assignments.c.terms
_NEW_CHANGES = case((change_logs.c.edition != bindparam("known"), change_logs.c.document))
_PARTS = curves.c.arrays.label("curve"), change_logs.c.edition, _NEW_CHANGES.label("changes")
_READ = select(networks, *_PARTS, *_TERMS).select_from(_WITH_TERMS).where(*_OWNED)
_UPDATE = update(networks).where(*_OWNED, networks.c.version == bindparam("previous"))
_UPDATE_CURVE = update(curves).where(curves.c.network_id == bindparam("network"))
_UPDATE_CHANGES = update(change_logs).where(change_logs.c.network_id == bindparam("network"))
_LISTED = ("id", "name", "created_at", "updated_at", "lease_until", "summary")


class NetworkStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def read(self, workspace: str, network_id: str, known_edition: str = "") -> Row[Any] | None:
        """Its changes are left out if they are of the edition that the caller has."""
        wanted = {"network": network_id, "workspace": workspace, "known": known_edition}
        with self._engine.connect() as connection:
            return connection.execute(_READ, wanted).first()

    def version(self, network_id: str) -> int | None:
        with self._engine.connect() as connection:
            version: int | None = connection.scalar(select(networks.c.version).where(networks.c.id == network_id))
        return version

    def newest(self, workspace: str, offset: int, limit: int) -> Sequence[Row[Any]]:
        query = select(*networks.c[_LISTED]).where(networks.c.workspace_id == workspace)
        with self._engine.connect() as connection:
            return connection.execute(query.order_by(networks.c.created_at.desc()).offset(offset).limit(limit)).all()

    def checkpoint(self, network_id: str, checkpoint_id: str) -> Record:
        query = select(checkpoints).where(checkpoints.c.network_id == network_id, checkpoints.c.id == checkpoint_id)
        with self._engine.connect() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise Stale
        return Record.of_row(row)

    def write(self, writing: Writing) -> None:
        now, owned = time.time(), {"network": writing.id, "workspace": writing.workspace}
        row = writing.record.columns() | {
            "version": writing.version,
            "summary": writing.summary,
            "dataset_id": writing.dataset_id,
            "updated_at": now,
            "lease_until": now + writing.lease_seconds if writing.lease_seconds else 0,
        }
        log = {"edition": new_id(), "document": writing.changes or []}
        with self._engine.begin() as connection:
            if writing.new_dataset and writing.dataset_id:
                add_dataset(connection, writing.workspace, writing.dataset_id, writing.new_dataset, inline=True)
            if writing.version == 1:
                identity = {"id": writing.id, "workspace_id": writing.workspace, "name": writing.name}
                connection.execute(insert(networks), row | identity | {"created_at": now})
                connection.execute(insert(curves), {"network_id": writing.id, "arrays": pack(writing.curve or {})})
                connection.execute(insert(change_logs), log | {"network_id": writing.id})
                if writing.work_id and connection.scalar(select(works.c.id).filter_by(id=writing.work_id)):
                    connection.execute(insert(work_networks), {"network_id": writing.id, "work_id": writing.work_id})
            elif not connection.execute(_UPDATE, row | owned | {"previous": writing.version - 1}).rowcount:
                raise Stale
            else:
                if writing.curve:
                    connection.execute(_UPDATE_CURVE, {"network": writing.id, "arrays": pack(writing.curve)})
                if writing.changes is not None:
                    connection.execute(_UPDATE_CHANGES, log | {"network": writing.id})
            self._write_checkpoints(connection, writing)
            if writing.dropped_dataset:
                drop_if_unused(connection, writing.dropped_dataset)

    @staticmethod
    def _write_checkpoints(connection: Connection, writing: Writing) -> None:
        if writing.dropped_checkpoints:
            dropped = checkpoints.c.id.in_(writing.dropped_checkpoints)
            connection.execute(delete(checkpoints).where(checkpoints.c.network_id == writing.id, dropped))
        if writing.new_checkpoints:
            rows = [
                {"network_id": writing.id, "id": checkpoint_id, **record.columns()}
                for checkpoint_id, record in writing.new_checkpoints.items()
            ]
            connection.execute(insert(checkpoints), rows)

    def rename(self, workspace: str, network_id: str, name: str) -> bool:
        """Takes no new version: a name is not part of the run, so training goes on."""
        values = {"network": network_id, "workspace": workspace, "name": name}
        with self._engine.begin() as connection:
            return bool(connection.execute(update(networks).where(*_OWNED), values).rowcount)

    def delete(self, workspace: str, network_id: str) -> bool:
        statement = delete(networks).where(*_OWNED).returning(networks.c.dataset_id)
        with self._engine.begin() as connection:
            row = connection.execute(statement, {"network": network_id, "workspace": workspace}).first()
            if row and row.dataset_id:
                drop_if_unused(connection, row.dataset_id)
        return row is not None
