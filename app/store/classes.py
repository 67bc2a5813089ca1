"""Classes, and the seats that students hold in them."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Engine, Row, delete, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from app.store.class_tables import assignments, classes, seats, work_networks, works
from app.store.class_work import Full, dropping_copies
from app.store.database import new_id
from app.store.moving import move_work
from app.store.tables import datasets, networks

_STUDENTS = select(func.count()).where(seats.c.class_id == classes.c.id).correlate(classes).scalar_subquery()
_OWN_SEAT = seats.alias()


class Taken(Exception):
    """The class already has that name, or that workspace."""


def _as_seen_by(workspace: str) -> Any:
    """The classes that a workspace teaches or sits in, with its seat."""
    seat = _OWN_SEAT.c
    own = (seat.class_id == classes.c.id) & (seat.workspace_id == workspace)
    about_seat = seat.id.label("seat_id"), seat.name.label("seat_name"), seat.number.label("seat_number")
    query = select(classes, _STUDENTS.label("students"), *about_seat).outerjoin(_OWN_SEAT, own)
    return query.where(or_(classes.c.workspace_id == workspace, seat.id.is_not(None)))


def _seat(class_id: str, seat_id: str) -> ColumnElement[bool]:
    return (seats.c.class_id == class_id) & (seats.c.id == seat_id)


class ClassStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, workspace: str, values: dict[str, Any], most: int) -> str:
        row = {"id": new_id(), "workspace_id": workspace, "joining": True, "joined": 0, "created_at": time.time()}
        with self._engine.begin() as connection:
            connection.execute(insert(classes), row | values)
            if (connection.scalar(select(func.count()).where(classes.c.workspace_id == workspace)) or 0) > most:
                raise Full
        return str(row["id"])

    def read(self, workspace: str, class_id: str) -> Row[Any] | None:
        with self._engine.connect() as connection:
            return connection.execute(_as_seen_by(workspace).where(classes.c.id == class_id)).first()

    def newest(self, workspace: str, offset: int, limit: int) -> Sequence[Row[Any]]:
        query = _as_seen_by(workspace).order_by(classes.c.created_at.desc()).offset(offset).limit(limit)
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def opened_by(self, code: str) -> Row[Any] | None:
        query = select(classes).where(or_(classes.c.code == code, classes.c.long_code == code))
        with self._engine.connect() as connection:
            return connection.execute(query).first()

    def change(self, class_id: str, values: dict[str, Any]) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(classes).where(classes.c.id == class_id).values(values))

    def delete(self, class_id: str) -> None:
        its = assignments.c.class_id == class_id
        with self._engine.begin() as connection, dropping_copies(connection, its, its):
            connection.execute(delete(classes).where(classes.c.id == class_id))

    def add_seat(self, class_id: str, workspace: str, name: str, name_key: str, most: int) -> bool:
        """False if joining has closed."""
        # Counting first locks the class's row, so that students who join at once take turns.
        count = update(classes).where(classes.c.id == class_id, classes.c.joining).values(joined=classes.c.joined + 1)
        row = {"id": new_id(), "class_id": class_id, "workspace_id": workspace, "name": name, "name_key": name_key}
        try:
            with self._engine.begin() as connection:
                number = connection.scalar(count.returning(classes.c.joined))
                if number is None:
                    return False
                if (connection.scalar(select(func.count()).where(seats.c.class_id == class_id)) or 0) >= most:
                    raise Full
                connection.execute(insert(seats), row | {"number": number, "joined_at": time.time()})
        except IntegrityError:
            raise Taken from None
        return True

    def seats(self, class_id: str) -> Sequence[Row[Any]]:
        with self._engine.connect() as connection:
            return connection.execute(select(seats).where(seats.c.class_id == class_id)).all()

    def remove_seat(self, class_id: str, seat_id: str) -> bool:
        its = (assignments.c.class_id == class_id) & (works.c.seat_id == seat_id)
        with self._engine.begin() as connection, dropping_copies(connection, its):
            return bool(connection.execute(delete(seats).where(_seat(class_id, seat_id))).rowcount)

    def expect_return(self, class_id: str, seat_id: str, code_hash: str, until: float) -> bool:
        statement = update(seats).where(_seat(class_id, seat_id)).values(return_hash=code_hash, return_until=until)
        with self._engine.begin() as connection:
            return bool(connection.execute(statement).rowcount)

    def returning(self, code_hash: str) -> Row[Any] | None:
        query = select(seats).where(seats.c.return_hash == code_hash, seats.c.return_until > time.time())
        with self._engine.connect() as connection:
            return connection.execute(query).first()

    def move_seat(self, seat: Row[Any], workspace: str) -> list[str] | None:
        """Uses up its code, and takes the seat's networks along. Gives their ids, or None if the code is spent."""
        spent = {"workspace_id": workspace, "return_hash": None, "return_until": None, "returned_at": time.time()}
        move = update(seats).where(seats.c.id == seat.id, seats.c.return_hash == seat.return_hash).values(spent)
        with self._engine.begin() as connection:
            return move_work(connection, seat, workspace) if connection.execute(move).rowcount else None

    def holdings(self, workspace: str) -> tuple[int, ...]:
        """How many networks that are not class work, and how many listed data sets, a workspace has."""
        private = networks.c.id.not_in(select(work_networks.c.network_id))
        counted = (
            (networks.c.workspace_id == workspace) & private,
            (datasets.c.workspace_id == workspace) & ~datasets.c.inline,
        )
        with self._engine.connect() as connection:
            return tuple(connection.scalar(select(func.count()).where(it)) or 0 for it in counted)
