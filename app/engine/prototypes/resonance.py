"""The kernels of adaptive resonance. On rows of 0 and 1, min is AND, so ART1 and fuzzy ART share them."""

from typing import NamedTuple

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.loop import Lesson, Rows, compile_loop
from app.engine.prototypes.model import NO_UNIT

NET, MATCH = 0, 1
CHOSEN, RIVALS, REFUSED = range(3)  # places in `Categories.outcome`
SLACK = 1e-12  # a match that equals the vigilance passes, however the division rounds


class Categories(NamedTuple):
    templates: Floats
    bottom_up: Floats  # of ART1
    used: Floats  # its one number is how many categories are in use
    fuzzy: bool
    vigilance: float
    choice: float  # α
    gain: float  # of the bottom-up weights
    rate: float
    free_competes: bool
    # The last step's search is part of the state, so that any moment of a run can show it.
    searched: Floats  # each category's net and match
    outcome: Floats
    before: Floats  # the chosen category's template until that step
    x: Floats
    scores: Floats  # like `searched`, for answers


@inlined
def _present(net: Categories, inputs: Floats, row: int) -> float:
    """Fuzzy ART follows the row with its complement. Returns |x|."""
    size, total = inputs.shape[1], 0.0
    for i in range(size):
        net.x[i] = min(max(inputs[row, i], 0.0), 1.0)
        total += net.x[i]
        if net.fuzzy:
            net.x[size + i] = 1 - net.x[i]
    return float(size) if net.fuzzy else total


@inlined
def _search(net: Categories, size: float, scores: Floats) -> int:
    """The category of largest net among those that match. Every one with a larger net would have been reset."""
    chosen = NO_UNIT
    for j in range(int(net.used[0])):
        shared = own = upward = 0.0
        for i in range(len(net.x)):
            shared += min(net.x[i], net.templates[j, i])
            own += net.templates[j, i]
            upward += net.x[i] * net.bottom_up[j, i]
        scores[j, NET] = shared / (net.choice + abs(own)) if net.fuzzy else upward
        scores[j, MATCH] = shared / size
        if scores[j, MATCH] >= net.vigilance - SLACK and (
            chosen == NO_UNIT or scores[j, NET] > scores[chosen, NET] + SLACK
        ):
            chosen = j
    return chosen


@inlined
def resonance_rule(net: Categories, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """t = β min(x, t) + (1 − β) t, and for ART1 b = gain · t / (α + |t|)."""
    size, used, width = _present(net, rows.inputs, rows.order[first]), int(net.used[0]), len(net.x)
    chosen = _search(net, size, net.searched)
    net.outcome[RIVALS] = used
    if used < len(net.templates):
        free_net = size / (net.choice + width) if net.fuzzy else size / (1 + width)
        net.searched[used, NET], net.searched[used, MATCH] = free_net, 1.0
        if chosen == NO_UNIT or (net.free_competes and free_net > net.searched[chosen, NET] + SLACK):
            chosen, net.used[0] = used, used + 1
    net.outcome[CHOSEN] = chosen
    if chosen == NO_UNIT:
        net.outcome[REFUSED] += 1
        return Lesson.NOTHING_TO_LEARN
    rate, changed, own = 1.0 if chosen == used else net.rate, chosen == used, 0.0
    for i in range(width):
        old = 1.0 if chosen == used else net.templates[chosen, i]
        new = rate * net.x[i] + (1 - rate) * old if net.x[i] < old - SLACK else old
        net.before[i], net.templates[chosen, i] = old, new
        changed |= new != old
        own += new
    if not net.fuzzy:
        for i in range(width):
            net.bottom_up[chosen, i] = net.gain * net.templates[chosen, i] / (net.choice + abs(own))
    return Lesson.LEARNED if changed else Lesson.NOTHING_TO_LEARN


@inlined
def _mismatch(net: Categories, chosen: int) -> float:
    return 1.0 if chosen == NO_UNIT else max(1 - float(net.scores[chosen, MATCH]), 0.0)


@inlined
def mismatches(net: Categories, rows: Rows, first: int, last: int) -> float:
    total = 0.0
    for row in range(first, last):
        total += _mismatch(net, _search(net, _present(net, rows.inputs, row), net.scores))
    return total


@kernel
def find_categories(net: Categories, inputs: Floats, winners: Integers, misfits: Floats) -> None:
    for row in range(len(inputs)):
        winners[row] = _search(net, _present(net, inputs, row), net.scores)
        misfits[row] = _mismatch(net, winners[row])


LOOP = compile_loop(resonance_rule, mismatches)
