"""What Numba must know to compile `Lanes`: their type, and how LLVM code becomes a function that kernels call."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_cast, models, overload, register_model

LANES = 8  # in a group, which this module calls a register
# With AVX-512 the processor has room for 32 groups; with AVX2 or NEON, for 8. This never changes a result.
ROOMY = "+avx512f" in (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES)
SEED_REGISTERS = 4 if ROOMY else 2  # one alone would spend most of its time waiting for its last result
VECTOR = ir.VectorType(ir.DoubleType(), LANES)
INDEX = ir.IntType(32)
INLINE = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class Four(NamedTuple):
    """Four positions, to be read or written as one. Adding a number moves them all."""

    first: int
    stride: int


class Eight(NamedTuple):
    first: int
    stride: int


class Flat(NamedTuple):
    """A position counted in single numbers, for one group of any array."""

    at: int


_COUNTS: dict[object, int] = {Four: 4, Eight: 8}


def _class_of(position: Any) -> Any:
    return getattr(position, "instance_class", None)


def _count(position: Any) -> int:
    return _COUNTS.get(_class_of(position), 1)


@overload(operator.add, jit_options=INLINE, strict=False)  # type: ignore[untyped-decorator]
def _move_positions(positions: Any, by: Any) -> Any:
    if _count(positions) == 1:
        return None
    several = positions.instance_class
    return lambda positions, by: several(positions.first + by, positions.stride)


class LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, registers: int) -> None:
        self.registers = registers
        super().__init__(f"Lanes{registers}")

    def unify(self, _context: Any, other: Any) -> Any:
        return LanesType(max(self.registers, other.registers)) if isinstance(other, LanesType) else None


register_model(LanesType)(lambda manager, it: models.PrimitiveModel(manager, it, ir.ArrayType(VECTOR, it.registers)))
lower_cast(LanesType(1), LanesType)(
    lambda _context, builder, _given, wanted, value: cgutils.pack_array(
        builder, [builder.extract_value(value, 0)] * wanted.registers
    )
)


def holds_seeds(array: Any) -> bool:
    return bool(array.ndim == 3)


def broadcast(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), None)
    first = builder.insert_element(empty, value, INDEX(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(INDEX, LANES), None))


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _addresses(context: Any, builder: Any, array: Any, position: Any, kinds: Any) -> list[Any]:
    """For each position in turn, one address, or one for each register of seeds."""
    data = context.make_array(kinds[0])(context, builder, array).data
    if _class_of(kinds[1]) is Flat:
        return [builder.gep(data, [builder.extract_value(position, 0)])]
    width = _registers(kinds[0])
    if holds_seeds(kinds[0]):
        data = builder.bitcast(data, VECTOR.as_pointer())
    if _count(kinds[1]) == 1:
        first = stride = context.cast(builder, position, kinds[1], types.int64)
    else:
        first, stride = cgutils.unpack_tuple(builder, position)
    start = builder.gep(data, [builder.mul(first, first.type(width))])
    slots = [builder.gep(start, [builder.mul(stride, stride.type(n * width))]) for n in range(_count(kinds[1]))]
    return [builder.gep(slot, [INDEX(register)]) for slot in slots for register in range(width)]


def _operand(context: Any, builder: Any, value: Any, given: Any, wanted: str) -> list[Any]:
    if wanted == "count":
        return [context.cast(builder, value, given, types.int64)]
    if isinstance(given, LanesType):
        return list(cgutils.unpack_tuple(builder, value, given.registers))
    return [broadcast(builder, context.cast(builder, value, given, types.float64))]


def _registers(given: Any) -> int:
    if isinstance(given, types.Array):
        return SEED_REGISTERS if holds_seeds(given) else 1
    return given.registers if isinstance(given, LanesType) else _count(given)


def instruction(*parameters: str, result: Any = "lanes", joins: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM code for one register into one that kernels can call on any number.

    A parameter is "lanes", a "count", or first an "address", which callers give as an array and a position.
    An instruction that `joins` gets each operand's registers as a list, and has a single result.
    """

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values, given, wanted = cgutils.unpack_tuple(builder, packed[0]), list(signature.args[0]), parameters
            operands = []
            if wanted[0] == "address":
                operands.append(_addresses(context, builder, values[0], values[1], given))
                values, given, wanted = values[2:], given[2:], wanted[1:]
            operands += [_operand(context, builder, *it) for it in zip(values, given, wanted, strict=True)]
            if joins:
                results = [emit(builder, *operands)]
            else:
                registers = range(max(map(len, operands)))
                results = [emit(builder, *(it[n % len(it)] for it in operands)) for n in registers]
            if result == "lanes":
                return cgutils.pack_array(builder, results)
            return context.get_dummy_value() if result == types.none else results[0]

        def signature_for(_context: Any, *given: Any) -> Any:
            registers = [_registers(kind) for kind in given]
            if parameters[0] == "address":
                registers[0] = 1 if _class_of(given[1]) is Flat else registers[0] * registers[1]
            returned = LanesType(1 if joins else max(registers)) if result == "lanes" else result
            return returned(types.StarArgTuple.from_types(given)), generate

        return intrinsic(signature_for)

    return define


def _define_operator(symbol: Any, name: str) -> None:
    apply = instruction("lanes", "lanes")(lambda builder, a, b: getattr(builder, name)(a, b))
    overload(symbol, jit_options=INLINE)(
        lambda a, b: (lambda a, b: apply(a, b)) if LanesType in (type(a), type(b)) else None
    )


for _symbol, _name in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _symbol), _name)
    _define_operator(getattr(operator, f"i{_symbol}"), _name)
