"""Students' work on an assignment. Only the networks that were started from it, and their forks, are part of it."""

import contextlib
import time
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlalchemy import Row

from app.engine.messages import Conflict, NotFound, Refusal, _
from app.lab import editing
from app.lab.checks.check import Finding
from app.lab.classes.assignments import Assignment, Assignments, kept_columns
from app.lab.classes.results import HandIn, goals_in, result_of, tasks_in
from app.lab.classes.roster import Student
from app.lab.copying import copy_network
from app.lab.network import Network
from app.lab.recipe import SEEDS
from app.lab.requests import Edit
from app.lab.terms import Terms
from app.store.class_work import Full

MAX_HAND_INS = 20
_SEED_STRIDE = 7919  # shares no factor with SEEDS, so no two seats get one seed


@dataclass(frozen=True)
class Place:
    """Where one student stands in an assignment."""

    seat_id: str
    name: str
    work_id: str | None = None  # None until they start
    workspace: str = ""
    network_id: str | None = None  # the one that they changed last
    version: int = 0
    is_training: bool = False
    tasks: list[Finding] | None = None  # of a lesson
    hand_in: HandIn | None = None  # the last


def seed_of(assignment: Assignment) -> int:
    return (int(assignment.id, 16) + _SEED_STRIDE * (assignment.of_class.seat_number or 0)) % SEEDS


def _seat_in(assignment: Assignment) -> str:
    if assignment.of_class.seat_id is None:
        raise Conflict(_("You teach this class. To see it as a student, use a private window."))
    return assignment.of_class.seat_id


