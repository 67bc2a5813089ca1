"""Runs of one small network on the same rows, moved into the lanes of a flock and out again."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from app.engine.arrays import Floats
from app.engine.curve import empty_curve, slots_through
from app.engine.lanes import SEEDS, seed_zeros
from app.engine.layered.backpropagation import BACKPROPAGATION
from app.engine.layered.descent import Descending
from app.engine.layered.flock_kernel import EMPTY, FLYING, Flock, fly
from app.engine.layered.layout import layout_for
from app.engine.layered.machine import Optimizer
from app.engine.loop import CLOCK, Ending, Plan, Rows
from app.engine.run import Run

_MOST_DEALT = 20_000  # numbers for each lane
_USUALLY_DEALT = 32


def _batch_rows(run: Run) -> int:
    return min(run.model.batch_size, run.examples.training)


def can_flock(run: Run) -> bool:
    """Lanes share all but their weights, row order and clock. Adam also needs its count of updates."""
    model = run.model
    if not isinstance(model, Descending) or model.loop is not BACKPROPAGATION:
        return False
    apart = model.learning.noise or model.max_repeats or model.learning.optimizer == Optimizer.ADAM
    fits = _batch_rows(run) * (model.task.inputs + model.task.outputs) <= _MOST_DEALT
    return fits and not (apart or run.lesions or run.clock["cursor"])


def fewest_worth_flocking(run: Run) -> float:
    """A flock's step takes about as long as this many lone steps. The formula is fitted to timings."""
    return SEEDS * max(0.15, (0.042 if _batch_rows(run) < 4 else 0.055) * math.sqrt(run.model.size))


class Flight:
    def __init__(self, run: Run) -> None:
        """For runs like this one."""
        assert isinstance(run.model, Descending)
        model, training = run.model, run.examples.training
        layout = layout_for(model.sizes, group=1)
        slots, traces = layout.weight_slots, np.arange(len(model.trace_names))[:, None]
        self._rows, self._riders = run.rows, dict[int, Run]()
        self._updates_each_epoch = -(-training // _batch_rows(run))
        # Where each number of a state sits: in a run's own arrays, and in the flock's.
        own, here = model.layout.parameters, layout.parameters
        self._places = {
            "weights": (own, here),
            "changes": (own, here),
            "traces": ((own + traces * model.layout.weight_slots).ravel(), (here + traces * slots).ravel()),
        }
        state = {name: seed_zeros(len(here)) for name, (_own, here) in self._places.items()}
        self._by_lane = {name: array.reshape(-1, SEEDS) for name, array in state.items()}
        alive, plastic = seed_zeros(layout.row_slots), seed_zeros(slots)
        alive[:] = 1
        plastic[here] = run.machine.plastic[own, None, None]
        net = model.machine_on(layout, seed_zeros, state | {"updates": np.zeros(1)}, (alive, plastic), run.seed)
        self._flock = Flock(
            net._replace(plain=run.machine.plain),
            self._room_to_deal(run),
            seed_zeros(3),
            np.zeros(3, bool),
            np.full(SEEDS, EMPTY),
            np.zeros(SEEDS, np.dtype((np.record, CLOCK))),
            np.zeros(SEEDS, np.uint64),
            np.zeros((SEEDS, training), np.int64),
            np.empty((SEEDS, *empty_curve().shape)),
        )

    @staticmethod
    def _room_to_deal(run: Run) -> Rows:
        task, batch = run.model.task, _batch_rows(run)
        count = batch * max(1, _USUALLY_DEALT // (batch * (task.inputs + task.outputs)))
        inputs, targets = seed_zeros(count * task.inputs), seed_zeros(count * task.outputs)
        no_answers: Floats = np.empty((0, 0))
        # Steps are counted from the start of the epoch, so its last is where the loop may stop.
        return Rows(inputs, targets, no_answers, np.arange(count), -1, -1, last_step=run.examples.training)

    def _board(self, run: Run, lane: int) -> None:
        for name, (own, here) in self._places.items():
            self._by_lane[name][here, lane] = run.state[name][own]
        flock = self._flock
        flock.status[lane], flock.clocks[lane], flock.streams[lane] = FLYING, run.clock, run.order_stream
        self._riders[lane] = run

    def _land(self, run: Run, lane: int) -> None:
        for name, (own, here) in self._places.items():
            run.state[name][own] = self._by_lane[name][here, lane]
        clock = self._flock.clocks[lane]
        new = slice(slots_through(run.epoch), slots_through(int(clock["epoch"])))
        run.curve[new] = self._flock.curves[lane, new]
        run.state["updates"] += (clock["epoch"] - run.epoch) * self._updates_each_epoch
        run.catch_up(clock)

    def train(self, runs: Sequence[Run], plan: Plan, fewest: float) -> Iterator[tuple[Run, Ending]]:
        """The runs that reach the plan's end or a stop rule. A lane takes the next run as soon as it is free.

        The rest are left to go on alone: any that diverges, as it came, and the last few, once under `fewest`.
        """
        waiting, status = list(reversed(runs)), self._flock.status
        while waiting or self._riders:
            for lane in np.flatnonzero(status == EMPTY)[: len(waiting)].tolist():
                self._board(waiting.pop(), lane)
            last_epoch = not waiting and len(self._riders) < fewest
            fly(self._flock, self._rows, plan._replace(until_step=0) if last_epoch else plan)
            for lane in np.flatnonzero(status >= 0).tolist():
                run, ending = self._riders.pop(lane), Ending(status[lane])
                status[lane] = EMPTY
                if ending != Ending.DIVERGED:
                    self._land(run, lane)
                    if ending != Ending.ARRIVED or run.epoch >= plan.until_epoch:
                        yield run, ending
