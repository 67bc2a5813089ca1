"""Everything that can be done with lessons."""

import contextlib
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from app.engine.layered.mlp import Mlp
from app.engine.messages import NotFound
from app.lab.checks.quantity import Explored, Subject
from app.lab.explorers.registry import EXPLORERS
from app.lab.lessons.catalogue import Catalogue, Fault
from app.lab.lessons.judging import Verdict, judge
from app.lab.lessons.lesson import Lesson, MeasuredNumber, Part
from app.lab.lessons.progress import Progress, read_progress
from app.lab.network import Network
from app.lab.networks import Networks
from app.lab.threads import Threads
from app.lab.validation import refusing
from app.lab.warmup import Warmup
from app.store.lessons import LessonStore


def explored(name: str, given: Mapping[str, Any]) -> Explored:
    explorer = EXPLORERS[name]
    with refusing("knobs", known=list(explorer.knobs.model_fields)):
        knobs = explorer.knobs.model_validate(given)
    return Explored(knobs, explorer.work(knobs))


class Lessons:
    def __init__(
        self, catalogue: Catalogue, store: LessonStore, networks: Networks, threads: Threads, warmup: Warmup
    ) -> None:
        self._catalogue, self._store, self._networks = catalogue, store, networks
        self._threads, self._warmup = threads, warmup

    async def all(self) -> list[Lesson]:
        return list((await self._threads.answer(self._catalogue.lessons)).values())

    async def named(self, lesson_id: str) -> Lesson:
        return await self._threads.answer(partial(self._catalogue.named, lesson_id))

    async def faults(self) -> list[Fault]:
        return await self._threads.answer(self._catalogue.faults)

    async def progress_of_many(self, workspaces: Collection[str], lesson_id: str) -> dict[str, Progress]:
        """By workspace, in two queries however many they are."""
        found = await self._threads.answer(partial(read_progress, self._store, workspaces, lesson_id))
        return {workspace: found[workspace, lesson_id] for workspace in workspaces}

    async def progress(self, workspace: str | None, lesson: Lesson) -> Progress:
        return (await self.progress_of_many([workspace], lesson.id))[workspace] if workspace else Progress()

    async def overview(self, workspace: str | None) -> list[tuple[Lesson, Progress]]:
        found = await self._threads.answer(partial(read_progress, self._store, [workspace] if workspace else []))
        return [(lesson, found[workspace or "", lesson.id]) for lesson in await self.all()]

    async def prepared(self, part: Part) -> Network:
        """As the lesson gives it, and not stored."""
        return await self._networks.draft(part.recipe, None, part.opened)

    async def _stored(self, workspace: str | None, lesson: Lesson, part: Part) -> str | None:
        return (await self.progress(workspace, lesson)).networks.get(part.id)

    async def network(self, workspace: str | None, lesson: Lesson, part: Part) -> Network:
        """The workspace's own or, if it has none yet, the prepared one."""
        if workspace and (stored := await self._stored(workspace, lesson, part)):
            await self._warmup.ready(part.recipe.model)
            with contextlib.suppress(NotFound):
                return await self._networks.get(workspace, stored)
        return await self.prepared(part)

    async def open(self, workspace: str, lesson: Lesson, part: Part, language_tag: str = "en") -> Network:
        """The workspace's own network for a part, which is made the first time."""
        if not await self._stored(workspace, lesson, part):
            name = " · ".join(it.title.said_in(language_tag) for it in (lesson, part)[: len(lesson.parts)])
            recipe = part.recipe.model_copy(update={"name": name[:100]})
            made = await self._networks.create(workspace, recipe, part.opened)
            if await self._threads.answer(partial(self._store.attach, workspace, lesson.id, part.id, made.id)):
                return made
            await self._networks.delete(workspace, made.id)  # another tab came first
        return await self.network(workspace, lesson, part)

    async def reset(self, workspace: str, lesson: Lesson, part: Part) -> None:
        """Deletes the workspace's network. Tasks that are done stay done."""
        if stored := await self._stored(workspace, lesson, part):
            await self._networks.delete(workspace, stored)

    async def attempt(
        self, workspace: str, lesson: Lesson, task_id: str, answer: float | None, knobs: Mapping[str, Any]
    ) -> Verdict:
        """Judge a task, and keep the outcome. `knobs` are those of the part's explorer, if it has one."""
        part, task = lesson.task(task_id)

        def verdict_on(own: Subject, prepared: Subject) -> Verdict:
            return judge(part, task, answer, own, prepared)

        if name := part.explorer:
            await self._warmup.ready(Mlp.name)
            given = task.number.knobs if isinstance(task.number, MeasuredNumber) else {}
            verdict = await self._threads.answer(lambda: verdict_on(explored(name, knobs), explored(name, given)))
        else:
            prepared = await self.prepared(part)
            on_own = partial(verdict_on, prepared=prepared)
            if stored := await self._stored(workspace, lesson, part):
                verdict = await self._networks.read(workspace, stored, on_own)
            else:
                verdict = await self._threads.answer(partial(on_own, prepared))
        note = partial(self._store.note_attempt, workspace, lesson.id, task.id, verdict.passed, answer)
        await self._threads.answer(note)
        return verdict
