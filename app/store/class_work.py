"""Assignments, students' work on them, and hand-ins. Each frozen copy is alone in a workspace that no token opens."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, Row, delete, exists, false, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.store.class_tables import assignments, classes, hand_ins, seats, work_networks, works
from app.store.database import new_id
from app.store.lessons import lesson_networks
from app.store.tables import networks
from app.store.workspaces import drop_kept

_ASSIGNMENTS = select(assignments).order_by(assignments.c.created_at)
_ABOUT_WORK = works.c.assignment_id, works.c.seat_id, seats.c.class_id, seats.c.name, seats.c.workspace_id
_WORKS = select(works.c.id, *_ABOUT_WORK, assignments.c.lesson).select_from(
    works.join(seats).join(assignments, assignments.c.id == works.c.assignment_id)
)
_HAND_INS = select(hand_ins, *_ABOUT_WORK).select_from(hand_ins.join(works).join(seats))
_LATER = hand_ins.alias()
_IS_LAST = ~exists().where(_LATER.c.work_id == hand_ins.c.work_id, _LATER.c.number > hand_ins.c.number)


class Full(Exception):
    """A limit has been reached."""


@contextlib.contextmanager
def dropping_copies(
    connection: Connection, handed_in: ColumnElement[bool], assigned: ColumnElement[bool] | None = None
) -> Iterator[None]:
    """Around the deletion of hand-ins and assignments: afterwards, their frozen copies go too."""
    of_hand_ins = select(hand_ins.c.kept_workspace_id).select_from(hand_ins.join(works).join(assignments))
    kept = [
        *connection.scalars(of_hand_ins.where(handed_in)),
        *connection.scalars(select(assignments.c.kept_workspace_id).where(false() if assigned is None else assigned)),
    ]
    yield
    for workspace in filter(None, kept):
        drop_kept(connection, workspace)


class WorkStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _all(self, query: Any) -> Sequence[Row[Any]]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def discard(self, kept: str) -> None:
        with self._engine.begin() as connection:
            drop_kept(connection, kept)

    def add_assignment(self, class_id: str, values: dict[str, Any], most: int) -> str:
        row = {"id": new_id(), "class_id": class_id, "created_at": time.time()}
        with self._engine.begin() as connection:
            connection.execute(select(classes.c.id).where(classes.c.id == class_id).with_for_update())
            connection.execute(insert(assignments), row | values)
            if (connection.scalar(select(func.count()).where(assignments.c.class_id == class_id)) or 0) > most:
                raise Full
        return str(row["id"])

    def assignment(self, assignment_id: str) -> Row[Any] | None:
        return next(iter(self._all(_ASSIGNMENTS.where(assignments.c.id == assignment_id))), None)

    def assignments(self, class_id: str) -> Sequence[Row[Any]]:
        return self._all(_ASSIGNMENTS.where(assignments.c.class_id == class_id))

    def change_assignment(self, assignment_id: str, values: dict[str, Any]) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(assignments).where(assignments.c.id == assignment_id).values(values))

    def delete_assignment(self, assignment_id: str) -> None:
        this = assignments.c.id == assignment_id
        with self._engine.begin() as connection, dropping_copies(connection, this, this):
            connection.execute(delete(assignments).where(this))

    def begin(self, assignment_id: str, seat_id: str) -> None:
        row = {"id": new_id(), "assignment_id": assignment_id, "seat_id": seat_id, "started_at": time.time()}
        with contextlib.suppress(IntegrityError), self._engine.begin() as connection:  # begun already
            connection.execute(insert(works), row)

    def works(self, **wanted: str) -> Sequence[Row[Any]]:
        """By any of their columns."""
        return self._all(_WORKS.where(*(_WORKS.selected_columns[name] == it for name, it in wanted.items())))

    def newest_networks(self, assignment_id: str, lesson: str | None, seat_id: str | None) -> dict[str, Row[Any]]:
        """By work, the network that was changed last."""
        link, linked = work_networks, work_networks.c.work_id == works.c.id
        if lesson:
            link = lesson_networks
            linked = (link.c.workspace_id == seats.c.workspace_id) & (link.c.lesson == lesson)
        held = (networks.c.id == link.c.network_id) & (networks.c.workspace_id == seats.c.workspace_id)
        query = select(works.c.id.label("work_id"), *networks.c["id", "version", "lease_until"])
        query = query.select_from(works.join(seats).join(link, linked).join(networks, held))
        query = query.where(works.c.assignment_id == assignment_id).order_by(networks.c.updated_at)
        return {row.work_id: row for row in self._all(query.where(seats.c.id == seat_id) if seat_id else query)}

    def lesson_of(self, network_id: str) -> str | None:
        found = self._all(select(lesson_networks.c.lesson).filter_by(network_id=network_id))
        return found[0].lesson if found else None

    def add_hand_in(self, work_id: str, values: dict[str, Any], most: int) -> str:
        """Hand-ins are only ever added."""
        row = values | {"id": new_id(), "work_id": work_id}
        with self._engine.begin() as connection:
            # A write that changes nothing, so that two hand-ins at once take turns.
            connection.execute(update(works).where(works.c.id == work_id).values(started_at=works.c.started_at))
            before = connection.scalar(select(func.count()).where(hand_ins.c.work_id == work_id)) or 0
            if before >= most:
                raise Full
            connection.execute(insert(hand_ins), row | {"number": before + 1, "created_at": time.time()})
        return str(row["id"])

    def hand_ins(self, only_last: bool = False, /, **wanted: str) -> Sequence[Row[Any]]:
        """By any of their columns, oldest first."""
        query = _HAND_INS.where(*(_HAND_INS.selected_columns[name] == it for name, it in wanted.items()))
        return self._all((query.where(_IS_LAST) if only_last else query).order_by(hand_ins.c.created_at))