class Work:
    def __init__(self, assignments: Assignments) -> None:
        self._assignments, self._store, self._shelf = assignments, assignments.store, assignments.shelf
        self._networks, self._lessons, self._answer = (
            assignments.networks,
            assignments.lessons,
            assignments.threads.answer,
        )

    async def _tasks(self, assignment: Assignment, workspaces: list[str]) -> dict[str, list[Finding]]:
        """By workspace. Empty for a network, or for a lesson whose file has gone."""
        with contextlib.suppress(NotFound):
            if assignment.lesson:
                lesson = await self._lessons.named(assignment.lesson)
                found = await self._lessons.progress_of_many(workspaces, lesson.id)
                return {workspace: tasks_in(lesson, progress) for workspace, progress in found.items()}
        return {}

    async def _started(self, assignment: Assignment, seat_id: str | None) -> dict[str, Place]:
        """By seat: one student's place, or everybody's."""
        wanted = {"assignment_id": assignment.id} | ({"seat_id": seat_id} if seat_id else {})

        def read() -> dict[str, Place]:
            newest = self._store.newest_networks(assignment.id, assignment.lesson, seat_id)
            last = {row.seat_id: HandIn.of_row(row, assignment) for row in self._store.hand_ins(True, **wanted)}

            def place(row: Row[Any]) -> Place:
                begun = Place(row.seat_id, row.name, row.id, row.workspace_id, hand_in=last.get(row.seat_id))
                if (it := newest.get(row.id)) is None:
                    return begun
                return replace(begun, network_id=it.id, version=it.version, is_training=it.lease_until > time.time())

            return {row.seat_id: place(row) for row in self._store.works(**wanted)}

        places = await self._answer(read)
        tasks = await self._tasks(assignment, [place.workspace for place in places.values()])
        return {seat: replace(place, tasks=tasks.get(place.workspace)) for seat, place in places.items()}

    async def everybody(self, assignment: Assignment, students: list[Student] | None = None) -> list[Place]:
        """For the lecturer, by name."""
        assignment.of_class.must_be_taught()
        students = students or await self._assignments.roster.students(assignment.of_class)
        started = await self._started(assignment, None)
        return [started.get(student.id) or Place(student.id, student.name) for student in students]

    async def own(self, assignment: Assignment) -> Place:
        seat_id = _seat_in(assignment)
        started = await self._started(assignment, seat_id)
        return started.get(seat_id) or Place(seat_id, assignment.of_class.seat_name or "")

    async def of_student(self, workspace: str | None, work_id: str) -> tuple[Assignment, Place]:
        """For the lecturer."""
        for row in await self._answer(partial(self._store.works, id=work_id)):
            with contextlib.suppress(NotFound, KeyError):
                assignment = await self._assignments.taught(workspace, row.assignment_id)
                return assignment, (await self._started(assignment, row.seat_id))[row.seat_id]
        raise NotFound(_("No student of yours has work %(id)s."), id=work_id[:40])

    async def in_lesson(self, workspace: str | None, lesson_id: str) -> list[Assignment]:
        """The assignments through which a lecturer sees this workspace's lesson."""
        rows = await self._answer(partial(self._store.works, workspace_id=workspace or "", lesson=lesson_id))
        return [await self._assignments.get(workspace, row.assignment_id) for row in rows]

    async def seen_through(self, network: Network) -> list[Assignment]:
        """The assignments through which a lecturer sees this network: its own, or those of its lesson."""
        workspace, terms = network.filing.workspace, network.filing.terms
        if terms:
            return [await self._assignments.get(workspace, terms.assignment_id)]
        lesson = await self._answer(partial(self._store.lesson_of, network.id))
        return await self.in_lesson(workspace, lesson) if lesson else []

    async def now(self, place: Place) -> tuple[Network | None, list[Finding]]:
        """Its network, for reading only, and how it stands with the goals."""

        def measure(network: Network) -> tuple[Network, list[Finding]]:
            terms = network.filing.terms
            return network, goals_in(network, terms) if terms else place.tasks or []

        with contextlib.suppress(NotFound):  # it has just been deleted
            if place.network_id:
                return await self._networks.read(place.workspace, place.network_id, measure)
        return None, place.tasks or []

    async def start(self, workspace: str, assignment: Assignment, again: bool = False) -> Place:
        """From here on the lecturer sees this work. Makes a network if there is none, or if `again`."""
        await self._answer(partial(self._store.begin, assignment.id, _seat_in(assignment)))
        place = await self.own(assignment)
        if assignment.lesson or place.work_id is None or (place.network_id and not again):
            return place
        terms = Terms(place.work_id, assignment.id, **assignment.terms)

        def for_the_student(network: Network) -> Network:
            if assignment.own_seeds:
                reseeding = Edit(seed=seed_of(assignment), lesions=network.run.lesions)
                network = editing.edited(network, reseeding, self._shelf)
            network.filing = replace(network.filing, terms=terms)
            return network

        await copy_network(self._networks, self._shelf, *assignment.kept, workspace, assignment.title, for_the_student)
        return await self.own(assignment)

    async def _must_belong(self, place: Place, network_id: str) -> None:
        terms = (await self._networks.get(place.workspace, network_id)).filing.terms
        if terms is None or terms.work_id != place.work_id:
            raise Refusal(_("Only a network that was started from this assignment can be handed in for it."))

    async def _keep(self, assignment: Assignment, place: Place, frozen: Network | None) -> str:
        def judge_and_add() -> str:
            terms = Terms(place.work_id or "", assignment.id, **assignment.terms)
            findings = goals_in(frozen, terms) if frozen and not assignment.lesson else place.tasks or []
            result = result_of(findings, frozen, terms.first_weights)
            values = {"result": result} | (kept_columns(frozen) if frozen else {})
            return self._store.add_hand_in(terms.work_id, values, MAX_HAND_INS)

        try:
            return await self._answer(judge_and_add)
        except Full:
            raise Conflict(_("An assignment can be handed in %(most)s times."), most=MAX_HAND_INS) from None

    async def hand_in(self, workspace: str, assignment: Assignment, network_id: str | None = None) -> HandIn:
        """Freezes the named network, or else the one changed last, and judges that copy."""
        place = await self.own(assignment)
        if not assignment.open:
            raise Conflict(_("This assignment takes no more hand-ins."))
        if place.work_id is None or not (assignment.lesson or place.network_id):
            raise Conflict(_("Start the assignment first."))
        if assignment.lesson:
            await self._lessons.named(assignment.lesson)  # or it would pass with no tasks
        if network_id:
            await self._must_belong(place, network_id)
        chosen = network_id or place.network_id
        async with self._assignments.frozen(workspace, chosen) if chosen else contextlib.nullcontext() as frozen:
            made = await self._keep(assignment, place, frozen)
        return (await self.handed_in(workspace, made))[1]

    async def hand_ins(self, assignment: Assignment) -> list[HandIn]:
        """Everybody's for the lecturer, and their own for a student. Oldest first."""
        own = {} if assignment.of_class.teaches else {"seat_id": _seat_in(assignment)}
        read = partial(self._store.hand_ins, assignment_id=assignment.id, **own)
        return await self._answer(lambda: [HandIn.of_row(row, assignment) for row in read()])

    async def handed_in(self, workspace: str | None, hand_in_id: str) -> tuple[Assignment, HandIn]:
        for row in await self._answer(partial(self._store.hand_ins, id=hand_in_id)):
            with contextlib.suppress(NotFound):
                assignment = await self._assignments.get(workspace, row.assignment_id)
                if assignment.of_class.teaches or assignment.of_class.seat_id == row.seat_id:
                    return assignment, HandIn.of_row(row, assignment)
        raise NotFound(_("You have no hand-in %(id)s."), id=hand_in_id[:40])
