"""Every task of every built-in lesson, solved through the API by the solution in its file."""

import re

import pytest

from app.engine.registry import MODELS
from app.lab.lessons.catalogue import BUILT_IN_FOLDER, read_lesson
from app.lab.lessons.lesson import FixedNumber
from app.lab.lessons.prose import Words
from tests.client import Api

LESSONS = [read_lesson(path) for path in sorted(BUILT_IN_FOLDER.glob("*.toml"))]
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)


def answers(task):
    """The right ones, and some wrong ones."""
    if task.number:
        right = task.number.value if isinstance(task.number, FixedNumber) else task.answer
        return [right], [right + 1, -right, *(mistake.value for mistake in task.mistakes)]
    places = range(len(task.options))
    return [at for at in places if task.options[at].right] or [None], [
        at for at in places if not task.options[at].right
    ]


def solve(api, lesson, part, task, knobs):
    """With no setting that the lesson's page does not offer."""
    for move in task.solution:
        if move.knobs:
            knobs |= move.knobs
            continue
        network = api.call("PUT", f"/lessons/{lesson.id}/parts/{part.id}/network")
        if move.edit:
            assert {f"settings.{name}" for name in move.edit.settings or {}} <= set(part.controls)
            api.patch(network, **move.edit.model_dump(exclude_unset=True))
        elif move.step:
            api.post(network, "step", **move.step.model_dump())
        else:
            rules = part.recipe.stop.overridden_by(move.train).model_dump(exclude_unset=True)
            assert api.post(network, "train", **rules, wait=300)["status"] != "training"


@every_lesson
def test_each_task_passes_when_solved_and_not_before(api, client, lesson):
    idler = Api(client)
    for part in lesson.parts:
        knobs = {}
        for task in part.tasks:
            path, (right, wrong) = f"/lessons/{lesson.id}/tasks/{task.id}", answers(task)
            if task.goals:
                untouched = idler.call("POST", path, {"answer": right[0]})
                assert not untouched["passed"] and untouched["hint"], task.id
                after_the_last = api.call("POST", path, {"answer": right[0], "knobs": knobs})
                assert not after_the_last["passed"], task.id
            solve(api, lesson, part, task, knobs)
            for answer in wrong:
                verdict = api.call("POST", path, {"answer": answer, "knobs": knobs})
                assert not verdict["passed"] and verdict["hint"], (task.id, answer)
            for answer in right:
                verdict = api.call("POST", path, {"answer": answer, "knobs": knobs})
                assert verdict["passed"], (task.id, verdict)
    assert api.call("GET", f"/lessons/{lesson.id}/progress")["done"] == len(lesson.tasks)
    assert idler.call("GET", f"/lessons/{lesson.id}/progress")["done"] == 0


def test_every_model_has_a_lesson():
    assert {model for lesson in LESSONS for model in lesson.models} == MODELS.keys()


def words_in(value):
    if isinstance(value, Words):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from words_in(item)
    elif hasattr(value, "model_fields_set"):
        yield from words_in(list(dict(value).values()))


@every_lesson
def test_a_lesson_is_short_has_a_formula_and_is_in_both_languages(lesson):
    assert 3 <= len(lesson.tasks) <= 5
    assert all("$$" in part.text.en and "$$" in part.text.pt for part in lesson.parts)
    for words in words_in(lesson):
        assert (words.en and words.pt) or " " not in words.en, "only a name may serve both languages"
        outside_formulas = re.sub(r"\$+[^$]+\$+", "", words.pt)
        assert not re.search(r"\d\.\d", outside_formulas), "Portuguese has a decimal comma"


@every_lesson
@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_every_part_has_a_page_with_its_tasks_and_controls(api, lesson, language):
    for part in lesson.parts:
        if part.network:
            api.create(**part.recipe.model_dump(exclude_unset=True))  # waits for the kernels
        html = api.client.get(f"/lessons/{lesson.id}/{part.id}", headers={"Accept-Language": language}).text
        assert re.findall(r'id="check-([\w-]+)"', html) == [task.id for task in part.tasks]
        assert [it.replace("-", ".") for it in re.findall(r'id="set-([\w-]+)"', html)] == part.controls
        assert "<math" in html and "$" not in html
