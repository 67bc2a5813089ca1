"""Eight numbers that the processor handles as one, for use inside kernels.

A lab's layers are too narrow for a compiler to vectorise by itself. With `Lanes`, a kernel works on
eight neurons at once in ordinary arithmetic, and adds in the same order on every processor.
A plain number beside a `Lanes` stands for eight copies of itself. Positions are flat and unchecked.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from app.engine.arrays import Floats

LANES = 8
Lanes: TypeAlias = Any

_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)
_INDEX = ir.IntType(32)
_LANE_NUMBERS = ir.Constant(_BITS, list(range(LANES)))


def aligned_zeros(count: int) -> Floats:
    """Zeros that start on a cache line, so that no load straddles two."""
    spare = np.zeros(count + LANES)
    start = -spare.__array_interface__["data"][0] // 8 % LANES
    return spare[start : start + count]


_lanes = type("LanesType", (types.Type,), {})("Lanes")
register_model(type(_lanes))(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _broadcast(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), None)
    first = builder.insert_element(empty, value, _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INDEX, LANES), None))


def _instruction(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM code into one that kernels can call."""

    def convert(context: Any, builder: Any, value: Any, given: Any, wanted: Any) -> Any:
        if wanted is types.Array:
            return context.make_array(given)(context, builder, value).data
        if wanted == _lanes and given != _lanes:
            return _broadcast(builder, context.cast(builder, value, given, types.float64))
        return context.cast(builder, value, given, wanted)

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            arguments = zip(cgutils.unpack_tuple(builder, packed[0]), signature.args[0], parameters, strict=True)
            value = emit(builder, *(convert(context, builder, *argument) for argument in arguments))
            return context.get_dummy_value() if result == types.none else value

        def signature_for(_context: Any, *given: Any) -> Any:
            return result(types.StarArgTuple.from_types(given)), generate

        return intrinsic(signature_for)

    return define


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _address(builder: Any, data: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(data, [at]), _VECTOR.as_pointer())


def _first(builder: Any, count: Any) -> Any:
    return builder.icmp_signed("<", _LANE_NUMBERS, _broadcast(builder, count))


@_instruction(_lanes, _lanes)
def same(builder: Any, number: Any) -> Any:
    """Eight copies of a number."""
    return number


@_instruction(_lanes, types.Array, types.int64)
def load(builder: Any, data: Any, at: Any) -> Any:
    return builder.load(_address(builder, data, at), align=8)


@_instruction(_lanes, types.Array, types.int64)
def spread(builder: Any, data: Any, at: Any) -> Any:
    """Eight copies of one element."""
    return _broadcast(builder, builder.load(builder.gep(data, [at])))


@_instruction(types.none, types.Array, types.int64, _lanes)
def store(builder: Any, data: Any, at: Any, value: Any) -> None:
    builder.store(value, _address(builder, data, at), align=8)


@_instruction(_lanes, types.Array, types.int64, types.int64)
def load_first(builder: Any, data: Any, at: Any, count: Any) -> Any:
    """At most `count` elements, then zeros."""
    arguments = _address(builder, data, at), _INDEX(8), _first(builder, count), _VECTOR(None)
    return _call(builder, "masked.load.v8f64.p0", _VECTOR, *arguments)


@_instruction(types.none, types.Array, types.int64, types.int64, _lanes)
def store_first(builder: Any, data: Any, at: Any, count: Any, value: Any) -> None:
    arguments = value, _address(builder, data, at), _INDEX(8), _first(builder, count)
    _call(builder, "masked.store.v8f64.p0", ir.VoidType(), *arguments)


@_instruction(_lanes, _lanes, _lanes, _lanes)
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c"""
    return _call(builder, "fmuladd.v8f64", _VECTOR, a, b, c)


@_instruction(_lanes, _lanes, _lanes, _lanes, _lanes)
def if_above(builder: Any, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where value > limit, `otherwise` in the rest."""
    return builder.select(builder.fcmp_ordered(">", value, limit), then, otherwise)


@_instruction(_lanes, _lanes, _lanes)
def larger_size(builder: Any, size: Any, value: Any) -> Any:
    """max(size, |value|), in which NaN beats every number."""
    magnitude = _call(builder, "fabs.v8f64", _VECTOR, value)
    bits = _call(builder, "smax.v8i64", _BITS, builder.bitcast(size, _BITS), builder.bitcast(magnitude, _BITS))
    return builder.bitcast(bits, _VECTOR)


@_instruction(types.boolean, _lanes, _lanes)
def all_within(builder: Any, value: Any, limit: Any) -> Any:
    outside = builder.bitcast(builder.fcmp_unordered(">", value, limit), ir.IntType(LANES))
    return builder.icmp_unsigned("==", outside, outside.type(0))


@_instruction(_lanes, _lanes)
def exponent_from_low_bits(builder: Any, value: Any) -> Any:
    """2ᵏ, given a number whose lowest bits hold k + 1023."""
    return builder.bitcast(builder.shl(builder.bitcast(value, _BITS), ir.Constant(_BITS, [52] * LANES)), _VECTOR)


@_instruction(types.float64, _lanes)
def total(builder: Any, value: Any) -> Any:
    for half in (4, 2, 1):
        partners = ir.Constant(ir.VectorType(_INDEX, LANES), [lane ^ half for lane in range(LANES)])
        value = builder.fadd(value, builder.shuffle_vector(value, value, partners))
    return builder.extract_element(value, _INDEX(0))


@_instruction(_lanes, _lanes, _lanes)
def add_pairs(builder: Any, a: Any, b: Any) -> Any:
    """The sums of neighbouring lanes, a's and then b's. Three rounds of this total eight Lanes at once."""
    evens, odds = (ir.Constant(ir.VectorType(_INDEX, LANES), list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.fadd(builder.shuffle_vector(a, b, evens), builder.shuffle_vector(a, b, odds))


def _lanewise(name: str, count: int) -> Any:
    return _instruction(_lanes, *[_lanes] * count)(
        lambda builder, *values: _call(builder, f"{name}.v8f64", _VECTOR, *values)
    )


log = _lanewise("log", 1)
sqrt = _lanewise("sqrt", 1)
power = _lanewise("pow", 2)


def _define_operator(symbol: Any, name: str) -> None:
    apply = _instruction(_lanes, _lanes, _lanes)(lambda builder, a, b: getattr(builder, name)(a, b))
    overload(symbol, jit_options={"forceinline": True, "_nrt": False})(
        lambda a, b: (lambda a, b: apply(a, b)) if _lanes in (a, b) else None
    )


for _symbol, _name in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _symbol), _name)
    _define_operator(getattr(operator, f"i{_symbol}"), _name)
