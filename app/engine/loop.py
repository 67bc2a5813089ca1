"""The one training loop. It owns row order, stop rules and the error curve; a rule only learns."""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined, kernel
from app.engine.curve import last_slot
from app.engine.randomness import branch, shuffle

WEIGHT_CEILING = 1e100
OFF = -1

# Where a run stands. With the model's arrays, this is its whole state.
CLOCK = np.dtype(
    [
        ("step", "i8"),
        ("epoch", "i8"),
        ("cursor", "i8"),  # rows of this epoch that are done
        ("batch_start", "i8"),
        ("repeats", "i8"),  # of the row under the cursor
        ("corrections", "i8"),  # in this epoch
        ("error", "f8"),
        ("validation_error", "f8"),
        ("test_error", "f8"),
        ("best_validation_error", "f8"),
        ("best_epoch", "i8"),
        ("best_step", "i8"),
    ]
)


class Rows(NamedTuple):
    """Training rows first, then validation rows, then test rows."""

    inputs: Floats
    targets: Floats
    answers: Floats  # the outputs at the last error pass
    order: Integers  # the training rows, as this epoch presents them
    validation_start: int
    test_start: int
    last_step: int = 0  # the loop stops here, if not before at the end of an epoch


class Plan(NamedTuple):
    """What one call of the loop is to do. A rule at OFF never fires."""

    until_step: int
    until_epoch: int
    batch_size: int
    max_repeats: int
    shuffle: bool
    order_stream: np.uint64
    target_error: float
    min_error_change: float
    patience: int
    stop_when_quiet: bool
    bare: bool = False  # leave the epoch open: its error pass would overwrite the rule's scratch arrays


class Lesson(IntEnum):
    """What a rule says of the rows that it was shown."""

    NOTHING_TO_LEARN = 0
    LEARNED = 1
    SHOW_AGAIN = 2
    DIVERGED = 3


class Ending(IntEnum):
    ARRIVED = 0
    DIVERGED = 1
    QUIET_EPOCH = 2
    TARGET_ERROR = 3
    MIN_ERROR_CHANGE = 4
    VALIDATION = 5


# learn(machine, rows, first, last, step) updates the weights from rows.order[first:last].
Learn = Callable[[Any, Rows, int, int, int], Lesson]
# measure(machine, rows, first, last) fills rows.answers[first:last] and returns their summed loss.
Measure = Callable[[Any, Rows, int, int], float]
Loop = Callable[[Any, Rows, Any, Plan, Floats], Ending]


@inlined
def _rule_that_fires(plan: Plan, clock: Any, previous_error: float) -> Ending:
    if clock.error <= plan.target_error:
        return Ending.TARGET_ERROR
    if abs(clock.error - previous_error) <= plan.min_error_change:
        return Ending.MIN_ERROR_CHANGE
    if plan.patience != OFF and clock.epoch - clock.best_epoch >= plan.patience:
        return Ending.VALIDATION
    return Ending.ARRIVED


@inlined
def _note_validation(clock: Any, error: float) -> None:
    clock.validation_error = error
    if error < clock.best_validation_error:
        clock.best_validation_error, clock.best_epoch, clock.best_step = error, clock.epoch, clock.step


@inlined
def close_epoch(measure: Measure, machine: Any, rows: Rows, clock: Any, plan: Plan, curve: Floats) -> Ending:
    """Turn the clock to the next epoch, measure the errors if anything needs them, and try the stop rules."""
    training, tests = rows.validation_start, len(rows.inputs) - rows.test_start
    validation = rows.test_start - training
    quiet = plan.stop_when_quiet and clock.corrections == 0
    clock.epoch += 1
    clock.cursor = clock.batch_start = clock.corrections = 0
    slot, on_curve = last_slot(clock.epoch)
    last_of_call = clock.epoch == plan.until_epoch or plan.until_step - clock.step < training
    reported = on_curve or last_of_call or quiet
    watches_error = plan.target_error != OFF or plan.min_error_change != OFF
    if not (reported or watches_error or validation > 0 or plan.max_repeats > 0):
        return Ending.ARRIVED

    previous_error = clock.error
    clock.error = measure(machine, rows, 0, training) / training
    if validation:
        _note_validation(clock, measure(machine, rows, training, rows.test_start) / validation)
    ending = Ending.QUIET_EPOCH if quiet else _rule_that_fires(plan, clock, previous_error)
    if tests and (reported or ending != Ending.ARRIVED or plan.max_repeats > 0):
        clock.test_error = measure(machine, rows, rows.test_start, len(rows.inputs)) / tests
    if not math.isfinite(clock.error + clock.validation_error + clock.test_error):
        return Ending.DIVERGED
    if on_curve:
        curve[slot, 0], curve[slot, 1], curve[slot, 2] = clock.error, clock.validation_error, clock.test_error
    return ending


def make_loop(learn: Learn, measure: Measure) -> Loop:
    """The loop around one rule, as plain Python: this is how rules written in NumPy use it."""

    def loop(machine: Any, rows: Rows, clocks: Any, plan: Plan, curve: Floats) -> Ending:
        clock, training = clocks[0], rows.validation_start
        while clock.step < plan.until_step and clock.epoch < plan.until_epoch:
            if plan.shuffle and clock.cursor == 0:
                shuffle(rows.order, branch(plan.order_stream, clock.epoch))

            while clock.cursor < training:
                batch_end = min(max(clock.batch_start + plan.batch_size, clock.cursor + 1), training)
                shown = min(batch_end - clock.cursor, plan.until_step - clock.step)
                clock.step += shown
                clock.cursor += shown
                if clock.cursor < batch_end:
                    return Ending.ARRIVED
                lesson = learn(machine, rows, clock.batch_start, batch_end, clock.step)
                if lesson == Lesson.DIVERGED:
                    return Ending.DIVERGED
                if lesson != Lesson.NOTHING_TO_LEARN:
                    clock.corrections += 1
                if lesson == Lesson.SHOW_AGAIN and clock.repeats < plan.max_repeats:
                    clock.repeats += 1
                    clock.cursor = clock.batch_start
                else:
                    clock.repeats = 0
                    clock.batch_start = batch_end

            if plan.bare:
                break
            ending = close_epoch(measure, machine, rows, clock, plan, curve)
            if ending != Ending.ARRIVED:
                return ending
        return Ending.ARRIVED

    return loop


def compile_loop(learn: Learn, measure: Measure) -> Loop:
    """The loop with an `inlined` rule compiled into it."""
    return kernel(make_loop(learn, measure), learn)


@kernel
def arrange(order: Integers, stream: np.uint64, epoch: int) -> None:
    """Put `order` as the loop had it during `epoch`."""
    shuffle(order, branch(stream, epoch))
