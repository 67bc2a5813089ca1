"""What each workspace has done in the lessons."""

import contextlib
import time
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Engine,
    ForeignKey,
    Row,
    String,
    Table,
    insert,
    select,
    update,
)
from sqlalchemy.exc import IntegrityError

from app.store.tables import metadata


def _keys(last: str) -> list[Column[str]]:
    workspace = Column("workspace_id", String(32), ForeignKey("workspaces.id", ondelete="CASCADE"), primary_key=True)
    return [workspace, *(Column(name, String(40), primary_key=True) for name in ("lesson", last))]


lesson_tasks = Table(
    "lesson_tasks",
    metadata,
    *_keys("task"),
    Column("attempts", BigInteger, nullable=False),  # up to the one that passed
    Column("done_at", Double),
    Column("answer", Double),
)

lesson_networks = Table(
    "lesson_networks",
    metadata,
    *_keys("part"),
    Column("network_id", String(32), ForeignKey("networks.id", ondelete="CASCADE"), nullable=False, index=True),
)


class LessonStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _add(self, table: Table, row: dict[str, Any]) -> bool:
        """False if there is one with that key."""
        with contextlib.suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(insert(table), row)
            return True
        return False

    def note_attempt(self, workspace: str, lesson: str, task: str, passed: bool, answer: float | None) -> None:
        """A task that is done stays as it was done."""
        key = {"workspace_id": workspace, "lesson": lesson, "task": task}
        outcome = {"done_at": time.time() if passed else None, "answer": answer}
        if not self._add(lesson_tasks, key | outcome | {"attempts": 1}):
            open_task = update(lesson_tasks).filter_by(**key, done_at=None)
            with self._engine.begin() as connection:
                connection.execute(open_task.values(attempts=lesson_tasks.c.attempts + 1, **outcome))

    def attach(self, workspace: str, lesson: str, part: str, network_id: str) -> bool:
        """False if the part has a network already."""
        row = {"workspace_id": workspace, "lesson": lesson, "part": part, "network_id": network_id}
        return self._add(lesson_networks, row)

    def read(self, workspaces: Collection[str], lesson: str | None) -> list[Sequence[Row[Any]]]:
        """The rows of tasks, and those of networks."""
        only = {"lesson": lesson} if lesson else {}
        with self._engine.connect() as connection:
            return [
                connection.execute(select(table).filter_by(**only).where(table.c.workspace_id.in_(workspaces))).all()
                for table in (lesson_tasks, lesson_networks)
            ]
