"""eˣ on eight lanes at once; the C library's `exp` takes one number at a time."""

import math

from app.engine.compiling import inlined
from app.engine.lanes import Lanes, exponent_from_low_bits, if_above, multiply_add

_LOG2_E = 1 / math.log(2)
# ln 2 in two parts, so that k times the first is exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding 1.5 * 2⁵² rounds to a whole number and leaves it in the lowest bits.
_ROUNDER = 1.5 * 2.0**52 + 1023
_REACH = 700.0
_TAYLOR = tuple(1 / math.factorial(n) for n in range(14))


@inlined
def clip(x: Lanes, low: float, high: float) -> Lanes:
    return if_above(x, high, high, if_above(low, x, low, x))


@inlined
def _four_terms(first: int, r: Lanes, r2: Lanes) -> Lanes:
    low = multiply_add(r, _TAYLOR[first + 1], _TAYLOR[first])
    return multiply_add(r2, multiply_add(r, _TAYLOR[first + 3], _TAYLOR[first + 2]), low)


@inlined
def exponential_parts(x: Lanes) -> tuple[Lanes, Lanes]:
    """(2ᵏ, eʳ − 1), where x = k ln 2 + r. So eˣ = 2ᵏ (eʳ − 1) + 2ᵏ."""
    x = clip(x, -_REACH, _REACH)
    rounded = multiply_add(x, _LOG2_E, _ROUNDER)
    k = rounded - _ROUNDER
    r = multiply_add(k, -_LN2_LOW, multiply_add(k, -_LN2_HIGH, x))
    r2 = r * r
    r4 = r2 * r2
    high = multiply_add(r4, _four_terms(10, r, r2), _four_terms(6, r, r2))
    low = multiply_add(r2, _four_terms(2, r, r2), r)
    return exponent_from_low_bits(rounded), multiply_add(r4 * r2, high, low)


@inlined
def exp_plus(x: Lanes, constant: float) -> Lanes:
    """eˣ + constant, accurate near x = 0 even when the constant is −1."""
    scale, excess = exponential_parts(x)
    return multiply_add(scale, excess, scale + constant)
