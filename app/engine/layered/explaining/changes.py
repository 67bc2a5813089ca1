"""From a weight's gradient to its new value, line by line."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from app.engine.arithmetic.lines import Each, Line, Phase
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Quantity, Term, clip, setting
from app.engine.arrays import Floats
from app.engine.layered.explaining.sheet import Sheet, neuron_key, weight_key
from app.engine.messages import Message, _


@dataclass(frozen=True)
class Link:
    """One weight during a step. Its source `i` is None for the bias or threshold."""

    step: Step
    sheet: Sheet
    layer: int
    j: int
    i: int | None

    @cached_property
    def at(self) -> int:
        """Where it sits in the machine's flat arrays."""
        positions = self.sheet.model.layout.positions
        return int(
            positions[f"b{self.layer}"][self.j] if self.i is None else positions[f"W{self.layer}"][self.j, self.i]
        )

    @property
    def turn(self) -> int:
        """Whatever has a direction is turned round for a threshold."""
        return -1 if self.i is None and self.sheet.uses_threshold else 1

    @cached_property
    def old(self) -> Quantity:
        return self.sheet.weight(self.step.old, self.layer, self.j, self.i)

    @property
    def rate(self) -> Quantity:
        rates = self.sheet.machine.rates
        return setting("η", rates[self.layer - 1], str(self.layer) if len(set(rates)) > 1 else "")

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return weight_key(self.layer, self.j, self.i), neuron_key(self.layer, self.j)

    @property
    def is_disturbed(self) -> bool:
        """Noise or a limit comes between the rule's step and the change."""
        learning = self.sheet.machine.learning
        return bool(learning.noise or learning.limit < np.inf)

    def named(self, name: str, value: float, when: str = "") -> Quantity:
        """Another number of this weight's, such as its gradient."""
        below = self.old.below if self.i is not None else ",".join(filter(None, (self.old.below, self.old.name)))
        return Quantity(name, float(value), below, self.old.above, when)

    def change(self, value: float, when: str = "") -> Quantity:
        return replace(self.old, name="Δ" + self.old.name, number=float(value), when=when)

    def move(self, changes: Floats, when: str = "") -> Quantity:
        """The rule's own step, from a flat array of them."""
        value = self.turn * changes[self.at]
        return self.named("u", value, when) if self.is_disturbed else self.change(value, when)

    def times_source(self, factor: Term, place: int | None = None, when: str = "") -> Term:
        """`factor` times what came down this link: a signal, or the bias input."""
        if self.i is None:
            return factor * self.turn
        signal = self.sheet.read(self.sheet.machine.outputs, self.layer - 1, place)[self.i]
        return factor * replace(self.sheet.signal(signal, self.layer - 1, self.i), when=when)


# Gives the lines that lead up to a weight's step, and the formula of that step.
Rule = Callable[[Link], tuple[Iterable[Line], Term]]


def _lines(link: Link, rule: Rule) -> list[Line]:
    sheet, machine, parts = link.sheet, link.sheet.machine, link.parts
    new = sheet.weight(link.step.new, link.layer, link.j, link.i, _("new"))
    if not machine.plastic[link.at]:
        held = Message(_("Held: it is frozen, cut or not trained."))
        return [
            Line(link.change(machine.changes[link.at]), None, parts, "change", held),
            Line(new, link.old, parts, "weight"),
        ]
    workings, formula = rule(link)
    move = link.move(machine.changes)
    if not link.is_disturbed:
        return [*workings, Line(move, formula, parts, "change"), Line(new, link.old + move, parts, "weight")]
    lines, moved = [*workings, Line(move, formula, parts)], link.old + move
    if machine.learning.noise:
        noise = link.named("ν", link.turn * machine.noises[link.at])
        lines.append(Line(noise, None, parts, note=Message(_("Noise, drawn at random."))))
        moved += noise
    if machine.learning.limit < np.inf:
        limit = setting("L", machine.learning.limit)
        moved = clip(moved, -limit, limit)
    change = Line(link.change(new.value - link.old.value), new - link.old, parts, "change")
    return [*lines, Line(new, moved, parts, "weight"), change]


def change_phase(step: Step, sheet: Sheet, layer: int, rule: Rule, note: Message | None = None) -> Phase:
    """Each weight's change by `rule`, read from the machine's `changes`, and its new value."""

    def lines(j: int, i: int | None = None) -> list[Line]:
        return _lines(Link(step, sheet, layer, j, i), rule)

    arrays = [Each(name, step.old[name].shape, lines) for name in (f"W{layer}", f"b{layer}")]
    return Phase("changes", sheet.title(_("Changes"), layer), arrays, note)
