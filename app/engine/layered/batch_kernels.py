"""Backpropagation's parts as kernels of their own, for the methods that are written in NumPy."""

from app.engine.arrays import Floats
from app.engine.compiling import kernel
from app.engine.layered.backpropagation import gather_batch
from app.engine.layered.layout import BLOCK
from app.engine.layered.machine import Machine
from app.engine.layered.update import apply_changes
from app.engine.loop import Rows


@kernel
def gather(net: Machine, rows: Rows, first: int, last: int) -> None:
    gather_batch(net, rows, first, last)


@kernel
def record_deltas(net: Machine, rows: Rows, first: int, blames: Floats, deltas: Floats) -> None:
    """Keep the blames and deltas of rows.order[first:], a row of activity for each row of those arrays."""
    for start in range(0, len(deltas), BLOCK):
        count = min(BLOCK, len(deltas) - start)
        gather(net, rows, first + start, first + start + count)
        for place in range(count):
            for slot in range(net.row_slots):
                blames[start + place, slot] = net.blames[place * net.row_slots + slot]
                deltas[start + place, slot] = net.deltas[place * net.row_slots + slot]


@kernel
def change_weights(net: Machine, step: int) -> bool:
    return apply_changes(net, step)
