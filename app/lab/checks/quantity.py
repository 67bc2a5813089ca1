"""One thing to measure: a name from MEASURES, or a path such as `settings.momentum` or `weights.W1.0.1`."""

import contextlib
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from app.data.choice import DataChoice
from app.engine.messages import Message, Refusal, _
from app.engine.registry import MODELS
from app.engine.settings import Shown, Strict, shown
from app.lab.analyses.registry import ANALYSES, analyse
from app.lab.analyses.report import Asked, Report, verbatim
from app.lab.changes import settings_trained_with
from app.lab.checks.measures import MEASURES, GivenWeights, hand_edits
from app.lab.network import Network

_PATHS = ("settings.", "dataset.", "weights.", "length.", "answer.", "analysis.", "explorer.")
_DIGITS = 4


@dataclass(frozen=True)
class Explored:
    """An explorer's page, as someone has set it."""

    knobs: BaseModel
    report: Report


Subject = Network | Explored


def _item(values: Any, path: list[str]) -> Any:
    """`path` is a name, and then indices from 0."""
    with contextlib.suppress(LookupError, ValueError):
        return np.asarray(values[path[0]])[tuple(map(int, path[1:]))].tolist()
    return None


def _look(name: str, declarers: list[type[BaseModel]]) -> Shown | None:
    with contextlib.suppress(StopIteration):  # not every field is shown to users
        return next(iter([shown(it, name) for it in declarers if name in it.model_fields]))
    return None


def as_message(text: Message | str) -> Message:
    return Message(text.replace("%", "%%")) if isinstance(text, str) else text


class Quantity(Strict):
    measure: Annotated[
        str, Field(max_length=80, description=f"One of {', '.join(MEASURES)}; or a path under {' '.join(_PATHS)}")
    ]
    inputs: Annotated[
        Annotated[list[list[float]], Field(min_length=1, max_length=256)] | None,
        Field(description="The rows to ask, for `answer.outputs` and whatever else `predict` answers."),
    ] = None

    @model_validator(mode="after")
    def _can_be_measured(self) -> Self:
        group, name = self.path[0], "".join(self.path[1:2])
        known = {
            "settings": any(name in model.settings_class.model_fields for model in MODELS.values()),
            "dataset": name in DataChoice.model_fields,
            "analysis": name in ANALYSES and len(self.path) > 2,
        }
        if not (self.measure in MEASURES or (name and self.measure.startswith(_PATHS) and known.get(group, True))):
            names = ", ".join([*MEASURES, *(f"{path}…" for path in _PATHS)])
            raise Refusal(_("%(field)s is not known. Choose from %(names)s."), field=self.measure, names=names)
        if (group == "answer") != bool(self.inputs):
            raise Refusal(_("Give inputs with a measure that starts with “answer.”, and with no other."))
        return self

    @property
    def path(self) -> list[str]:
        return self.measure.split(".")

    def value_in(self, subject: Subject, given: GivenWeights = None) -> Any:
        """None if it has no such thing."""
        if isinstance(subject, Explored):
            return _item(dict(subject.knobs) | subject.report.values, self.path[1:])
        with contextlib.suppress(Refusal), np.errstate(all="ignore"):
            return self._of_network(subject, given)
        return None

    def _of_network(self, network: Network, given: GivenWeights) -> Any:
        match self.path:
            case ["hand_edits"]:
                return hand_edits(network, given)
            case [name]:
                return MEASURES[name].of(network)
            case ["settings", *path]:
                return _item(dict(network.model.settings), path)
            case ["dataset", *path]:
                return _item(dict(network.recipe.dataset), path)
            case ["weights", *path]:
                return _item(network.run.weights, path)
            case ["length", *path]:
                weights = _item(network.run.weights, path)
                return None if weights is None else float(np.linalg.norm(weights))
            case ["answer", *path]:
                answer = network.answer(self.inputs or [])
                return _item({"outputs": answer.outputs, "labels": answer.labels, **answer.extras}, path)
            case ["analysis", name, *reading]:
                return analyse(network, name, Asked()).values.get(".".join(reading))
        return None

    def earlier_values(self, subject: Subject) -> list[Any]:
        """Of a setting: those that the run has learned with. Rows that are stored in one pass bear no trace of them."""
        if self.path[0] != "settings" or isinstance(subject, Explored) or subject.model.opening_epochs == 1:
            return []
        return [_item(settings, self.path[1:]) for settings in settings_trained_with(subject)]

    def _field(self, model: str | None) -> Shown | None:
        models = sorted(MODELS.values(), key=lambda it: it.name != model)
        declarers: dict[str, list[type[BaseModel]]] = {
            "settings": [it.settings_class for it in models],
            "dataset": [DataChoice],
        }
        return _look(self.path[1], declarers[self.path[0]]) if self.path[0] in declarers else None

    def title(self, model: str | None = None, subject: Subject | None = None) -> Message:
        """`model` picks between settings of one name."""
        rest = ".".join(self.path[1:])
        if self.measure in MEASURES:
            return as_message(MEASURES[self.measure].title)
        if isinstance(subject, Explored):
            readings = {reading.key: reading.name for reading in subject.report.readings}
            knob = _look(rest, [type(subject.knobs)])
            return as_message(knob.label if knob else readings.get(rest, verbatim(rest)))
        if field := self._field(model):
            return as_message(field.label)
        if self.inputs:
            text = _("Outputs for %(inputs)s") if self.path[1] == "outputs" else _("Answer for %(inputs)s")
            return Message(text, {"inputs": _listed(self.inputs if self.inputs[1:] else self.inputs[0], {})})
        titles = {"weights": _("Weight %(name)s"), "length": _("Length of %(name)s"), "dataset": _("Data")}
        return Message(titles[self.path[0]], {"name": rest}) if self.path[0] in titles else verbatim(rest)

    def in_words(self, value: Any, model: str | None = None) -> Message:
        """A value of this quantity."""
        measure, field = MEASURES.get(self.measure), self._field(model)
        if measure and measure.is_share and isinstance(value, int | float):
            return Message("%(share)s%%", {"share": round(100.0 * value, 1)})
        return _listed(value, (measure.words if measure else field and field.choices) or {})


def _listed(value: Any, words: Any) -> Message:
    if isinstance(value, list | set):
        items = {
            f"i{at}": _listed(it, words) for at, it in enumerate(sorted(value) if isinstance(value, set) else value)
        }
        text = "; ".join(f"%({name})s" for name in items) or "—"
        return Message(f"({text})" if isinstance(value, list) and len(items) > 1 else text, items)
    if isinstance(value, bool):
        return Message(_("yes") if value else _("no"))
    if isinstance(value, float):
        return verbatim(float(f"{value + 0.0:.{_DIGITS}g}"))
    return as_message(words[value]) if value in words else verbatim("—" if value is None else value)
