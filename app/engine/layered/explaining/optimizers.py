"""Each first-order method's step as a formula, given the gradient g = ∂E/∂w."""

from app.engine.arithmetic.lines import Line
from app.engine.arithmetic.terms import Quantity, Term, cases, clip, compare, setting, sign, sqrt
from app.engine.arrays import Floats
from app.engine.layered import optimizers
from app.engine.layered.explaining.changes import Link
from app.engine.layered.machine import Optimizer

BEFORE = "t−1"


def _kept(link: Link, name: str) -> tuple[Floats, Floats]:
    """One of the optimiser's arrays, before and after the step."""
    by_weight = link.sheet.model.by_weight
    return by_weight(link.step.before.state)[name], by_weight(link.step.after.state)[name]


def _trace(link: Link, name: str, symbol: str, turn: int = 1) -> tuple[Quantity, Quantity]:
    before, after = _kept(link, name)
    return link.named(symbol, turn * before[link.at], BEFORE), link.named(symbol, turn * after[link.at])


def with_momentum(link: Link, move: Term) -> Term:
    machine = link.sheet.machine
    if machine.learning.momentum:
        move += setting("μ", machine.learning.momentum) * link.move(_kept(link, "change")[0], BEFORE)
    for age, share in enumerate(machine.past_momentum, 2):
        move += setting("μ", share, str(age)) * link.move(_kept(link, f"change_{age}")[0], f"t−{age}")
    return move


def penalised(link: Link, gradient: Term) -> Term:
    learning = link.sheet.machine.learning
    if link.i is not None and learning.l2:
        gradient += setting("λ", learning.l2, "2") * link.old
    if link.i is not None and learning.l1:
        gradient += setting("λ", learning.l1, "1") * sign(link.old)
    return gradient


def _smoothing(link: Link, gradient: Term) -> tuple[list[Line], Term]:
    share = setting("β", link.sheet.machine.learning.decay)
    before, smoothed = _trace(link, "smoothed", "v", link.turn)
    return [Line(smoothed, share * before - (1 - share) * gradient, link.parts)], link.rate * smoothed


def _adam(link: Link, gradient: Term) -> tuple[list[Line], Term]:
    machine = link.sheet.machine
    first, second = setting("β", machine.learning.decay, "1"), setting("β", machine.learning.square_decay, "2")
    updates, epsilon = setting("t", machine.updates[0]), setting("ε", optimizers.ADAM_EPSILON)
    mean_before, mean = _trace(link, "mean", "m", -link.turn)  # the kernel keeps the mean of −g
    square_before, square = _trace(link, "mean_square", "v")
    lines = [
        Line(mean, first * mean_before + (1 - first) * gradient, link.parts),
        Line(square, second * square_before + (1 - second) * gradient**2, link.parts),
    ]
    return lines, -link.rate * ((mean / (1 - first**updates)) / (sqrt(square / (1 - second**updates)) + epsilon))


def _rprop(link: Link, gradient: Term) -> tuple[list[Line], Term]:
    last_sign, _ = _trace(link, "direction", "s", -link.turn)
    size_before, size = _trace(link, "step_size", "Δ")
    start = size_before if size_before.value else link.rate
    held, turned = (compare(sign(gradient) * last_sign, order, 0) for order in "><")
    resized = cases(
        (optimizers.RPROP_GROWTH * start, held), (optimizers.RPROP_SHRINKAGE * start, turned), otherwise=start
    )
    bounds = optimizers.RPROP_LEAST_STEP, optimizers.RPROP_GREATEST_STEP
    line = Line(size, clip(resized, *bounds) if size.value in bounds else resized, link.parts)
    return [line], cases((0, turned), otherwise=-sign(gradient) * size)


def optimised(link: Link, gradient: Term) -> tuple[list[Line], Term]:
    methods = {Optimizer.SMOOTHING: _smoothing, Optimizer.ADAM: _adam, Optimizer.RPROP: _rprop}
    if method := methods.get(Optimizer(link.sheet.machine.learning.optimizer)):
        return method(link, gradient)
    return [], with_momentum(link, -link.rate * gradient)
