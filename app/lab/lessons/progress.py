"""How far a workspace has come in a lesson."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from app.lab.lessons.lesson import Lesson, Part, Task
from app.store.lessons import LessonStore


@dataclass(frozen=True)
class Attempts:
    count: int = 0  # up to the one that passed
    done_at: float | None = None
    answer: float | None = None  # the last one given


@dataclass(frozen=True)
class Progress:
    tasks: dict[str, Attempts] = field(default_factory=dict)
    networks: dict[str, str] = field(default_factory=dict)  # the id of each part's network, once it is stored

    def of(self, task: Task) -> Attempts:
        return self.tasks.get(task.id, Attempts())

    def done(self, among: Lesson | Part) -> int:
        """Tasks that the lesson no longer has do not count."""
        return sum(self.of(task).done_at is not None for task in among.tasks)

    def has_finished(self, among: Lesson | Part) -> bool:
        return self.done(among) == len(among.tasks)


def read_progress(
    store: LessonStore, workspaces: Collection[str], lesson: str | None = None
) -> defaultdict[tuple[str, str], Progress]:
    """By workspace and lesson."""
    found: defaultdict[tuple[str, str], Progress] = defaultdict(Progress)
    tasks, networks = store.read(workspaces, lesson)
    for row in tasks:
        found[row.workspace_id, row.lesson].tasks[row.task] = Attempts(row.attempts, row.done_at, row.answer)
    for row in networks:
        found[row.workspace_id, row.lesson].networks[row.part] = row.network_id
    return found
