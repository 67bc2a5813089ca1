"""Marks as tables. A student's last hand-in counts."""

from datetime import UTC, datetime
from typing import Any

from app.engine.messages import Message, _
from app.figures.chart import Text
from app.figures.sheet import Sheet
from app.lab.analyses.report import verbatim
from app.lab.classes.assignments import Assignment
from app.lab.classes.results import HandIn
from app.lab.classes.work import Place

_HEAD = (_("Student"), _("Passed"), _("Goals met"), _("Goals"), _("Hand-ins"), _("Handed in (UTC)"))
_OF_THE_NETWORK = {"hand_edits": _("Edits of weights by hand"), "seed": _("Seed"), "epoch": _("Epoch")}


def _cells(hand_in: HandIn, about: dict[str, str], of_lesson: bool) -> list[Any]:
    when = datetime.fromtimestamp(hand_in.created_at, UTC).strftime("%Y-%m-%d %H:%M:%S")
    measured = [
        int(it.met) if of_lesson else it.value if isinstance(it.value, int | float) else it.measured
        for it in hand_in.findings
    ]
    facts = [(hand_in.network or {}).get(name) for name in about]
    return [int(hand_in.passed), hand_in.met, len(hand_in.findings), hand_in.number, when, *facts, *measured]


def assignment_marks(assignment: Assignment, places: list[Place]) -> Sheet:
    """A row for each student, with what was measured for each goal."""
    about = {} if assignment.lesson else _OF_THE_NETWORK
    longest = max((place.hand_in.findings for place in places if place.hand_in), key=len, default=[])
    goals = [goal.asks(assignment.model) for goal in assignment.goals] or [finding.asks for finding in longest]
    head: list[Text] = [*_HEAD, *about.values(), *goals]
    rows = [
        [it.name, *(_cells(it.hand_in, about, bool(assignment.lesson)) if it.hand_in else [None, None, None, 0])]
        for it in places
    ]
    return Sheet(verbatim(assignment.title), head, [row + [None] * (len(head) - len(row)) for row in rows])


def class_marks(names: list[str], sheets: list[Sheet]) -> Sheet:
    """The first two columns of each assignment's marks, side by side."""
    head = [
        Message("%(title)s: %(column)s", {"title": sheet.title, "column": Message(column)})
        for sheet in sheets
        for column in _HEAD[1:3]
    ]
    rows = [[name, *(cell for sheet in sheets for cell in sheet.rows[at][1:3])] for at, name in enumerate(names)]
    return Sheet(_("Marks"), [_HEAD[0], *head], rows)
