"""The list of lessons, and a lesson: its text and tasks beside the live lab or an explorer."""

from functools import partial
from itertools import groupby
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from app.engine.messages import Message, Refusal
from app.engine.registry import MODELS
from app.lab.lessons.judging import Verdict
from app.lab.lessons.lesson import Lesson, Part
from app.lab.lessons.prose import Words, typeset
from app.lab.service import Lab
from app.lab.validation import refusing
from app.web.access import TheLab, Tongue, Visitor, own_or_new, remember
from app.web.api.lessons import Attempt
from app.web.language import Language
from app.web.pages.classes.brief import brief_of
from app.web.pages.explorers import explorer_context
from app.web.pages.lab import compiled, show_live
from app.web.pages.view import View
from app.web.templating import go_to, page

router = APIRouter(prefix="/lessons")


class Prose:
    """A lesson's words, for templates."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def plain(self, words: Words) -> str:
        return words.said_in(self._language.tag)

    def line(self, words: Words | Message) -> str:
        if isinstance(words, Message):
            return self._language.say(words)
        return typeset(self.plain(words), self._language.decimal_mark, inline=True)

    def block(self, words: Words) -> str:
        return typeset(self.plain(words), self._language.decimal_mark)


async def _context(lab: Lab, visitor: str | None, lesson: Lesson, language: Language) -> dict[str, Any]:
    lessons = await lab.lessons.all()
    number = [it.id for it in lessons].index(lesson.id) + 1
    return {
        "lesson": lesson,
        "number": number,
        "following": next(iter(lessons[number:]), None),
        "progress": await lab.lessons.progress(visitor, lesson),
        "prose": Prose(language),
        "briefs": [brief_of(it, language) for it in await lab.classes.work.in_lesson(visitor, lesson.id)],
    }


@router.get("")
async def list_lessons(request: Request, lab: TheLab, visitor: Visitor, language: Tongue) -> Response:
    overview = await lab.lessons.overview(visitor)
    numbered = [(number, *it) for number, it in enumerate(overview, 1)]
    context: dict[str, Any] = {
        "topics": [(topic, list(entries)) for topic, entries in groupby(numbered, lambda entry: entry[1].topic)],
        "done": sum(progress.done(lesson) for lesson, progress in overview),
        "total": sum(len(lesson.tasks) for lesson, _progress in overview),
        "next_up": next((lesson for lesson, progress in overview if not progress.has_finished(lesson)), None),
        "faults": await lab.lessons.faults(),
    }
    return await lab.threads.draw(
        partial(page, request, "lessons/index.html", prose=Prose(language), models=MODELS, **context)
    )


async def _show_part(request: Request, lab: Lab, visitor: str | None, part: Part, context: dict[str, Any]) -> Response:
    if part.explorer:
        context |= await explorer_context(part.explorer, request, lab)
        return await lab.threads.draw(partial(page, request, "lessons/explorer.html", part=part, **context))
    if not await compiled(lab, part.recipe.model):
        return page(request, "compiling.html")
    with refusing("view"):
        view = View.model_validate(part.view | {"controls": part.controls})
    network = await lab.lessons.network(visitor, context["lesson"], part)
    return await show_live(request, lab, "lab", [network], view, "lessons/network.html", part=part, **context)


@router.get("/{lesson_id}")
async def resume_lesson(lesson_id: str, request: Request, lab: TheLab, visitor: Visitor, language: Tongue) -> Response:
    """At its first part that is not finished."""
    lesson = await lab.lessons.named(lesson_id)
    context = await _context(lab, visitor, lesson, language)
    part = min(lesson.parts, key=context["progress"].has_finished)
    return await _show_part(request, lab, visitor, part, context)


@router.get("/{lesson_id}/{part_id}")
async def show_part(
    lesson_id: str, part_id: str, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    lesson = await lab.lessons.named(lesson_id)
    return await _show_part(request, lab, visitor, lesson.part(part_id), await _context(lab, visitor, lesson, language))


@router.post("/{lesson_id}/{part_id}/network")
async def store_network(
    lesson_id: str, part_id: str, request: Request, lab: TheLab, visitor: Visitor, language: Tongue
) -> Response:
    """The first action on a prepared network. It answers with the element that opens the socket."""
    lesson = await lab.lessons.named(lesson_id)
    part = lesson.part(part_id)
    workspace, token = await own_or_new(lab, visitor)
    network = await lab.lessons.open(workspace, lesson, part, language.tag)
    return remember(request, page(request, "lab/live.html", layout="lab", ids=[network.id]), token)


@router.delete("/{lesson_id}/{part_id}/network")
async def reset_network(lesson_id: str, part_id: str, request: Request, lab: TheLab, visitor: Visitor) -> Response:
    lesson = await lab.lessons.named(lesson_id)
    part = lesson.part(part_id)
    if visitor:
        await lab.lessons.reset(visitor, lesson, part)
    return go_to(request, f"/lessons/{lesson.id}/{part.id}")


@router.post("/{lesson_id}/tasks/{task_id}")
async def attempt_task(
    lesson_id: str,
    task_id: str,
    request: Request,
    lab: TheLab,
    visitor: Visitor,
    language: Tongue,
    answer: Annotated[str, Form(max_length=40)] = "",
) -> Response:
    """Any other field of the form is an explorer's knob."""
    lesson = await lab.lessons.named(lesson_id)
    part, task = lesson.task(task_id)
    knobs = {name: value for name, value in (await request.form()).items() if name != "answer"}
    workspace, token = await own_or_new(lab, visitor)
    try:
        verdict = await lab.lessons.attempt(workspace, lesson, task.id, Attempt(answer=answer.strip()).number, knobs)
    except Refusal as refusal:
        verdict = Verdict(False, refusal.message)
    context = await _context(lab, workspace, lesson, language)
    response = page(request, "lessons/verdict.html", part=part, task=task, verdict=verdict, **context)
    return remember(request, response, token)
