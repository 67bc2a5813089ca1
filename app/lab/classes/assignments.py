"""Setting assignments. Each keeps its own copy of the lecturer's network, which later edits do not reach."""

import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

from sqlalchemy import Row

from app.engine.messages import NotFound, Refusal, _
from app.lab.checks.check import Check
from app.lab.classes.offer import offered, terms_of
from app.lab.classes.requests import AssignmentEdit, NewAssignment
from app.lab.classes.roster import Class, Roster
from app.lab.copying import copy_network
from app.lab.data import Shelf
from app.lab.lessons.service import Lessons
from app.lab.network import Network
from app.lab.networks import Networks
from app.lab.threads import Threads
from app.store.class_work import Full, WorkStore
from app.store.workspaces import WorkspaceStore

MAX_ASSIGNMENTS = 100


@dataclass(frozen=True)
class Assignment:
    """As one member of its class sees it."""

    id: str
    of_class: Class
    title: str
    instructions: str
    lesson: str | None
    model: str | None
    terms: dict[str, Any]
    own_seeds: bool
    open: bool
    kept: tuple[str, str]  # the workspace and the id of the network that students start from

    @classmethod
    def of_row(cls, row: Row[Any], of_class: Class) -> Self:
        named = {name: getattr(row, name) for name in cls.__annotations__ if name not in ("of_class", "kept")}
        return cls(of_class=of_class, kept=(row.kept_workspace_id, row.kept_network_id), **named)

    @property
    def locks(self) -> list[str]:
        return list(self.terms["locks"])

    @cached_property
    def goals(self) -> list[Check]:
        return [Check.model_validate(goal) for goal in self.terms["goals"]]


def kept_columns(frozen: Network) -> dict[str, str]:
    return {"kept_workspace_id": frozen.filing.workspace, "kept_network_id": frozen.id}


@dataclass(frozen=True)
class Assignments:
    store: WorkStore
    roster: Roster
    workspaces: WorkspaceStore
    networks: Networks
    lessons: Lessons
    shelf: Shelf
    threads: Threads

    @contextlib.asynccontextmanager
    async def frozen(
        self, workspace: str, network_id: str, change: Callable[[Network], Network] | None = None
    ) -> AsyncIterator[Network]:
        """A copy that nobody can change. It is kept only if the block ends well."""
        kept = await self.threads.answer(self.workspaces.create)
        try:
            yield await copy_network(self.networks, self.shelf, workspace, network_id, kept, change=change)
        except Exception:
            await self.threads.answer(partial(self.store.discard, kept))
            raise

    async def _add(self, class_id: str, request: NewAssignment, values: dict[str, Any]) -> str:
        values |= request.model_dump(include={"title", "instructions", "lesson", "own_seeds"}) | {"open": True}
        try:
            return await self.threads.answer(partial(self.store.add_assignment, class_id, values, MAX_ASSIGNMENTS))
        except Full:
            raise Refusal(_("A class may have %(most)s assignments."), most=MAX_ASSIGNMENTS) from None

    async def create(self, workspace: str, class_id: str, request: NewAssignment) -> Assignment:
        await self.roster.taught(workspace, class_id)
        if request.network is None:
            await self.lessons.named(request.lesson or "")
            made = await self._add(class_id, request, {"terms": {"locks": [], "goals": []}})
            return await self.get(workspace, made)
        async with self.frozen(workspace, request.network, partial(offered, request, self.shelf)) as fresh:
            terms = await self.threads.answer(partial(terms_of, request, fresh))
            made = await self._add(
                class_id, request, kept_columns(fresh) | {"model": fresh.recipe.model, "terms": terms}
            )
        return await self.get(workspace, made)

    async def get(self, workspace: str | None, assignment_id: str) -> Assignment:
        if row := await self.threads.answer(partial(self.store.assignment, assignment_id)):
            with contextlib.suppress(NotFound):
                return Assignment.of_row(row, await self.roster.get(workspace, row.class_id))
        raise NotFound(_("None of your classes has an assignment %(id)s."), id=assignment_id[:40])

    async def taught(self, workspace: str | None, assignment_id: str) -> Assignment:
        found = await self.get(workspace, assignment_id)
        found.of_class.must_be_taught()
        return found

    async def of_class(self, of_class: Class) -> list[Assignment]:
        """Oldest first."""
        rows = await self.threads.answer(partial(self.store.assignments, of_class.id))
        return [Assignment.of_row(row, of_class) for row in rows]

    async def change(self, workspace: str, assignment_id: str, edit: AssignmentEdit) -> Assignment:
        await self.taught(workspace, assignment_id)
        if values := edit.model_dump(exclude_none=True):
            await self.threads.answer(partial(self.store.change_assignment, assignment_id, values))
        return await self.get(workspace, assignment_id)

    async def delete(self, workspace: str, assignment_id: str) -> None:
        """With its hand-ins. Students keep their networks, which lose their locks."""
        await self.taught(workspace, assignment_id)
        await self.threads.answer(partial(self.store.delete_assignment, assignment_id))
