"""Lines of arithmetic that several memories share."""

from collections.abc import Callable

import numpy as np

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Quantity, Term, cases, compare, quantity, summed
from app.engine.arrays import Floats
from app.engine.memories.lesions import places
from app.engine.memories.recall import Recall
from app.engine.memories.storing import pseudo_inverse
from app.engine.messages import Message, _
from app.engine.model import part_key

Formula = Callable[[int, int], Term | None]
_ALREADY = Message(_("Each row is stored once, in the first epoch. This step changes nothing."))


def is_first_showing(step: Step) -> bool:
    return step.before.step < step.before.examples.training


def nothing_stored() -> Explanation:
    return Explanation([Phase("changes", Message(_("Changes")), [Line(quantity("ΔW", 0))])], _ALREADY)


def signs_phase(*sides: tuple[str, str, Floats, float]) -> list[Phase]:
    """Each side is (its letter as ±1, its letter in the data, its values as ±1, the data's lower level)."""

    def each(letter: str, given: str, values: Floats, low: float) -> Each:
        def line(i: int) -> list[Line]:
            raw = quantity(given, values[i] if low < 0 else (values[i] + 1) / 2, i)
            return [Line(quantity(letter, values[i], i), raw if low < 0 else 2 * raw - 1)]

        return Each(letter, values.shape, line)

    return [Phase("signs", Message(_("The pattern as −1 and 1")), [each(*side) for side in sides])]


def changes_phase(step: Step, formula: Formula, *further: Line | Each, only_row: int | None = None) -> Phase:
    """A line for each weight. `formula` gives None where there is no link."""
    old, new, state = step.old["W"], step.new["W"], step.before.state
    injured = {*places(step.after.state, "cut_at").tolist(), *places(state, "frozen_at").tolist()}

    def line(j: int, i: int) -> list[Line]:
        term, hurt = formula(j, i), j * new.shape[1] + i in injured
        note = Message(_("cut or frozen")) if hurt else None if term else Message(_("no link"))
        change = quantity("Δw", new[j, i] - (old[j, i] if j < len(old) else 0), j, i)
        return [Line(change, None if hurt else term, (part_key("W", j, i),), "change", note)]

    row = only_row or 0
    each = Each("W", new.shape, line) if only_row is None else Each("w", new.shape[1:], lambda i: line(row, i))
    return Phase("changes", Message(_("Changes")), [each, *further])


def correction(keys: Floats, values: Floats) -> tuple[Phase, Formula]:
    """Greville's form of what the last pair adds under the pseudo-inverse rule: ΔW = e gᵀ."""
    errors = values[-1] - values[:-1].T @ (pseudo_inverse(keys[:-1]) @ keys[-1])
    gains = pseudo_inverse(keys)[-1]
    note = _("e is what the earlier patterns' matrix gets wrong for this key; g is its row of the pseudo-inverse.")
    content = [
        Each("e", errors.shape, lambda j: [Line(quantity("e", errors[j], j), role="error")]),
        Each("g", gains.shape, lambda i: [Line(quantity("g", gains[i], i))]),
    ]
    phase = Phase("error", Message(_("Correction")), content, Message(note))
    return phase, lambda j, i: quantity("e", errors[j], j) * quantity("g", gains[i], i)


def weighted(weights: Floats, sources: Floats, letter: str, unit: int, transposed: bool = False) -> Term:
    def product(i: int | str, weight: float, source: float) -> Term:
        return quantity("w", weight, *((i, unit) if transposed else (unit, i))) * quantity(letter, source, i)

    return summed("i", product, weights, sources)


def decision(net: Quantity, result: Quantity, before: float, low: float, fires_on_tie: bool) -> Line:
    kept = Quantity(result.name, float(before), result.below, when=_("old"))
    if fires_on_tie:
        return Line(result, cases((1, compare(net, "≥", 0)), otherwise=low), role="output")
    return Line(result, cases((1, compare(net, ">", 0)), (low, compare(net, "<", 0)), otherwise=kept), role="output")


def energy_line(recall: Recall, update: int, formula: Callable[[Quantity], Term] | None = None) -> Line:
    """`formula` takes the energy before. It is left out where it does not hold, as with one-way links."""
    assert recall.energies is not None
    before, after = recall.energies[update - 1 : update + 1]
    term = formula(quantity("E", before, when=_("old"))) if formula else None
    holds = term is not None and np.isclose(term.value, after, rtol=1e-9, atol=1e-13)
    return Line(quantity("E", after), term if holds else None)
