"""From the descent direction, -∂E/∂w, to a change of weight. Each works on the `Lanes` at `at`."""

from app.engine.compiling import inlined
from app.engine.exponential import clip
from app.engine.lanes import Lanes, Position, if_above, load, multiply_add, sqrt, store
from app.engine.layered.machine import Machine, Optimizer

ADAM_EPSILON = 1e-8
RPROP_GROWTH, RPROP_SHRINKAGE = 1.2, 0.5
RPROP_LEAST_STEP, RPROP_GREATEST_STEP = 1e-6, 50.0


@inlined
def _sign(x: Lanes) -> Lanes:
    return if_above(x, 0.0, 1.0, if_above(0.0, x, -1.0, 0.0))


@inlined
def with_momentum(net: Machine, at: Position, a: Lanes, b: Lanes) -> Lanes:
    """Δw(t) = a b + μ Δw(t−1), where a b is η times the descent."""
    return multiply_add(a, b, net.learning.momentum * load(net.changes, at))


@inlined
def _past_momentum(net: Machine, at: int, change: Lanes) -> Lanes:
    """Add μ₂ Δw(t−2) + μ₃ Δw(t−3) + ..., and move each past change one place back."""
    newer = load(net.changes, at)
    for age in range(len(net.past_momentum)):
        older = load(net.traces, age * len(net.weights) + at)
        change += net.past_momentum[age] * older
        store(net.traces, age * len(net.weights) + at, newer)
        newer = older
    return change


@inlined
def _running_mean(net: Machine, at: int, value: Lanes, decay: float) -> Lanes:
    mean = decay * load(net.traces, at) + (1 - decay) * value
    store(net.traces, at, mean)
    return mean


@inlined
def adam_corrections(net: Machine) -> tuple[float, float]:
    """1 − β₁ᵗ and 1 − β₂ᵗ, which make up for the means having started at 0."""
    return 1 - net.learning.decay ** net.updates[0], 1 - net.learning.square_decay ** net.updates[0]


@inlined
def _adam(net: Machine, at: int, descent: Lanes, rate: float, corrections: tuple[float, float]) -> Lanes:
    mean = _running_mean(net, at, descent, net.learning.decay)
    square = _running_mean(net, len(net.weights) + at, descent * descent, net.learning.square_decay)
    return rate * (mean / corrections[0]) / (sqrt(square / corrections[1]) + ADAM_EPSILON)


@inlined
def _rprop(net: Machine, at: int, descent: Lanes, rate: float) -> Lanes:
    """Each weight's own step grows while its direction holds. On a reversal it shrinks, and waits a turn."""
    step_at = len(net.weights) + at
    agreement = _sign(descent) * load(net.traces, at)
    step = if_above(load(net.traces, step_at), 0.0, load(net.traces, step_at), rate)
    step *= if_above(agreement, 0.0, RPROP_GROWTH, if_above(0.0, agreement, RPROP_SHRINKAGE, 1.0))
    step = clip(step, RPROP_LEAST_STEP, RPROP_GREATEST_STEP)
    direction = if_above(0.0, agreement, 0.0, _sign(descent))
    store(net.traces, at, direction)
    store(net.traces, step_at, step)
    return direction * step


@inlined
def penalised(net: Machine, at: int, descent: Lanes) -> Lanes:
    """The descent with L1 and L2 pulling the weight towards 0."""
    weight = load(net.weights, at)
    return descent - net.learning.l2 * weight - net.learning.l1 * _sign(weight)


@inlined
def optimise(net: Machine, at: int, descent: Lanes, rate: float, corrections: tuple[float, float]) -> Lanes:
    if net.learning.optimizer == Optimizer.SMOOTHING:
        return rate * _running_mean(net, at, descent, net.learning.decay)
    if net.learning.optimizer == Optimizer.ADAM:
        return _adam(net, at, descent, rate, corrections)
    if net.learning.optimizer == Optimizer.RPROP:
        return _rprop(net, at, descent, rate)
    return _past_momentum(net, at, with_momentum(net, at, descent, rate))
