"""An assignment as other pages show it: its wording, its locks, and its goals over the lab."""

from typing import Any

from app.engine.registry import MODELS
from app.lab.checks.check import Finding
from app.lab.classes.assignments import Assignment
from app.lab.classes.results import goals_in
from app.lab.lessons.prose import typeset
from app.lab.terms import lock_title
from app.web.language import Language
from app.web.pages.panels import Panel


class Goals(Panel):
    template = "classes/goals.html"

    @property
    def findings(self) -> list[Finding]:
        terms = self.network.filing.terms
        return goals_in(self.network, terms) if terms else []


def brief_of(assignment: Assignment, language: Language) -> dict[str, Any]:
    """What every page about it needs."""
    settings = MODELS[assignment.model].settings_class if assignment.model else None
    return {
        "assignment": assignment,
        "of_class": assignment.of_class,
        "instructions": typeset(assignment.instructions, language.decimal_mark),
        "locked": [lock_title(settings, lock) for lock in ("dataset", *assignment.locks)] if settings else [],
    }
