"""The form for a new experiment, and the request that it makes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from app.data.built_in import gate_of
from app.engine.messages import Refusal, _
from app.engine.stopping import StopRules
from app.lab.experiments.plan import Plan
from app.lab.experiments.planning import Variable, variables
from app.lab.experiments.requests import NewExperiment
from app.lab.network import Network
from app.lab.requests import NewNetwork
from app.lab.validation import refusing
from app.web.language import Language, read_number
from app.web.pages.bench import Bench
from app.web.pages.experiments.values import read_values, suggested, values_text
from app.web.pages.facts import Facts
from app.web.pages.forms import FormField, read_field, shape_of

SOURCES = ("network", "like", "recipe")  # a stored network, an experiment, or a recipe as JSON
_USUAL_REPEATS = 5
_USUAL_GATES = ("and", "or", "xor")
_PLACES = {"settings": _("Model"), "dataset": _("Data"), "stop": _("When to stop")}
Fields = ImmutableMultiDict[str, Any]


@dataclass(frozen=True)
class Axis:
    """One of the two settings that can be varied."""

    name: str = ""
    text: str = ""
    options: tuple[tuple[str, str, bool], ...] = ()  # for a choice: value, title, and whether it is ticked
    layered: bool = False


@dataclass(frozen=True)
class Draft:
    recipe: NewNetwork
    network: Network  # made from the recipe, and not stored
    earlier: Plan | None
    given: Fields
    language: Language
    own_sets: tuple[tuple[str, str], ...]

    @cached_property
    def facts(self) -> Facts:
        return Facts(Bench((self.network,), self.language, "", own_sets=self.own_sets))

    @cached_property
    def known(self) -> dict[str, Variable]:
        return variables(self.recipe.model)

    @property
    def _gate(self) -> str | None:
        return gate_of(self.network.recipe.dataset.name)

    @cached_property
    def offered(self) -> dict[str, dict[str, str]]:
        """By heading, the names and labels of those that the lab would show."""
        fields = {it.name: it for it in (*self.facts.model_fields, *self.facts.data_fields, *self.facts.stop_fields)}
        names = {f"{it.place}.{it.field}": name for name, it in self.known.items()}
        offered: dict[str, dict[str, str]] = {title: {} for title in _PLACES.values()}
        if self._gate:
            offered[_PLACES["dataset"]]["gate"] = self.known["gate"].shown.label
        for key, field in sorted(fields.items(), key=lambda item: not item[1].shown.main):
            if field.kind != "choices" and key != "settings.bias_notation":
                offered[_PLACES[key.partition(".")[0]]][names[key]] = field.shown.label
        return offered

    @property
    def stop_fields(self) -> list[FormField]:
        return self.facts.stop_fields

    @property
    def repeats(self) -> int:
        return self.earlier.repeats if self.earlier else _USUAL_REPEATS

    @property
    def test(self) -> str | None:
        return self.given.get("test") or (self.earlier.test_id if self.earlier else None)

    def _present(self, variable: Variable) -> Any:
        network = self.network
        owners = {"settings": network.model.settings, "dataset": network.recipe.dataset, "stop": network.rules()}
        return getattr(owners[variable.place], variable.field)

    def axis(self, number: int) -> Axis:
        before = self.earlier.vary if self.earlier else {}
        name = self.given.get(f"vary{number}", [*before, "", ""][number - 1])
        if not any(name in names for names in self.offered.values()):
            return Axis()
        variable = self.known[name]
        kind = shape_of(variable.owner, variable.field).kind
        if kind in ("number", "numbers"):
            values = before.get(name) or suggested(variable, self._present(variable))
            return Axis(name, values_text(values, self.language), layered=kind == "numbers")
        titles: dict[Any, str] = {False: _("no"), True: _("yes")} if kind == "switch" else {**variable.shown.choices}
        usual = [*_USUAL_GATES, self._gate] if name == "gate" else [self._present(variable)]
        ticked = before.get(name) or (titles if len(titles) <= 3 else usual)
        return Axis(name, options=tuple((str(it).lower(), title, it in ticked) for it, title in titles.items()))

    def _stop(self) -> dict[str, Any]:
        """Only the rules that were changed, since the others' defaults may differ from cell to cell."""
        changed = {}
        for field in self.stop_fields:
            value = field.name in self.given if field.kind == "switch" else self.given.get(field.name, field.value)
            if value != field.value:
                name = field.name.partition(".")[2]
                changed[name] = read_field(StopRules, name, value)
        return changed

    def _vary(self) -> dict[str, list[Any]]:
        vary: dict[str, list[Any]] = {}
        for number in (1, 2):
            if name := self.axis(number).name:
                if name in vary:
                    raise Refusal(_("Choose two different settings to vary."))
                vary[name] = read_values(self.known[name], self.given.getlist(f"values{number}"))
        return vary

    def request(self) -> NewExperiment:
        """Without its test table."""
        given, vary = self.given, self._vary()
        asked = {
            "network": self.recipe.model_dump(exclude_unset=True) | {"seed": read_number(given.get("seed", ""), True)},
            "stop": self._stop(),
            "repeats": read_number(given.get("repeats", ""), whole=True),
            "vary": vary,
            "paired": "paired" in given and len(vary) == 2,
            "name": given.get("name", "").strip() or None,
        }
        with refusing():
            return NewExperiment.model_validate(asked)
