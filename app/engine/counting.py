"""`range` for the short loops of kernels.

LLVM unrolls a loop whose length it can work out, and prepares a pointer for each array in it. For a layer of a few
neurons, those preparations take longer than the loop. It cannot work out the length of this one.
"""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model


class _Counter(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Counter", types.int64)


_FIELDS = [("next", types.EphemeralPointer(types.int64)), ("stop", types.int64), ("step", types.int64)]
register_model(_Counter)(lambda manager, kind: models.StructModel(manager, kind, _FIELDS))


def _start(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    counter = context.make_helper(builder, _Counter())
    counter.next = cgutils.alloca_once(builder, arguments[0].type)
    builder.store(arguments[0], counter.next)
    counter.stop, counter.step = arguments[1:]
    return counter._getvalue()


def _advance(context: Any, builder: Any, _signature: Any, arguments: Any, result: Any) -> None:
    counter = context.make_helper(builder, _Counter(), arguments[0])
    value = builder.load(counter.next)
    result.set_valid(builder.icmp_signed("<", value, counter.stop))
    result.yield_(value)
    # Empty assembly code, which for all the optimiser knows may change the number.
    hidden = builder.asm(
        ir.FunctionType(value.type, [value.type]), "", "=r,0", [builder.add(value, counter.step)], False
    )
    for promise in ("readnone", "nounwind", "willreturn"):
        set.add(hidden.attributes, promise)
    builder.store(hidden, counter.next)


lower_builtin("iternext", _Counter)(iternext_impl(RefType.UNTRACKED)(_advance))

# few(start, stop, step), for a step above 0.
few: Callable[[int, int, int], Iterator[int]] = intrinsic(
    lambda _context, start, stop, step: (_Counter()(types.int64, types.int64, types.int64), _start)
)
