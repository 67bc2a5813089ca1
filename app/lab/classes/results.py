"""Goals as the server finds them: on a network as it is now, and in a hand-in for good."""

from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Row

from app.engine.messages import Message, NotFound, _
from app.lab.checks.check import Check, Finding
from app.lab.checks.measures import hand_edits
from app.lab.classes.assignments import Assignment
from app.lab.lessons.lesson import Lesson
from app.lab.lessons.progress import Progress
from app.lab.network import Network
from app.lab.records import summary
from app.lab.terms import Terms


def goals_in(network: Network, terms: Terms) -> list[Finding]:
    return [Check.model_validate(goal).on(network, terms.first_weights) for goal in terms.goals]


def _task(number: int, done: bool, attempts: int) -> Finding:
    measured = Message(_("attempts: %(count)s"), {"count": attempts})
    return Finding(done, Message(_("Task %(number)s"), {"number": number}), measured, attempts)


def tasks_in(lesson: Lesson, progress: Progress) -> list[Finding]:
    return [_task(at, it.done_at is not None, it.count) for at, it in enumerate(map(progress.of, lesson.tasks), 1)]


def result_of(findings: list[Finding], frozen: Network | None, given: dict[str, list[Any]] | None) -> dict[str, Any]:
    """This is a stored format."""
    about = frozen and summary(frozen) | {"hand_edits": hand_edits(frozen, given)}
    return {"goals": [[it.met, it.value] for it in findings], "network": about}


@dataclass(frozen=True)
class HandIn:
    id: str
    seat_id: str
    student: str
    number: int  # from 1, for each student
    created_at: float
    findings: list[Finding]
    network: dict[str, Any] | None  # its summary, with `hand_edits`; a lesson may have none
    kept: tuple[str, str]

    @classmethod
    def of_row(cls, row: Row[Any], assignment: Assignment) -> Self:
        found, model = row.result["goals"], assignment.model
        if assignment.lesson:
            findings = [_task(number, *it) for number, it in enumerate(found, 1)]
        else:
            pairs = zip(assignment.goals, found, strict=True)
            findings = [Finding(met, goal.asks(model), goal.in_words(it, model), it) for goal, (met, it) in pairs]
        kept = row.kept_workspace_id, row.kept_network_id
        return cls(row.id, row.seat_id, row.name, row.number, row.created_at, findings, row.result["network"], kept)

    def frozen(self) -> tuple[str, str]:
        """The workspace and the id of its copy of the network."""
        if self.network is None:
            raise NotFound(_("This hand-in has no network."))
        return self.kept

    @property
    def met(self) -> int:
        return sum(finding.met for finding in self.findings)

    @property
    def passed(self) -> bool:
        return self.met == len(self.findings)
