"""Why a memory does not hold what it was given."""

from typing import Any

from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.memories.recall import Held
from app.engine.memories.storing import Storing
from app.engine.messages import Message, _

_FEW = 4  # capacities are statistics, and say nothing of so few patterns
_ROUNDING = 1e-12
_OVERLOADED = _(
    "Overloaded: %(count)s patterns, where about %(capacity)s fit. Each one adds crosstalk to the others,"
    " which leaves %(lost)s not held exactly."
)
_NEARLY = _("Overloaded: %(count)s patterns, where about %(capacity)s fit. All are still held, but bear little noise.")
_CROSSTALK = _("Not held exactly: %(lost)s of %(count)s patterns. They overlap, so each adds crosstalk to the others.")
_DAMAGED = _("Not held exactly: %(lost)s of %(count)s patterns, with these edits or lesions.")
_CANCEL = Remedy(Message(_("Use the pseudo-inverse")), {"settings": {"rule": "pseudo_inverse"}})


def crowding(model: Storing[Any], held: Held, can_cancel: bool = False) -> list[Diagnosis]:
    count = len(held.patterns)
    lost = int((model.faults(held, held.patterns) > _ROUNDING).sum())
    values = {"count": count, "capacity": max(round(model.capacity), 1), "lost": lost}
    remedy = _CANCEL if can_cancel and count < model.task.inputs else None
    if count > model.capacity and (lost or count > _FEW):
        return [Diagnosis("overloaded", Message(_OVERLOADED if lost else _NEARLY, values), remedy)]
    if lost and abs(held.weights - model.rule(held.patterns)["W"]).max() > held.slack:
        return [Diagnosis("damaged", Message(_DAMAGED, values))]
    return [Diagnosis("crosstalk", Message(_CROSSTALK, values), remedy)] if lost else []
