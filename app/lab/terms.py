"""The terms on which an assignment's network is worked on, and the one check that holds every edit to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from app.data.choice import DataChoice
from app.engine.arrays import Arrays
from app.engine.messages import Message, Refusal, _
from app.engine.settings import Settings, shown
from app.lab.requests import Edit

if TYPE_CHECKING:
    from app.lab.network import Network

# Locks are named as the lab's fields are. A setting's is "settings.<name>".
LOCKS = {
    "model": _("Model"),
    "preset": _("Textbook"),
    "seed": _("Seed"),
    "weights": _("Editing weights by hand"),
    "patterns": _("Storing and forgetting patterns"),
    "dataset.derived": shown(DataChoice, "derived").label,
}
_BY_HAND = {"weights": "weights", "first_weights": "weights", "store": "patterns", "forget": "patterns"}


class Locked(Refusal):
    """The assignment does not allow this."""


def lock_title(settings: type[Settings], lock: str) -> str:
    group, _dot, name = lock.partition(".")
    return shown(settings, name).label if group == "settings" else LOCKS.get(lock, _("Data"))


@dataclass(frozen=True)
class Terms:
    work_id: str
    assignment_id: str
    locks: list[str]
    goals: list[dict[str, Any]] = field(default_factory=list)
    first_weights: dict[str, list[Any]] | None = None  # the lecturer's own, which are no hand edits

    def holds(self, name: str) -> bool:
        """The rows and their split are always locked, or a goal could be met by picking easier ones."""
        return name in self.locks or (name.startswith("dataset") and name != "dataset.derived")

    def start_for(self, drawn: Arrays) -> dict[str, list[Any]] | None:
        """With the seed locked, the lecturer's own first weights take the place of drawn ones wherever they fit."""
        shapes = {name: np.shape(it) for name, it in (self.first_weights or {}).items()}
        fits = shapes == {name: it.shape for name, it in drawn.items() if it.size}
        return self.first_weights if fits and self.holds("seed") else None

    def forbids(self, change: Mapping[str, Any]) -> bool:
        """At a glance, so that a remedy that would be refused is not offered."""
        names = [_BY_HAND.get(name, name) for name in change]
        return any(map(self.holds, [*names, *(f"settings.{name}" for name in change.get("settings", {}))]))

    def held_in(self, network: Network) -> dict[str, Any]:
        """The locked facts. Comparing them also catches what an edit changes in passing, as a preset does."""
        recipe = network.recipe
        facts = {
            "model": recipe.model,
            "dataset": recipe.dataset.model_dump(exclude={"derived"}),
            "dataset.derived": sorted(recipe.dataset.derived),
            "preset": recipe.preset,
            "seed": recipe.seed,
            **{f"settings.{name}": value for name, value in network.model.settings.model_dump().items()},
            "weights": dict(network.run.lesions),
        }
        return {name: fact for name, fact in facts.items() if self.holds(name)}

    def refuse_if_held(self, lock: str, settings: type[Settings]) -> None:
        if self.holds(lock):
            refusal = Locked(_("Locked in this assignment: %(what)s."), what=Message(lock_title(settings, lock)))
            refusal.details["lock"] = lock
            raise refusal

    def touched_by(self, edit: Edit, network: Network) -> list[str]:
        """What the edit plainly sets out to change. It is refused for that before anything else is found wrong."""
        touched = [lock for name, lock in _BY_HAND.items() if getattr(edit, name) is not None]
        return ["model", *touched] if edit.model not in (None, network.recipe.model) else touched
