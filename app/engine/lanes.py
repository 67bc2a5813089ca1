"""Numbers that the processor handles as one, for use inside kernels.

A lab's layers are too narrow for a compiler to vectorise by itself. With `Lanes`, a kernel works on
eight neurons at once in ordinary arithmetic, and adds in the same order on every processor.
A plain number beside a `Lanes` stands for copies of itself. Positions are flat and unchecked.

The same code can work on more at once. Loading from `Four` or `Eight` positions gives that many groups of eight,
and an array from `seed_zeros` has at each position a number for each of 16 or 32 runs.
"""

from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from app.engine.arrays import Floats
from app.engine.instructions import INDEX, SEED_REGISTERS, VECTOR, broadcast, call, instruction
from app.engine.instructions import LANES as LANES
from app.engine.instructions import ROOMY as ROOMY
from app.engine.instructions import Eight as Eight
from app.engine.instructions import Flat as Flat
from app.engine.instructions import Four as Four

SEEDS = SEED_REGISTERS * LANES
type Lanes = Any
type Position = Any  # a number, `Four`, `Eight` or `Flat`

_BITS = ir.VectorType(ir.IntType(64), LANES)
_LANE_NUMBERS = ir.Constant(_BITS, list(range(LANES)))


def aligned_zeros(count: int) -> Floats:
    """Zeros that start on a cache line, so that no load straddles two."""
    spare = np.zeros(count + LANES)
    start = -spare.__array_interface__["data"][0] // 8 % LANES
    return spare[start : start + count]


def seed_zeros(count: int) -> Floats:
    return aligned_zeros(count * SEEDS).reshape(count, SEED_REGISTERS, LANES)


def _of_vector(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, VECTOR.as_pointer())


def _first(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _LANE_NUMBERS, broadcast(builder, count))


@instruction("lanes")
def same(builder: Any, number: Any) -> Any:
    """A number in every lane."""
    return number


@instruction("address")
def load(builder: Any, address: Any) -> Any:
    return builder.load(_of_vector(builder, address), align=8)


@instruction("address")
def spread(builder: Any, address: Any) -> Any:
    """What is at one position: a number in every lane, or each seed's own."""
    value = builder.load(address, align=8)
    return value if value.type == VECTOR else broadcast(builder, value)


@instruction("address", joins=True)
def load_each(builder: Any, addresses: Any) -> Any:
    """One number from each of `Eight` positions."""
    value = VECTOR(None)
    for lane, address in enumerate(addresses):
        value = builder.insert_element(value, builder.load(address), INDEX(lane))
    return value


@instruction("address", "lanes", result=types.none)
def store(builder: Any, address: Any, value: Any) -> None:
    builder.store(value, _of_vector(builder, address), align=8)


@instruction("address", "count")
def load_first(builder: Any, address: Any, count: Any) -> Any:
    """At most `count` elements, then zeros."""
    arguments = _of_vector(builder, address), INDEX(8), _first(builder, count), VECTOR(None)
    return call(builder, "masked.load.v8f64.p0", VECTOR, *arguments)


@instruction("address", "count", "lanes", result=types.none)
def store_first(builder: Any, address: Any, count: Any, value: Any) -> None:
    arguments = value, _of_vector(builder, address), INDEX(8), _first(builder, count)
    call(builder, "masked.store.v8f64.p0", ir.VoidType(), *arguments)


@instruction("lanes", "lanes", "lanes")
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""
    return call(builder, "fmuladd.v8f64", VECTOR, a, b, c)


@instruction("lanes", "lanes", "lanes", "lanes")
def if_above(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where value > limit, `otherwise` in the rest."""
    return builder.select(builder.fcmp_ordered(">", value, limit), then, otherwise)


@instruction("lanes", "lanes", joins=True)
def larger_size(builder: Any, size: Any, values: Any) -> Any:
    """max(size, |value|) over all groups, lane by lane, rounded down to six digits. NaN beats every number.

    Only each number's upper half is compared, which any processor can do at once.
    """
    halves = ir.VectorType(INDEX, 2 * LANES)
    upper = ir.Constant(_BITS, [0x7FFFFFFF << 32] * LANES)
    sizes = [*(builder.and_(builder.bitcast(value, _BITS), upper) for value in values), *size]
    words = [builder.bitcast(it, halves) for it in sizes]
    return builder.bitcast(reduce(lambda a, b: call(builder, "smax.v16i32", halves, a, b), words), VECTOR)


@instruction("lanes", "lanes", result=types.boolean)
def all_within(builder: Any, size: Any, limit: Any) -> Any:
    """For one group, such as `larger_size` gives."""
    outside = builder.bitcast(builder.fcmp_unordered(">", size, limit), ir.IntType(LANES))
    return builder.icmp_unsigned("==", outside, outside.type(0))


@instruction("lanes")
def exponent_from_low_bits(builder: Any, value: Any) -> Any:
    """2ᵏ, given a number whose lowest bits hold k + 1023."""
    return builder.bitcast(builder.shl(builder.bitcast(value, _BITS), ir.Constant(_BITS, [52] * LANES)), VECTOR)


@instruction("lanes", result=types.float64, joins=True)
def first_lane(builder: Any, values: Any) -> Any:
    return builder.extract_element(values[0], INDEX(0))


@instruction("lanes", joins=True)
def totals(builder: Any, groups: Any) -> Any:
    """The sum of each of eight groups: ((a + b) + (c + d)) + ((e + f) + (g + h))."""
    for apart in (1, 2, 4):
        # Lanes stay as near their place as they can, which makes for the quickest shuffles.
        lows = [lane - apart + LANES if lane & apart else lane for lane in range(LANES)]
        picks = [ir.Constant(ir.VectorType(INDEX, LANES), [lane + more for lane in lows]) for more in (0, apart)]
        pairs = zip(groups[::2], groups[1::2], strict=True)
        groups = [builder.fadd(*(builder.shuffle_vector(a, b, pick) for pick in picks)) for a, b in pairs]
    return groups[0]


def _lanewise(name: str, count: int) -> Any:
    return instruction(*["lanes"] * count)(lambda builder, *values: call(builder, f"{name}.v8f64", VECTOR, *values))


magnitude = _lanewise("fabs", 1)
log = _lanewise("log", 1)
sqrt = _lanewise("sqrt", 1)
power = _lanewise("pow", 2)
