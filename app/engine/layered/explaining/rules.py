"""Whole steps: the perceptron's correction, the delta rule and backpropagation."""

from dataclasses import replace
from functools import partial

import numpy as np

from app.engine.arithmetic.lines import Explanation, Line, Phase
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Quantity, Term, cases, compare, setting, summed, whole_sum
from app.engine.arrays import Floats
from app.engine.layered.explaining.answer import error_phase, forward_phases
from app.engine.layered.explaining.changes import Link, change_phase
from app.engine.layered.explaining.deltas import delta_phase
from app.engine.layered.explaining.optimizers import optimised, penalised, with_momentum
from app.engine.layered.explaining.sheet import Index, Sheet
from app.engine.layered.layout import BLOCK
from app.engine.layered.machine import Optimizer
from app.engine.messages import Message, _
from app.engine.run import Run


def answer_phases(run: Run, inputs: Floats) -> list[Phase]:
    """The forward pass for any row of scaled inputs."""
    twin = run.copy()
    twin.model.respond(twin.machine, inputs[None, :])
    return forward_phases(Sheet(twin, twin.weights))


def explain_correction(step: Step) -> Explanation:
    sheet = Sheet(step.after, step.old)

    def rule(link: Link) -> tuple[list[Line], Term]:
        if not sheet.machine.learning.towards_target:
            return [], link.times_source(link.rate * sheet.error(link.j))
        t, y = sheet.of_output("t", step.targets[link.j], link.j), sheet.output(1, link.j)
        return [], cases((link.times_source(link.rate * t), compare(y, "≠", t)), otherwise=0)

    right = not sheet.read(sheet.machine.blames, 1).any()
    note = Message(_("The answer was right, so nothing changes.")) if right else None
    phases = [*forward_phases(sheet), error_phase(sheet, step.targets, None)]
    return Explanation([*phases, change_phase(step, sheet, 1, rule, note)])


def _pull(link: Link, by_error: bool, place: int | None = None) -> tuple[float, Quantity]:
    """δ as a factor and a quantity: the delta rule writes it as e or 2 e."""
    sheet = replace(link.sheet, place=place) if place is not None else link.sheet
    return (
        (sheet.machine.learning.error_factor, sheet.error(link.j)) if by_error else (1, sheet.delta(link.layer, link.j))
    )


def gradient_line(link: Link, by_error: bool) -> Line:
    machine, count = link.sheet.machine, len(link.step.batch)
    gradient = link.named("g", -link.turn * machine.descents[link.at])

    def of_row(p: Index, place: float = 0) -> Term:
        factor, pull = _pull(link, by_error, int(place))
        when = "" if count == 1 else p if isinstance(p, str) else str(p + 1)
        return link.times_source(factor * replace(pull, when=when), int(place), when)

    divides = machine.learning.mean_of_batch and count > 1
    if count <= BLOCK:
        total = summed("p", of_row, np.arange(float(count)))
    else:  # the kernel keeps only the last block of rows
        total = whole_sum("p", of_row("p"), -gradient.value * (count if divides else 1))
    return Line(gradient, -(total / setting("P", count) if divides else total), link.parts)


def _descend(by_error: bool, link: Link) -> tuple[list[Line], Term]:
    learning = link.sheet.machine.learning
    if learning.optimizer == Optimizer.SGD and len(link.step.batch) == 1 and not (learning.l1 or learning.l2):
        factor, pull = _pull(link, by_error)
        return [], with_momentum(link, link.times_source(factor * link.rate * pull))
    line = gradient_line(link, by_error)
    workings, formula = optimised(link, penalised(link, line.result))
    return [line, *workings], formula


def row_phases(step: Step, sheet: Sheet) -> list[Phase]:
    """A row's way through the network and back, before any weight changes."""
    deltas = [delta_phase(sheet, layer, step.targets) for layer in range(sheet.depth, 0, -1)]
    return [*forward_phases(sheet), error_phase(sheet, step.targets, step.loss), *deltas]


def explain_descent(step: Step, by_error: bool = False) -> Explanation:
    """Backpropagation; or, `by_error`, the delta rule, which needs no deltas."""
    count = len(step.batch)
    waits = step.rows_to_come > 0
    sheet = Sheet(step.alone, step.old) if waits else Sheet(step.after, step.old, (count - 1) % BLOCK)
    layers = range(sheet.depth, 0, -1)
    early = sheet.machine.learning.update_before_deltas
    phases = [*forward_phases(sheet), error_phase(sheet, step.targets, step.loss)]
    deltas = [] if by_error else [delta_phase(sheet, it, step.targets, step.new if early else None) for it in layers]
    if waits:
        return Explanation([*phases, *deltas], step.note)
    changes = [change_phase(step, sheet, layer, partial(_descend, by_error)) for layer in layers]
    backward = [phase for pair in zip(deltas, changes, strict=True) for phase in pair] if early else deltas + changes
    return Explanation([*phases, *backward], step.note)
