"""Backpropagation for many runs at once, one in each lane. The rule and the closing of an epoch are a lone run's."""

from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.lanes import SEEDS, same, spread, store
from app.engine.layered.backpropagation import backpropagate
from app.engine.layered.forward import forward, present, row_loss
from app.engine.layered.machine import Machine
from app.engine.layered.update import SOUND
from app.engine.loop import Ending, Lesson, Plan, Rows, close_epoch
from app.engine.randomness import branch, shuffle

FLYING, EMPTY = -1, -2  # a lane holds one of these, or the `Ending` of its run


class Flock(NamedTuple):
    net: Machine
    dealt: Rows  # the next few batches, in which each lane has its own rows
    losses: Floats  # of the training, validation and test rows
    measured: Any  # which of those are of the present weights

    # By lane
    status: Integers
    clocks: Any
    streams: Any
    orders: Integers
    curves: Floats


@inlined
def _deal(flock: Flock, table: Floats, dealt: Floats, first: int, count: int, shuffled: bool) -> None:
    width = table.shape[1]
    if not shuffled:
        for at in range(count * width):
            store(dealt, at, spread(table, first * width + at))
        return
    for place in range(count):
        for column in range(width):
            for lane in range(SEEDS):
                row = flock.orders[lane, np.uint64(first + place)]
                dealt.flat[(place * width + column) * SEEDS + lane] = table[np.uint64(row), column]


@inlined
def _drop_diverged(flock: Flock) -> None:
    net = flock.net
    for lane in range(SEEDS):
        sound = True
        for at in range(lane, net.weights.size, SEEDS):
            if not (abs(net.weights.flat[at]) <= SOUND and abs(net.descents.flat[at]) <= SOUND):
                sound = False
        if not sound:
            if flock.status[lane] == FLYING:
                flock.status[lane] = Ending.DIVERGED.value
            for array in (net.weights, net.changes, net.traces):  # or every step would report it again
                for at in range(lane, array.size, SEEDS):
                    array.flat[at] = 0


@inlined
def _train_epoch(flock: Flock, rows: Rows, plan: Plan) -> None:
    training, dealt = rows.validation_start, flock.dealt
    if plan.shuffle:
        for lane in range(SEEDS):
            shuffle(flock.orders[lane], branch(flock.streams[lane], flock.clocks[lane].epoch))
    for start in range(0, training, len(dealt.order)):
        count = min(len(dealt.order), training - start)
        _deal(flock, rows.inputs, dealt.inputs, start, count, plan.shuffle)
        _deal(flock, rows.targets, dealt.targets, start, count, plan.shuffle)
        for first in range(0, count, plan.batch_size):
            last = min(first + plan.batch_size, count)
            if backpropagate(flock.net, dealt, first, last, start + last) == Lesson.DIVERGED:
                _drop_diverged(flock)


@kernel
def _measure(net: Machine, rows: Rows, first: int, last: int, losses: Floats, part: int) -> None:
    loss = same(0.0)
    for row in range(first, last):
        present(net, rows.inputs, row, 0)
        forward(net, 1)
        loss += row_loss(net, rows.targets, row, 0)
    store(losses, part, loss)


@inlined
def _lane_loss(seat: tuple[Flock, int], rows: Rows, first: int, last: int) -> float:
    """The first lane that asks has the error measured for all."""
    flock, lane = seat
    part = 0 if first == 0 else 1 if first < rows.test_start else 2
    if not flock.measured[part]:
        _measure(flock.net, rows, first, last, flock.losses, part)
        flock.measured[part] = True
    return float(flock.losses.flat[part * SEEDS + lane])


@kernel
def fly(flock: Flock, rows: Rows, plan: Plan) -> None:
    """Train whole epochs until some run has ended."""
    all_flying = True
    while all_flying:
        _train_epoch(flock, rows, plan)
        for part in range(len(flock.measured)):
            flock.measured[part] = False
        for lane in range(SEEDS):
            if flock.status[lane] == FLYING:
                clock = flock.clocks[lane]
                clock.step += rows.validation_start
                ending = close_epoch(_lane_loss, (flock, lane), rows, clock, plan, flock.curves[lane])
                if ending != Ending.ARRIVED or clock.epoch >= plan.until_epoch or clock.step >= plan.until_step:
                    flock.status[lane] = ending.value
            all_flying &= flock.status[lane] < 0
