"""Taking a student's class work to another workspace. None of it stays for whoever uses the old computer next."""

from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from app.store.class_tables import assignments, seats, work_networks, works
from app.store.database import new_id
from app.store.datasets import drop_if_unused
from app.store.lessons import lesson_networks, lesson_tasks
from app.store.shares import shares
from app.store.tables import datasets, networks

_STARTED_LESSONS = (
    select(assignments.c.lesson)
    .select_from(assignments.join(works).join(seats, seats.c.id == works.c.seat_id))
    .where(assignments.c.lesson.is_not(None))
)


def _copy_tasks(connection: Connection, lesson: str, old: str, new: str) -> None:
    """A task that is done in the new workspace stays done."""
    for row in connection.execute(select(lesson_tasks).filter_by(workspace_id=old, lesson=lesson)).all():
        key = {"workspace_id": new, "lesson": lesson, "task": row.task}
        if connection.scalar(select(lesson_tasks.c.done_at).filter_by(**key)) is None:
            connection.execute(delete(lesson_tasks).filter_by(**key))
            connection.execute(insert(lesson_tasks), row._asdict() | key)


def _give_up_lesson(connection: Connection, lesson: str, old: str, new: str) -> list[str]:
    """Gives the ids of its networks, which are now the lesson's in the new workspace."""
    connection.execute(delete(lesson_tasks).filter_by(workspace_id=old, lesson=lesson))
    links = connection.execute(select(lesson_networks).filter_by(workspace_id=old, lesson=lesson)).all()
    for link in links:
        connection.execute(delete(lesson_networks).filter_by(workspace_id=new, lesson=lesson, part=link.part))
        connection.execute(update(lesson_networks).filter_by(network_id=link.network_id).values(workspace_id=new))
    return [link.network_id for link in links]


def _move_network(connection: Connection, network_id: str, new: str, copies: dict[str, str]) -> None:
    """Its data set is copied, since networks and experiments that stay behind may use it too."""
    this = networks.c.id == network_id
    row = connection.execute(select(*networks.c["dataset_id", "summary", "document"]).where(this).with_for_update())
    values: dict[str, Any] = {"workspace_id": new, "version": networks.c.version + 1, "lease_until": 0}
    for dataset_id, summary, document in row.all():
        if dataset_id:
            if dataset_id not in copies:
                copies[dataset_id] = new_id()
                whole = connection.execute(select(datasets).filter_by(id=dataset_id)).one()._asdict()
                connection.execute(
                    insert(datasets), whole | {"id": copies[dataset_id], "workspace_id": new, "inline": True}
                )
            document["recipe"]["dataset"]["name"] = summary["dataset"] = copies[dataset_id]
            values |= {"dataset_id": copies[dataset_id], "summary": summary, "document": document}
    connection.execute(update(networks).where(this).values(values))


def move_work(connection: Connection, seat: Row[Any], new: str) -> list[str]:
    """`seat` is its row from before it moved. Gives the ids of the networks that went with it."""
    old = seat.workspace_id
    moving = list(connection.scalars(select(work_networks.c.network_id).join(works).where(works.c.seat_id == seat.id)))
    for_another_class = set(connection.scalars(_STARTED_LESSONS.where(seats.c.workspace_id == old)))
    for lesson in set(connection.scalars(_STARTED_LESSONS.where(seats.c.id == seat.id))):
        _copy_tasks(connection, lesson, old, new)
        if lesson not in for_another_class:
            moving += _give_up_lesson(connection, lesson, old, new)
    copies: dict[str, str] = {}
    for network_id in moving:
        _move_network(connection, network_id, new, copies)
    for dataset_id in copies:
        drop_if_unused(connection, dataset_id)
    connection.execute(update(shares).where(shares.c.source_id.in_(moving)).values(workspace_id=new))
    return moving
