"""A network's set-up in words, for pages on which it cannot be changed."""

from typing import NamedTuple

from app.engine.messages import _
from app.engine.settings import PRESETS
from app.web.language import Language
from app.web.pages.bench import set_name
from app.web.pages.forms import FormField
from app.web.pages.panels import Setup


class Fact(NamedTuple):
    label: str
    value: str
    help: str = ""


def fact_of(field: FormField, language: Language) -> Fact:
    say, look = language.say, field.shown
    match field.kind:
        case "switch":
            value = say(_("yes") if field.value else _("no"))
        case "choice":
            value = say(look.choices.get(field.value, ""))
        case "choices":
            value = ", ".join(say(look.choices[it]) for it in field.value)
        case _:
            value = field.value or say(look.empty)
    return Fact(say(look.label), value or "—", say(look.help))


class Facts(Setup):
    template = "onlooking/facts.html"

    @property
    def groups(self) -> dict[str, list[Fact]]:
        network, language = self.network, self.bench.language
        say, recipe, split = language.say, network.recipe, network.data.split
        return {
            _("Data"): [
                Fact(say(_("Data set")), set_name(recipe.dataset.name, language, dict(self.bench.own_sets))),
                Fact(say(_("Rows")), language.count(len(split.rows))),
                Fact(say(_("Inputs")), language.count(split.inputs.shape[1])),
                *(fact_of(field, language) for field in self.data_fields if field.value != []),
            ],
            _("Model"): [
                Fact(say(_("Model")), say(network.model.title)),
                Fact(say(_("Textbook")), say(PRESETS[recipe.preset] if recipe.preset else _("None"))),
                *(fact_of(field, language) for field in self.model_fields),
                Fact(say(_("Seed")), str(recipe.seed)),
            ],
            _("When to stop"): [fact_of(field, language) for field in self.stop_fields],
        }
