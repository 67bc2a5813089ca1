"""From a lecturer's network to the one that students start from, with the locks and goals that suit it."""

from typing import Any

from app.engine.memories.memory import Memory
from app.engine.messages import Refusal, _
from app.lab import editing
from app.lab.checks.check import Check
from app.lab.checks.measures import MEASURES, hand_edits
from app.lab.classes.requests import NewAssignment
from app.lab.data import Shelf
from app.lab.network import Network
from app.lab.requests import Edit
from app.lab.terms import LOCKS

_TOO_SLOW = ("analysis.", "explorer.")  # goals are measured many times a second
# Whoever may change one of these can shrink the error without learning anything.
_UNITS_OF_ERROR = ("scaling", "loss", "output_activation", "output_values", "normalise")


def possible_locks(network: Network) -> list[str]:
    general = [lock for lock in LOCKS if lock != "patterns" or isinstance(network.model, Memory)]
    return [*general, *(f"settings.{name}" for name in network.model.settings_class.model_fields)]


def usual_locks(network: Network) -> list[str]:
    """A network that cannot learn is there to be set by hand."""
    return [lock for lock in possible_locks(network) if lock in LOCKS and (lock != "weights" or network.model.learns)]


def locks_for_errors(network: Network) -> list[str]:
    """Those that a goal on an error brings with it."""
    needed = ("model", *(f"settings.{name}" for name in _UNITS_OF_ERROR))
    return [lock for lock in possible_locks(network) if lock in needed]


def has_own_first_weights(network: Network) -> bool:
    """Weights that were typed or given, which another seed would throw away."""
    first = network.copy()
    first.applied = sum(change.step == 0 for change in network.timeline.changes)
    return hand_edits(first) > 0


def _check_goal(goal: Check, network: Network) -> None:
    if (goal.measure, goal.equals) == ("status", "converged"):
        raise Refusal(_("Students choose when a run counts as learned. Set a goal on its error or accuracy instead."))
    if goal.measure.startswith(_TOO_SLOW) or (goal.measure in MEASURES and goal.value_in(network) is None):
        text = _("“%(what)s” cannot be a goal for this network. Goals on test rows need a test share in its data.")
        raise Refusal(text, what=goal.title(network.recipe.model))


def locks_of(request: NewAssignment, network: Network) -> list[str]:
    known = possible_locks(network)
    for lock in (lock for lock in request.locks or () if lock not in known):
        raise Refusal(_("%(field)s is not known. Choose from %(names)s."), field=lock, names=", ".join(known))
    chosen = usual_locks(network) if request.locks is None else request.locks
    needed = locks_for_errors(network) if any(goal.measure.endswith("error") for goal in request.goals) else []
    return [lock for lock in known if lock in chosen or lock in needed]


def offered(request: NewAssignment, shelf: Shelf, network: Network) -> Network:
    """Untrained, so that it gives no answer away. Locked settings no longer follow those that students may change."""
    locks = locks_of(request, network)
    pinned = {name: it for name, it in network.model.settings.model_dump().items() if f"settings.{name}" in locks}
    fresh = editing.edited(network, Edit(restart=True, settings=pinned), shelf)
    fresh.name = request.title
    for goal in request.goals:
        _check_goal(goal, fresh)
    return fresh


def terms_of(request: NewAssignment, fresh: Network) -> dict[str, Any]:
    given = not request.own_seeds and has_own_first_weights(fresh)
    return {
        "locks": locks_of(request, fresh),
        "goals": [goal.model_dump(mode="json", exclude_defaults=True) for goal in request.goals],
        "first_weights": {name: it.tolist() for name, it in fresh.run.weights.items() if it.size} if given else None,
    }
