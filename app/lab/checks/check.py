"""A goal, such as {"measure": "test_accuracy", "at_least": 0.95}. It says what it asks, and what it measured."""

import contextlib
import math
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from app.engine.messages import Message, Refusal, _
from app.lab.checks.measures import MEASURES, GivenWeights
from app.lab.checks.quantity import Quantity, Subject
from app.lab.network import Network

SLACK = 1e-9  # relative; processors differ in the last digits
_Word = Annotated[str, Field(max_length=64)]
_Row = Annotated[list[float], Field(max_length=256)]
Value = bool | float | _Word | _Row | Annotated[list[_Row], Field(max_length=256)]


@dataclass(frozen=True)
class Finding:
    met: bool
    asks: Message  # "Test accuracy: at least 95%"
    measured: Message  # "93.3%"
    value: Any  # the same as JSON; None if the network has no such thing


def matches(value: Any, wanted: Value, within: float = 0) -> bool:
    """A set, such as that of the diagnoses, matches what it holds."""
    if isinstance(wanted, str):
        return wanted in value if isinstance(value, set) else bool(value == wanted)
    with contextlib.suppress(TypeError, ValueError):
        found, sought = np.ravel(np.array(value, float)), np.ravel(np.array(wanted, float))
        return found.shape == sought.shape and np.allclose(found, sought, SLACK, within + SLACK**2)
    return False


class Check(Quantity):
    at_least: float | None = None
    at_most: float | None = None
    equals: Value | None = None
    is_not: Value | None = None
    within: Annotated[float, Field(ge=0, description="How far a number may be from `equals`.")] = 0

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        limits = [limit for limit in (self.at_least, self.at_most) if limit is not None]
        if bool(limits) + (self.equals is not None) + (self.is_not is not None) != 1:
            raise Refusal(_("Give one of these: equals, is_not, or the limits at_least and at_most."))
        if limits != sorted(limits):
            raise Refusal(_("at_least is more than at_most, so nothing can meet this goal."))
        measure = MEASURES.get(self.measure)
        if measure and measure.is_share and not all(0 <= limit <= 1 for limit in limits):
            raise Refusal(_("%(name)s is a share from 0 to 1: write 95%% as 0.95."), name=self.measure)
        if measure and measure.words and (self.equals or self.is_not) not in list(measure.words):
            text = _("%(field)s is %(value)s, but must be one of %(names)s.")
            raise Refusal(text, field=self.measure, value=self.equals or self.is_not, names=", ".join(measure.words))
        return self

    def asks(self, model: str | None = None, subject: Subject | None = None) -> Message:
        """In words. `model` is the network's, if that is known."""
        if self.is_not is not None:
            text = _("%(what)s: not %(is_not)s")
        elif self.equals is not None:
            text = _("%(what)s: %(equals)s ± %(within)s") if self.within else "%(what)s: %(equals)s"
        elif self.at_most is None:
            text = _("%(what)s: at least %(at_least)s")
        elif self.at_least is None:
            text = _("%(what)s: at most %(at_most)s")
        else:
            text = _("%(what)s: from %(at_least)s to %(at_most)s")
        names = ("at_least", "at_most", "equals", "is_not", "within")
        values = {name: self.in_words(getattr(self, name), model) for name in names}
        return Message(text, values | {"what": self.title(model, subject)})

    def _is_met_by(self, value: Any) -> bool:
        if value is None:
            return False
        if self.equals is not None:
            return matches(value, self.equals, self.within)
        if self.is_not is not None:
            return not matches(value, self.is_not, self.within)
        low = -math.inf if self.at_least is None else self.at_least - SLACK * abs(self.at_least)
        high = math.inf if self.at_most is None else self.at_most + SLACK * abs(self.at_most)
        return isinstance(value, int | float) and low <= value <= high

    def on(self, subject: Subject, given: GivenWeights = None) -> Finding:
        """Call it under `Networks.read`. `given` are first weights that came with the task: no hand edits."""
        value = self.value_in(subject, given)
        model = subject.recipe.model if isinstance(subject, Network) else None
        for earlier in self.earlier_values(subject) if self._is_met_by(value) else ():
            if not self._is_met_by(earlier):
                said = Message(
                    _("%(value)s earlier in this run. Restart it."), {"value": self.in_words(earlier, model)}
                )
                return Finding(False, self.asks(model, subject), said, earlier)
        plain = sorted(value) if isinstance(value, set) else value
        return Finding(self._is_met_by(value), self.asks(model, subject), self.in_words(value, model), plain)
