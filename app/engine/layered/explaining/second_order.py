"""A step of Newton's method or of Levenberg-Marquardt: the gradient, the search for λ, and the changes."""

from functools import cached_property

import numpy as np

from app.engine.arithmetic.lines import Explanation, Line, Phase
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Number, Quantity, Term, absolute, quantity, summed
from app.engine.layered.batch_kernels import gather
from app.engine.layered.explaining.changes import Link, change_phase
from app.engine.layered.explaining.optimizers import penalised
from app.engine.layered.explaining.rules import gradient_line, row_phases
from app.engine.layered.explaining.sheet import Index, Sheet
from app.engine.layered.layout import BLOCK
from app.engine.layered.second_order import Quadratic, batch_of
from app.engine.messages import Message, _

_NEWTON = _("H is the Hessian, ∂²E/∂w∂w. If it is positive definite, the pure Newton step, λ = 0, is tried first.")
_MARQUARDT = _("H is JᵀJ, where J holds each output's derivative by each weight. λ is ten times larger at each try.")
_SOLVED = _("A is the inverse of H + λI, and G the whole gradient. m counts the weights that are free to move.")
_AT_REST = _("No damping lowers the error, so the weights stay.")


class _Update:
    """The rule's own search, run again from the weights before the step."""

    def __init__(self, step: Step, sheet: Sheet) -> None:
        twin = step.before.copy()
        self.quadratic = Quadratic(sheet.model, twin.machine, batch_of(twin.rows, step.batch))
        self.attempts = self.quadratic.attempts()
        self.helps = self.attempts[-1].error < self.quadratic.error

    @cached_property
    def _index_of(self) -> dict[int, int]:
        return {at: index for index, at in enumerate(self.quadratic.at.tolist())}

    def damping_phase(self) -> Phase:
        quadratic = self.quadratic
        least = Quantity("σ", quadratic.least_eigenvalue, "min")
        lines = [Line(Quantity("E", quadratic.error, "0"), note=Message(_("The batch's error, with any penalties.")))]
        if quadratic.exact:
            lines.append(
                Line(
                    least,
                    note=Message(_("The least eigenvalue of H. If it is negative, λ outweighs it by a margin μ.")),
                )
            )
        for index, attempt in enumerate(self.attempts):
            lifted = quadratic.exact and attempt.damping and least.value < 0
            formula = 2 * absolute(least) + quantity("μ", attempt.level, index) if lifted else None
            verdict = _("Lower: this step is taken.") if attempt.error < quadratic.error else _("Not lower: rejected.")
            lines.append(Line(quantity("λ", attempt.damping, index), formula))
            if np.isfinite(attempt.error):
                lines.append(Line(quantity("E", attempt.error, index), note=Message(verdict)))
        return Phase("damping", Message(_("Damping")), lines, Message(_NEWTON if quadratic.exact else _MARQUARDT))

    def rule(self, link: Link) -> tuple[list[Line], Term]:
        quadratic, own = self.quadratic, self._index_of[link.at]
        gradient = gradient_line(link, by_error=False)
        whole = Quantity("G", link.turn * quadratic.gradient[own], str(own + 1))
        lines = [
            gradient,
            Line(whole, penalised(link, gradient.result), link.parts),
            Line(quantity("H", quadratic.matrix[own, own], own, own), None, link.parts),
        ]
        if not self.helps:
            return lines, Number(0)

        def product(m: Index, inverse: float, slope: float) -> Term:
            return quantity("A", inverse, own, m) * quantity("G", slope, m)

        # A threshold is a bias turned round, and so are its entries in A and G.
        turns = np.where(link.sheet.uses_threshold & ~quadratic.penalised, -1, 1)
        row = quadratic.solve(self.attempts[-1].damping, np.eye(1, len(turns), own)[0])
        return lines, -summed("m", product, link.turn * turns * row, turns * quadratic.gradient)


def explain_second_order(step: Step) -> Explanation:
    if step.rows_to_come:
        twin = step.before.copy()
        gather(twin.machine, batch_of(twin.rows, step.batch[-1:]), 0, 1)
        return Explanation(row_phases(step, Sheet(twin, step.old)), step.note)
    sheet = Sheet(step.after, step.old, (len(step.batch) - 1) % BLOCK)
    update = _Update(step, sheet)
    note = Message(_SOLVED if update.helps else _AT_REST)
    changes = [change_phase(step, sheet, layer, update.rule, note) for layer in range(sheet.depth, 0, -1)]
    return Explanation([*row_phases(step, sheet), update.damping_phase(), *changes], step.note)
