"""eˣ on many lanes at once; the C library's `exp` takes one number at a time."""

import math

from app.engine.compiling import inlined
from app.engine.lanes import Lanes, exponent_from_low_bits, if_above, multiply_add

_LOG2_E = 1 / math.log(2)
_LOG2_E_SHORTFALL = 1.4109200603052237e-17  # as a share of it
# Adding 1.5 * 2⁵² rounds to a whole number and leaves it in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_REACH = 700.0
# A polynomial fitted to (2ʳ − 1) / r between −½ and ½, lowest power first.
_FIT = (
    0.6931471805599453,
    0.24022650695910097,
    0.0555041086648216,
    0.009618129107606888,
    0.0013333558146416936,
    0.0001540353044173605,
    1.525273382983612e-05,
    1.321544258792169e-06,
    1.0178062445845774e-07,
    7.072585949269223e-09,
    4.4549605981865186e-10,
)


@inlined
def clip(x: Lanes, low: float, high: float) -> Lanes:
    x = if_above(low, x, low, x)
    return if_above(x, high, high, x)


@inlined
def _two_terms(first: int, r: Lanes) -> Lanes:
    return multiply_add(r, _FIT[first + 1], _FIT[first])


@inlined
def _fitted(r: Lanes) -> Lanes:
    """Grouped so that few operations wait for another: a step of training is one long chain of such waits."""
    r2 = r * r
    r4 = r2 * r2
    low = multiply_add(r2, _two_terms(2, r), _two_terms(0, r))
    middle = multiply_add(r2, _two_terms(6, r), _two_terms(4, r))
    high = multiply_add(r2, _FIT[10], _two_terms(8, r))
    return multiply_add(r4 * r4, high, multiply_add(r4, middle, low))


@inlined
def exp_plus(x: Lanes, constant: float, factor: float = 1.0) -> Lanes:
    """exp(factor x) + constant, accurate near x = 0 even when the constant is −1. It never overflows."""
    x = clip(x, -_REACH / abs(factor), _REACH / abs(factor))
    # exp(factor x) = 2ᵏ 2ʳ, for a whole k and a small r.
    rounded = multiply_add(x, factor * _LOG2_E, _ROUNDER)
    r = multiply_add(x, factor * _LOG2_E, _ROUNDER - rounded)
    scale = exponent_from_low_bits(rounded) * multiply_add(x, factor * _LOG2_E_SHORTFALL, 1.0)
    return multiply_add(scale * r, _fitted(r), scale + constant)
