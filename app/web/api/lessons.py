"""Lessons: their texts, their networks, and the judging of their tasks. Answers and solutions stay here."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.engine.messages import Message
from app.engine.settings import Strict
from app.lab.checks.check import Finding
from app.lab.lessons.lesson import Knobs, Lesson, Part
from app.lab.lessons.progress import Progress
from app.lab.lessons.prose import Words
from app.web.access import TheLab, Tongue, Workspace
from app.web.api import examples
from app.web.api.state import Present, State
from app.web.language import Language, read_number

router = APIRouter(tags=["lessons"])
Markdown = Annotated[str, Field(description="Markdown, with LaTeX between dollars.")]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=1000)]


class LessonListed(BaseModel):
    id: str
    title: str
    summary: str
    models: list[str]
    task_count: int


class TaskShown(BaseModel):
    id: str
    kind: Literal["goals", "number", "choice"]
    text: Markdown
    options: list[Markdown]


class PartShown(BaseModel):
    id: str
    title: str
    text: Markdown
    network: Annotated[dict[str, Any] | None, Field(description="Its recipe.")]
    explorer: str | None
    tasks: list[TaskShown]


class LessonShown(LessonListed):
    parts: list[PartShown]


class TaskProgress(BaseModel):
    done: bool
    attempts: Annotated[int, Field(description="Up to the one that passed.")]


class ProgressShown(BaseModel):
    lesson: str
    done: int
    task_count: int
    tasks: dict[str, TaskProgress]
    networks: Annotated[dict[str, str], Field(description="The id of your network for each part that has one.")]


class Attempt(Strict):
    answer: Annotated[
        float | Annotated[str, Field(max_length=40)] | None,
        Field(description="A number, also as text with a decimal comma; or an option's place, from 0."),
    ] = None
    knobs: Annotated[Knobs, Field(max_length=20, description="Of the part's explorer, if it has one.")] = {}  # noqa: RUF012

    @property
    def number(self) -> float | None:
        return self.answer if not isinstance(self.answer, str) else read_number(self.answer) if self.answer else None


class FindingShown(BaseModel):
    met: bool
    asks: str
    measured: str
    value: Any

    @classmethod
    def of(cls, finding: Finding, language: Language) -> FindingShown:
        asks, measured = language.say(finding.asks), language.say(finding.measured)
        return cls(met=finding.met, asks=asks, measured=measured, value=finding.value)


class VerdictShown(BaseModel):
    passed: bool
    hint: Markdown | None = None
    explanation: Markdown | None = None
    goals: list[FindingShown]


class FaultShown(BaseModel):
    file: str
    detail: str


def in_language(text: Words | Message | None, language: Language) -> str | None:
    return text.said_in(language.tag) if isinstance(text, Words) else language.say(text) if text else None


def _listed(lesson: Lesson, language: Language) -> LessonListed:
    title, summary = lesson.title.said_in(language.tag), lesson.summary.said_in(language.tag)
    return LessonListed(id=lesson.id, title=title, summary=summary, models=lesson.models, task_count=len(lesson.tasks))


def _part(part: Part, tag: str) -> PartShown:
    tasks = [
        TaskShown(id=it.id, kind=it.kind, text=it.text.said_in(tag), options=[o.text.said_in(tag) for o in it.options])
        for it in part.tasks
    ]
    recipe = part.recipe.model_dump(mode="json", exclude_unset=True) if part.network else None
    title, text = part.title.said_in(tag), part.text.said_in(tag)
    return PartShown(id=part.id, title=title, text=text, network=recipe, explorer=part.explorer, tasks=tasks)


def _progress(lesson: Lesson, progress: Progress) -> ProgressShown:
    tried = {task.id: progress.of(task) for task in lesson.tasks}
    tasks = {name: TaskProgress(done=it.done_at is not None, attempts=it.count) for name, it in tried.items()}
    return ProgressShown(
        lesson=lesson.id, done=progress.done(lesson), task_count=len(tasks), tasks=tasks, networks=progress.networks
    )


@router.get("/lessons")
async def list_lessons(lab: TheLab, language: Tongue, offset: Offset = 0, limit: Limit = 1000) -> list[LessonListed]:
    """In the course's order, and in the language of `Accept-Language`. Needs no token."""
    return [_listed(lesson, language) for lesson in (await lab.lessons.all())[offset : offset + limit]]


@router.get("/lesson-progress")
async def list_progress(
    lab: TheLab, workspace: Workspace, offset: Offset = 0, limit: Limit = 1000
) -> list[ProgressShown]:
    """Yours, in every lesson."""
    return [_progress(*it) for it in (await lab.lessons.overview(workspace))[offset : offset + limit]]


@router.get("/lesson-faults")
async def list_faults(lab: TheLab, workspace: Workspace, language: Tongue) -> list[FaultShown]:
    """Files in the lecturer's folder that are left out, and why."""
    return [FaultShown(file=it.file, detail=language.say(it.cause)) for it in await lab.lessons.faults()]


@router.get("/lessons/{lesson_id}")
async def get_lesson(lesson_id: str, lab: TheLab, language: Tongue) -> LessonShown:
    """Needs no token."""
    lesson = await lab.lessons.named(lesson_id)
    return LessonShown(**dict(_listed(lesson, language)), parts=[_part(part, language.tag) for part in lesson.parts])


@router.get("/lessons/{lesson_id}/progress")
async def get_progress(lesson_id: str, lab: TheLab, workspace: Workspace) -> ProgressShown:
    lesson = await lab.lessons.named(lesson_id)
    return _progress(lesson, await lab.lessons.progress(workspace, lesson))


@router.put("/lessons/{lesson_id}/parts/{part_id}/network")
async def open_part(
    lesson_id: str, part_id: str, lab: TheLab, workspace: Workspace, language: Tongue, present: Present
) -> State:
    """Your network for this part, which is made the first time. Work on it as on any other."""
    lesson = await lab.lessons.named(lesson_id)
    return await present(await lab.lessons.open(workspace, lesson, lesson.part(part_id), language.tag))


@router.delete("/lessons/{lesson_id}/parts/{part_id}/network", status_code=204)
async def reset_part(lesson_id: str, part_id: str, lab: TheLab, workspace: Workspace) -> None:
    """Go back to the prepared network. Tasks that are done stay done."""
    lesson = await lab.lessons.named(lesson_id)
    await lab.lessons.reset(workspace, lesson, lesson.part(part_id))


@router.post("/lessons/{lesson_id}/tasks/{task_id}")
async def attempt_task(
    lesson_id: str,
    task_id: str,
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    attempt: Annotated[Attempt | None, examples.ATTEMPT] = None,
) -> VerdictShown:
    """Have a task judged, against your network as it is now and the answer that you give."""
    attempt, lesson = attempt or Attempt(), await lab.lessons.named(lesson_id)
    verdict = await lab.lessons.attempt(workspace, lesson, task_id, attempt.number, attempt.knobs)
    says = {"explanation" if verdict.passed else "hint": in_language(verdict.says, language)}
    return VerdictShown(passed=verdict.passed, goals=[FindingShown.of(it, language) for it in verdict.findings], **says)
