"""Whether a task is done, and what to tell the student."""

from dataclasses import dataclass, field

import numpy as np

from app.engine.messages import Message, Refusal, _
from app.lab.checks.check import Finding, matches
from app.lab.checks.quantity import Subject
from app.lab.checks.typed import closeness
from app.lab.lessons.lesson import MeasuredNumber, Number, Part, Task
from app.lab.lessons.prose import Words
from app.lab.network import Network

_CLOSE_CALLS = {
    "near": _("Close. Keep more decimals in the steps between."),
    "wrong_sign": _("The size is right, but not the sign."),
}
_BY_HAND = Message(_("The network is to learn this by itself. Reset it, and leave its weights alone."))


@dataclass(frozen=True)
class Verdict:
    passed: bool
    says: Words | Message | None = None  # a hint, or the explanation
    findings: list[Finding] = field(default_factory=list)


def _is_another_problem(part: Part, own: Subject, prepared: Subject) -> bool:
    if not (isinstance(own, Network) and isinstance(prepared, Network)):
        return False
    mine, given = own.data.split, prepared.data.split
    if any(control.startswith("dataset.") for control in part.controls):
        same_data = not given.dataset.built_in or own.recipe.dataset.name == prepared.recipe.dataset.name
    else:
        rows = ((mine.inputs, given.inputs), (mine.targets.values, given.targets.values))
        same_data = mine.training == given.training and all(np.array_equal(*pair) for pair in rows)
    return own.recipe.model != prepared.recipe.model or not same_data


def _wrong_number(task: Task, number: Number, typed: float, own: Subject, prepared: Subject) -> Verdict | None:
    if isinstance(number, MeasuredNumber):
        how_close = number.judge(typed, own if number.of == "yours" else prepared)
    else:
        how_close = closeness(typed, number.value, number.within)
    if how_close == "right":
        return None
    for mistake in (it for it in task.mistakes if matches(typed, it.value, number.within)):
        return Verdict(False, mistake.hint)
    return Verdict(False, Message(_CLOSE_CALLS[how_close]) if how_close in _CLOSE_CALLS else task.hint)


def _wrong_answer(task: Task, answer: float | None, own: Subject, prepared: Subject) -> Verdict | None:
    if task.number:
        if answer is None:
            raise Refusal(_("Type a number first."))
        return _wrong_number(task, task.number, answer, own, prepared)
    if task.options:
        if answer is None or answer not in range(len(task.options)):
            raise Refusal(_("Choose one of the %(count)s options first."), count=len(task.options))
        option = task.options[int(answer)]
        return None if option.right else Verdict(False, option.hint or task.hint)
    return None


def judge(part: Part, task: Task, answer: float | None, own: Subject, prepared: Subject) -> Verdict:
    """`answer` is a typed number, or an option's place from 0. `own` is the student's network, as it is now."""
    uses_own = task.goals or (isinstance(task.number, MeasuredNumber) and task.number.of == "yours")
    if uses_own and _is_another_problem(part, own, prepared):
        return Verdict(False, Message(_("This is no longer the lesson's model and data. Reset the network.")))
    findings = []
    for goal in task.goals:  # no further than the first that is not met, since a later one may give the answer away
        findings.append(goal.on(own, part.network.weights if part.network else None))
        if not findings[-1].met:
            return Verdict(False, goal.hint or (_BY_HAND if goal.measure == "hand_edits" else task.hint), findings)
    return _wrong_answer(task, answer, own, prepared) or Verdict(True, task.explanation, findings)
