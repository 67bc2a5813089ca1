"""A typed number, against a value that is worked out from a real network."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from app.engine.messages import Refusal, _
from app.lab.checks.check import matches
from app.lab.checks.quantity import Quantity, Subject
from app.lab.network import Network
from app.lab.requests import Steps

Closeness = Literal["right", "near", "wrong_sign", "wrong"]
Tolerance = Annotated[float, Field(ge=0)]
_NEAR = 10  # tolerances


def closeness(typed: float, answer: float, within: float) -> Closeness:
    if matches(typed, answer, within):
        return "right"
    if matches(-typed, answer, within):
        return "wrong_sign"
    return "near" if matches(typed, answer, min(_NEAR * within, abs(answer) / _NEAR)) else "wrong"


class TypedNumber(Quantity):
    after: Annotated[Steps | None, Field(description="Measured on a copy that has gone this much further.")] = None
    change: Annotated[bool, Field(description="Asks how much those steps change it.")] = False
    within: Tolerance = 0.001

    def _number_in(self, subject: Subject) -> float:
        value = np.ravel(self.value_in(subject))
        if value.size != 1 or value.dtype.kind not in "if":
            raise Refusal(_("%(name)s is not one number in this network."), name=self.measure)
        return float(value[0])

    def answer_in(self, subject: Subject) -> float:
        """Leaves a network as it is."""
        if not (self.after and isinstance(subject, Network)):
            return self._number_in(subject)
        later = subject.fork()
        later.reach(later.goal_of(self.after))
        return self._number_in(later) - (self._number_in(subject) if self.change else 0)

    def judge(self, typed: float, subject: Subject) -> Closeness:
        return closeness(typed, self.answer_in(subject), self.within)
