"""The lines of arithmetic that competing layers share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from app.engine.arithmetic.lines import Each, Line, Phase
from app.engine.arithmetic.terms import HALF, Number, Quantity, Term, call, quantity, setting, sqrt, summed
from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.engine.model import part_key
from app.engine.prototypes import schedule
from app.engine.prototypes.layer import RATE, WINNER, Layer

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step

_MOST_RIVALS = 6


def unit_key(unit: int) -> str:
    return part_key("n1", unit)


def winner_of(step: Step) -> int:
    return int(step.after.machine.layer.noted[WINNER])


def shown_input(layer: Layer, i: Any, value: float) -> Quantity:
    return quantity("u" if layer.normalise else "x", value, i)


def _normalising(layer: Layer, inputs: Floats) -> list[Phase]:
    if not layer.normalise:
        return []
    length = sqrt(summed("k", lambda k, x: quantity("x", x, k) ** 2, inputs))

    def lines(i: int) -> list[Line]:
        formula = quantity("x", inputs[i], i) / length if length.value else None
        return [Line(shown_input(layer, i, layer.x[0, i]), formula, (part_key("n0", i),))]

    return [Phase("normalised", Message(_("The row at length 1")), [Each("n0", inputs.shape, lines)])]


def score(layer: Layer, unit: int) -> Quantity:
    cost = layer.costs[unit]
    return quantity("net", -cost, unit) if layer.by_net else quantity("D", cost, unit)


def scores(layer: Layer, weights: Floats, inputs: Floats) -> list[Phase]:
    """Each unit's net, or its squared distance D."""

    def lines(j: int) -> list[Line]:
        def each(i: int, w: float, x: float) -> Term:
            weight, given = quantity("w", w, j, i), shown_input(layer, i, x)
            return weight * given if layer.by_net else (given - weight) ** 2

        return [Line(score(layer, j), summed("i", each, weights[j], layer.x[0]), (unit_key(j),), "net")]

    title = Message(_("Nets") if layer.by_net else _("Squared distances"))
    return [*_normalising(layer, inputs), Phase("nets", title, [Each("n1", (len(weights),), lines)])]


def winner_phase(winner: int, units: int, rival: Callable[[int], Term], largest: bool) -> Phase:
    pick = np.argmax if largest else np.argmin
    formula = None
    if 1 < units <= _MOST_RIVALS:
        formula = call("argmax" if largest else "argmin", lambda *all_: pick(all_) + 1, *map(rival, range(units)))
    note = _("The largest wins; the first of them on a tie.") if largest else _("The least wins; the first on a tie.")
    # Rounding may settle a near tie differently in the formula.
    line = Line(
        quantity("J", winner + 1),
        formula if formula and formula.value == winner + 1 else None,
        (unit_key(winner),),
        "output",
    )
    return Phase("outputs", Message(_("Winner")), [line], Message(note))


def competition(layer: Layer, weights: Floats, inputs: Floats, winner: int) -> list[Phase]:
    if not len(weights):
        return [*_normalising(layer, inputs), Phase("nets", Message(_("There is no unit yet")), [])]
    choice = winner_phase(winner, len(weights), lambda j: score(layer, j), layer.by_net)
    return [*scores(layer, weights, inputs), choice]


def competition_in(step: Step) -> list[Phase]:
    return competition(step.after.machine.layer, step.old["W"], step.inputs, winner_of(step))


def progress_in(step: Step) -> Term:
    """t / T, in epochs."""
    plan, rows = step.after.machine.schedule, step.before.examples.training
    return quantity("t", schedule.progress(plan, step.after.step) * plan.steps / rows) / setting("T", plan.steps / rows)


def rate_line(step: Step) -> Line:
    machine = step.after.machine
    plan, rate = machine.schedule, machine.layer.noted[RATE]
    if plan.decay == schedule.NONE:
        return Line(setting("α", rate))
    if schedule.has_ended(plan, step.after.step):
        return Line(quantity("α", rate), note=Message(_("The decay is over.")))
    first, done = setting("α", plan.rate, "0"), progress_in(step)
    formulas = {
        schedule.LINEAR: first * (1 - done),
        schedule.EXPONENTIAL: first * Number(schedule.LAST_SHARE) ** done,
        schedule.INVERSE: first / (1 + 2 * done),
        schedule.HALVING: first * HALF**done,
    }
    return Line(quantity("α", rate), formulas[plan.decay], note=Message(_("t counts the epochs gone by.")))


def weight_line(step: Step, array: str, symbol: str, index: tuple[int, int], new: Callable[[Term], Term]) -> Line:
    """`new` makes the formula from the old weight."""
    old = quantity(symbol, step.old[array][index], *index)
    result = quantity(symbol + "′", step.new[array][index], *index)
    return Line(result, new(old), (part_key(array, *index),), "weight")


def winner_changes(step: Step, new: Callable[[Term, Term], Term]) -> Each:
    """`new` makes the formula from the old weight and its input."""
    layer, unit = step.after.machine.layer, winner_of(step)

    def lines(i: int) -> list[Line]:
        return [weight_line(step, "W", "w", (unit, i), lambda w: new(w, shown_input(layer, i, layer.x[0, i])))]

    return Each(part_key("W", unit), step.inputs.shape, lines)


def changes_phase(*content: Line | Each, note: str | None = None) -> Phase:
    return Phase("changes", Message(_("New weights")), content, Message(note) if note else None)
