"""Making a class, and getting into one. A class that is not yours to see does not exist."""

import time
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from sqlalchemy import Row

from app.engine.messages import Conflict, NotFound, Refusal, _
from app.lab.classes.codes import CODE_LENGTH, LONG_LENGTH, RETURN_LENGTH, Gate, draw_code, grouped, read_code
from app.lab.classes.names import display_name, in_order, name_key
from app.lab.networks import Networks
from app.lab.threads import Threads
from app.store.class_work import Full
from app.store.classes import ClassStore, Taken
from app.store.workspaces import token_hash

MAX_CLASSES, MAX_STUDENTS = 50, 200
RETURN_SECONDS = 15 * 60


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    joined_at: float
    returned_at: float | None  # when a return code was last used for this seat


@dataclass(frozen=True)
class Class:
    """As one of its members sees it."""

    id: str
    name: str
    teaches: bool
    joining: bool
    students: int
    code: str | None  # the codes are the lecturer's to give out
    long_code: str | None
    seat_id: str | None
    seat_name: str | None
    seat_number: int | None

    @classmethod
    def of_row(cls, row: Row[Any], workspace: str) -> Self:
        teaches = row.workspace_id == workspace
        code, long_code = (grouped(it) if teaches else None for it in (row.code, row.long_code))
        seat = row.seat_id, row.seat_name, row.seat_number
        return cls(row.id, row.name, teaches, row.joining, row.students, code, long_code, *seat)

    def must_be_taught(self) -> None:
        if not self.teaches:
            raise NotFound(_("You teach no class %(id)s."), id=self.id)


@dataclass(frozen=True)
class Holdings:
    """What a workspace gives access to, and so what signing out puts out of reach."""

    classes: list[Class]
    networks: int = 0
    datasets: int = 0

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(it.seat_name for it in self.classes if it.seat_name))

    def __bool__(self) -> bool:
        return bool(self.classes or self.networks or self.datasets)


def no_student(seat_id: str) -> NotFound:
    return NotFound(_("This class has no student %(id)s."), id=seat_id[:40])


def _new_codes() -> dict[str, str]:
    long_code = draw_code(LONG_LENGTH)
    return {"code": long_code[:CODE_LENGTH], "long_code": long_code}


class Roster:
    def __init__(self, store: ClassStore, gate: Gate, networks: Networks, threads: Threads) -> None:
        self._store, self._gate, self._networks, self._answer = store, gate, networks, threads.answer

    async def create(self, workspace: str, name: str, address: str) -> Class:
        try:
            class_id = await self._answer(
                partial(self._store.add, workspace, _new_codes() | {"name": name}, MAX_CLASSES)
            )
        except Full:
            raise Refusal(_("You may teach %(most)s classes. Delete an old one first."), most=MAX_CLASSES) from None
        await self._answer(partial(self._gate.meets_at, class_id, address))
        return await self.get(workspace, class_id)

    async def get(self, workspace: str | None, class_id: str) -> Class:
        row = await self._answer(partial(self._store.read, workspace, class_id)) if workspace else None
        if row is None or workspace is None:
            raise NotFound(_("You are in no class %(id)s."), id=class_id[:40])
        return Class.of_row(row, workspace)

    async def taught(self, workspace: str | None, class_id: str) -> Class:
        found = await self.get(workspace, class_id)
        found.must_be_taught()
        return found

    async def newest(self, workspace: str, offset: int = 0, limit: int = 1000) -> list[Class]:
        rows = await self._answer(partial(self._store.newest, workspace, offset, limit))
        return [Class.of_row(row, workspace) for row in rows]

    async def holdings(self, workspace: str | None) -> Holdings:
        if workspace is None:
            return Holdings([])
        return Holdings(await self.newest(workspace), *await self._answer(partial(self._store.holdings, workspace)))

    async def change(self, workspace: str, class_id: str, values: dict[str, Any], address: str) -> Class:
        await self.taught(workspace, class_id)
        if values:
            await self._answer(partial(self._store.change, class_id, values))
            await self._answer(partial(self._gate.meets_at, class_id, address))
        return await self.get(workspace, class_id)

    async def change_code(self, workspace: str, class_id: str, address: str) -> Class:
        return await self.change(workspace, class_id, _new_codes(), address)

    async def delete(self, workspace: str, class_id: str) -> None:
        """With its assignments and hand-ins. Students keep their networks, which lose their locks."""
        await self.taught(workspace, class_id)
        await self._answer(partial(self._store.delete, class_id))

    async def students(self, of_class: Class) -> list[Student]:
        of_class.must_be_taught()
        rows = await self._answer(partial(self._store.seats, of_class.id))
        found = [Student(row.id, row.name, row.joined_at, row.returned_at) for row in rows]
        return sorted(found, key=lambda student: in_order(student.name))

    async def remove(self, workspace: str, class_id: str, seat_id: str) -> None:
        await self.taught(workspace, class_id)
        if not await self._answer(partial(self._store.remove_seat, class_id, seat_id)):
            raise no_student(seat_id)

    async def _refuse_members(self, workspace: str, class_id: str) -> None:
        if row := await self._answer(partial(self._store.read, workspace, class_id)):
            if row.seat_id:
                raise Conflict(_("You are already in this class, as %(name)s."), name=row.seat_name)
            raise Conflict(_("You teach this class. To see it as a student, use a private window."))

    async def join(self, workspace: str, typed: str, name: str, address: str) -> Class:
        name, code = display_name(name), read_code(typed)
        row = await self._answer(partial(self._store.opened_by, code))
        await self._answer(partial(self._gate.check, workspace, address, code, row.id if row else None))
        if row is None:
            raise NotFound(_("No class has that code. Check it against the projector."))
        await self._refuse_members(workspace, row.id)
        try:
            seated = await self._answer(
                partial(self._store.add_seat, row.id, workspace, name, name_key(name), MAX_STUDENTS)
            )
        except Full:
            raise Conflict(_("This class is full: it has %(most)s students."), most=MAX_STUDENTS) from None
        except Taken:
            text = _(
                "Someone in this class has a name like “%(name)s”. Add your surname or, if that is you, ask the lecturer for a return code."  # noqa: E501
            )
            raise Conflict(text, name=name) from None
        if not seated:
            raise Conflict(_("This class is closed to new students. Ask the lecturer."))
        await self._answer(partial(self._gate.meets_at, row.id, address))
        return await self.get(workspace, row.id)

    async def return_code(self, workspace: str, class_id: str, seat_id: str) -> tuple[str, float]:
        """A code, and the time until which it works. It replaces any earlier one."""
        await self.taught(workspace, class_id)
        code, until = draw_code(RETURN_LENGTH), time.time() + RETURN_SECONDS
        if not await self._answer(partial(self._store.expect_return, class_id, seat_id, token_hash(code), until)):
            raise no_student(seat_id)
        return grouped(code), until

    async def come_back(self, workspace: str, typed: str, address: str) -> Class:
        """The seat moves here with its work. It opens no workspace, so whoever holds the code gets nothing else."""
        code = read_code(typed)
        seat = await self._answer(partial(self._store.returning, token_hash(code)))
        await self._answer(partial(self._gate.check, workspace, address, code, seat.class_id if seat else None))
        if seat:
            await self._refuse_members(workspace, seat.class_id)
        moved = await self._answer(partial(self._store.move_seat, seat, workspace)) if seat else None
        if seat is None or moved is None:
            raise NotFound(_("That return code is wrong, used or too old. Ask the lecturer for another."))
        await self._networks.let_go(seat.workspace_id, moved)
        return await self.get(workspace, seat.class_id)
