"""Stored experiments. A trial's row is written once, when it ends, by the server that holds the experiment's lease."""

import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ColumnElement,
    Double,
    Engine,
    ForeignKey,
    Index,
    LargeBinary,
    Row,
    Select,
    String,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    update,
)

from app.store.database import new_id
from app.store.datasets import NewDataset, add_dataset, drop_if_unused
from app.store.packing import Record
from app.store.tables import metadata

LEASE_SECONDS = 5.0

experiments = Table(
    "experiments",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("workspace_id", String(32), ForeignKey("workspaces.id", ondelete="CASCADE"), nullable=False),
    Column("dataset_id", String(32), ForeignKey("datasets.id"), index=True),
    Column("name", Text, nullable=False),
    Column("status", String(16), nullable=False, index=True),
    Column("failure", String(16)),
    Column("created_at", Double, nullable=False),
    Column("lease_holder", String(32), nullable=False),
    Column("lease_until", Double, nullable=False),
    Column("done", BigInteger, nullable=False),  # trials that have a row
    Column("under_way", Double, nullable=False),  # how many trials' worth the unfinished ones have come
    Column("seconds", Double, nullable=False),  # of processor time so far
    Column("success", JSON, nullable=False),
    Column("summary", JSON, nullable=False),  # what a list shows
    Index("ix_experiments_workspace_id_created_at", "workspace_id", "created_at"),
)

# Apart from its experiment's row, which is rewritten at every renewal of the lease.
plans = Table(
    "experiment_plans",
    metadata,
    Column("experiment_id", String(32), ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True),
    Column("document", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

trials = Table(
    "trials",
    metadata,
    Column("experiment_id", String(32), ForeignKey("experiments.id", ondelete="CASCADE"), primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("summary", JSON, nullable=False),
    Column("curve", LargeBinary, nullable=False),
    Column("document", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

_RUNNING = experiments.c.status == "running"


def _owned(workspace: str, experiment_id: str) -> ColumnElement[bool]:
    return (experiments.c.id == experiment_id) & (experiments.c.workspace_id == workspace)


def _held(experiment_id: str, holder: str) -> ColumnElement[bool]:
    return (experiments.c.id == experiment_id) & (experiments.c.lease_holder == holder) & _RUNNING


def _lease(holder: str | None = None) -> dict[str, Any]:
    return {"lease_holder": holder or new_id(), "lease_until": time.time() + LEASE_SECONDS}


class ExperimentStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _all(self, query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def _update(self, where: ColumnElement[bool], values: Mapping[str, Any]) -> bool:
        with self._engine.begin() as connection:
            return bool(connection.execute(update(experiments).where(where).values(values)).rowcount)

    def add(self, row: Mapping[str, Any], plan: Record, dataset: NewDataset | None) -> Row[Any]:
        """Its lease is the caller's."""
        fresh = {"status": "running", "created_at": time.time(), "done": 0, "under_way": 0, "seconds": 0}
        with self._engine.begin() as connection:
            if dataset:
                add_dataset(connection, row["workspace_id"], row["dataset_id"], dataset, inline=True)
            added = connection.execute(insert(experiments).returning(experiments), {**row, **fresh, **_lease()}).one()
            connection.execute(insert(plans), {"experiment_id": row["id"], **plan.columns()})
        return added

    def read(self, workspace: str, experiment_id: str) -> Row[Any] | None:
        return next(iter(self._all(select(experiments).where(_owned(workspace, experiment_id)))), None)

    def plan(self, experiment_id: str) -> Record | None:
        rows = self._all(select(plans).where(plans.c.experiment_id == experiment_id))
        return Record.of_row(rows[0]) if rows else None

    def newest(self, workspace: str, offset: int, limit: int) -> Sequence[Row[Any]]:
        query = select(experiments).where(experiments.c.workspace_id == workspace)
        return self._all(query.order_by(experiments.c.created_at.desc()).offset(offset).limit(limit))

    def count_running(self, workspace: str) -> int:
        return int(self._all(select(func.count()).where(experiments.c.workspace_id == workspace, _RUNNING))[0][0])

    def trials(self, experiment_id: str, *columns: str, numbers: Collection[int] | None = None) -> Sequence[Row[Any]]:
        query = select(*trials.c["number", *columns]).where(trials.c.experiment_id == experiment_id)
        chosen = query if numbers is None else query.where(trials.c.number.in_(numbers))
        return self._all(chosen.order_by(trials.c.number))

    def edit(self, workspace: str, experiment_id: str, values: Mapping[str, Any]) -> None:
        self._update(_owned(workspace, experiment_id), values)

    def cancel(self, workspace: str, experiment_id: str) -> bool:
        return self._update(_owned(workspace, experiment_id) & _RUNNING, {"status": "cancelled", "under_way": 0})

    def delete(self, workspace: str, experiment_id: str) -> bool:
        statement = delete(experiments).where(_owned(workspace, experiment_id)).returning(experiments.c.dataset_id)
        with self._engine.begin() as connection:
            row = connection.execute(statement).first()
            if row and row.dataset_id:
                drop_if_unused(connection, row.dataset_id)
        return row is not None

    def abandoned(self) -> Sequence[Row[Any]]:
        """Those that should be running, but whose lease has run out."""
        query = select(*experiments.c["id", "summary"]).where(_RUNNING, experiments.c.lease_until < time.time())
        return self._all(query.order_by(experiments.c.created_at))

    def claim(self, experiment_id: str) -> Row[Any] | None:
        free = (experiments.c.id == experiment_id) & _RUNNING & (experiments.c.lease_until < time.time())
        with self._engine.begin() as connection:
            return connection.execute(update(experiments).where(free).values(_lease()).returning(experiments)).first()

    def report(self, experiment_id: str, holder: str, ended: Sequence[dict[str, Any]], **values: Any) -> bool:
        """Add trials and renew the lease. False, and nothing is written, if the lease is no longer the holder's."""
        values = _lease(holder) | {"done": experiments.c.done + len(ended)} | values
        with self._engine.begin() as connection:
            held = connection.execute(update(experiments).where(_held(experiment_id, holder)).values(values)).rowcount
            if held and ended:
                connection.execute(insert(trials), [row | {"experiment_id": experiment_id} for row in ended])
        return bool(held)
