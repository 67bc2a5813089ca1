"""An ART search told in order: the categories that were tried and reset, and the one that resonated."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.engine.arithmetic.lines import Each, Line, Phase
from app.engine.arithmetic.terms import Term, call, quantity, setting, summed
from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.engine.prototypes.explaining import changes_phase, unit_key
from app.engine.prototypes.model import NO_UNIT
from app.engine.prototypes.resonance import MATCH, NET, SLACK, Categories


@dataclass(frozen=True)
class Search:
    x: Floats  # with its complement, if fuzzy
    templates: Floats  # as they were, and then one of all ones if the search made a category
    scores: Floats
    chosen: int
    made: bool
    free_competes: bool

    @property
    def tried(self) -> list[int]:
        """By falling net, up to the one that resonated."""
        nets = self.scores[:, NET].round(12)
        if self.made and not self.free_competes:
            nets[-1] = -np.inf
        order: list[int] = np.argsort(-nets, kind="stable").tolist()
        return order if self.chosen == NO_UNIT else order[: order.index(self.chosen) + 1]


def _smaller(j: int, i: Any, x: float, t: float) -> Term:
    return call("min", min, quantity("I", x, i), quantity("t", t, j, i))


def _size(symbol: str, values: Floats, *index: int) -> Term:
    return summed("i", lambda i, value: quantity(symbol, value, *index, i), values)


def search_phases(net: Categories, search: Search, bottom_up: Floats) -> list[Phase]:
    x, templates = search.x, search.templates

    def shared(j: int) -> Term:
        return summed("i", lambda i, own, t: _smaller(j, i, own, t), x, templates[j])

    def net_lines(j: int) -> list[Line]:
        if net.fuzzy:
            formula = shared(j) / (setting("α", net.choice) + quantity("|t|", abs(templates[j].sum()), j))
        else:
            upward = bottom_up[j] if j < len(bottom_up) else np.full(len(x), 1 / (1 + len(x)))
            formula = summed("i", lambda i, b, own: quantity("b", b, j, i) * quantity("I", own, i), upward, x)
        return [Line(quantity("net", search.scores[j, NET], j), formula, (unit_key(j),), "net")]

    def test(j: int) -> Line:
        match = search.scores[j, MATCH]
        verdict = _("m ≥ ρ: resonance") if match >= net.vigilance - SLACK else _("m < ρ: reset")
        verdict = _("a free category, which matches anything") if search.made and j == search.chosen else verdict
        return Line(quantity("m", match, j), shared(j) / size.result, (unit_key(j),), note=Message(verdict))

    size = Line(quantity("|I|", x.sum()), _size("I", x))
    coding = _("I is the row x, followed by its complement 1 − x.") if net.fuzzy else _("I is the row x.")
    end = [] if search.chosen == NO_UNIT else [Line(quantity("J", search.chosen + 1), role="output")]
    note = _("Categories are tried by falling net.") if end else _("No category resonates.")
    tests = [Line(setting("ρ", net.vigilance)), size, *map(test, search.tried), *end]
    return [
        Phase("nets", Message(_("Nets")), [Each("n1", (len(templates),), net_lines)], Message(coding)),
        Phase("outputs", Message(_("Search")), tests, Message(note)),
    ]


def learning_phase(net: Categories, search: Search) -> Phase:
    j, new = search.chosen, net.templates[search.chosen]
    rate = setting("β", net.rate)

    def template(i: int) -> list[Line]:
        old = search.templates[j, i]
        formula = _smaller(j, i, search.x[i], old)
        if net.rate < 1 and not search.made:
            formula = rate * formula + (1 - rate) * quantity("t", old, j, i)
        return [Line(quantity("t′", new[i], j, i), formula, (f"templates.{j}.{i}",), "weight")]

    def upward(i: int) -> list[Line]:
        own = quantity("t′", new[i], j, i)
        top = own if net.gain == 1 else setting("L", net.gain) * own
        formula = top / (setting("α", net.choice) + quantity("|t′|", abs(new.sum()), j))
        return [Line(quantity("b′", net.bottom_up[j, i], j, i), formula, (f"bottom_up.{j}.{i}",), "weight")]

    bottom_up = [] if net.fuzzy else [Each(f"bottom_up.{j}", new.shape, upward)]
    return changes_phase(Each(f"templates.{j}", new.shape, template), *bottom_up)
