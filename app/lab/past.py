"""The states just behind a network's present one, without replaying the same stretch for every frame."""

import threading
from collections.abc import Callable, Hashable

from cachetools import LRUCache

from app.engine.curve import empty_curve
from app.engine.run import Run
from app.lab.network import Goal, Network
from app.lab.timeline import Change


class Memo[T]:
    """Things worked out at a step of a run. They hold for as long as the changes up to that step do."""

    def __init__(self, room: int, size_of: Callable[[T], int]) -> None:
        self._room, self._size_of, self._lock = room, size_of, threading.Lock()
        self._kept: LRUCache[Hashable, tuple[int, list[Change], T]] = LRUCache(room, lambda kept: size_of(kept[2]))

    @staticmethod
    def _changes(network: Network, step: int) -> list[Change]:
        return [change for change in network.timeline.changes if change.step <= step]

    @staticmethod
    def _key(network: Network, key: Hashable) -> Hashable:
        return network.id, network.timeline.checkpoints[0].id, key  # a new run has a new first checkpoint

    def get(self, network: Network, key: Hashable) -> T | None:
        with self._lock:
            kept = self._kept.get(self._key(network, key))
        return kept[2] if kept and kept[1] == self._changes(network, kept[0]) else None

    def put(self, network: Network, key: Hashable, step: int, value: T) -> None:
        if self._size_of(value) <= self._room:
            with self._lock:
                self._kept[self._key(network, key)] = step, self._changes(network, step), value


_RUNS: Memo[Run] = Memo(64_000_000, lambda run: 30_000 + sum(array.nbytes for array in run.state.values()))


def _known_state(network: Network, step: int) -> Run | None:
    """The state that was last asked for, if it is a better start than any checkpoint."""
    run = _RUNS.get(network, None)
    return run if run and network.timeline.nearest(step).step <= run.step <= step else None


def replay_seconds(network: Network, step: int) -> float:
    """Roughly what `run_at` will take."""
    start = _known_state(network, step) or network.timeline.nearest(step)
    return (step - start.step) * network.model.step_seconds


def run_at(network: Network, step: int) -> Run:
    """The run as it stood at an earlier step, with the changes made there. For reading only."""
    twin = network.copy()
    if known := _known_state(network, step):
        twin.run, twin.applied = known.copy(), sum(change.step <= known.step for change in twin.timeline.changes)
    else:
        twin.go_to(twin.timeline.nearest(step))
    twin.run.curve = empty_curve()
    run = twin.reach(Goal(until_step=step)).run.copy()
    _RUNS.put(network, None, step, run)
    return run
