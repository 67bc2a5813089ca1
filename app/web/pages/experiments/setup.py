"""An experiment's set-up in words."""

from collections.abc import Mapping
from typing import Any

from app.engine.messages import _
from app.engine.registry import MODELS
from app.lab.experiments.planning import variables
from app.web.language import Language
from app.web.pages.bench import Bench, display_name, set_name
from app.web.pages.experiments.showing import Showing, value_text
from app.web.pages.facts import Fact, Facts


def title_of(summary: Mapping[str, Any], language: Language, set_names: Mapping[str, str]) -> str:
    """For an experiment that has no name. `set_names` has the workspace's data sets by id."""
    model, data, known = summary["model"], summary["dataset"], variables(summary["model"])
    varied = [language.say(known[name].shown.label) for name in summary["varied"]]
    of_gates = "gate" in summary["varied"]
    what = language.say(MODELS[model].title) if of_gates else display_name("", model, data, language, set_names)
    return " · ".join([what, *varied])


def setup_of(showing: Showing, set_names: Mapping[str, str]) -> dict[str, list[Fact]]:
    """The first cell's, with each value that another cell has in its place."""
    plan, language, say = showing.results.plan, showing.language, showing.language.say
    changed = dict[str, str]()
    for name, variable in variables(plan.network.model).items():
        # A default, such as the rate's, may follow from a varied setting.
        found = [cell.settings.get(name) for cell in plan.cells] if variable.place == "settings" else []
        values = plan.vary.get(name) or (found if any(it != found[0] for it in found) else [])
        if texts := dict.fromkeys(value_text(variable.shown, it, language) for it in values):
            changed[say(variable.shown.label)] = "; ".join(texts)
    if "gate" in plan.vary:
        names = dict.fromkeys(cell.recipe.dataset.name for cell in plan.cells)
        changed[say(_("Data set"))] = "; ".join(set_name(name, language) for name in names)
    changed[say(_("Seed"))] = "–".join(map(str, dict.fromkeys([plan.seed_of(1), plan.seed_of(plan.repeats)])))
    groups = Facts(Bench((showing.first,), language, "", own_sets=tuple(set_names.items()))).groups
    if plan.test:
        name = set_names.get(plan.test_id or "") or say(_("Own data"))
        groups[_("Data")].append(Fact(say(_("Test set")), name))
    return {
        title: [it._replace(value=changed.get(it.label, it.value)) for it in facts] for title, facts in groups.items()
    }
