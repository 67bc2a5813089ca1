"""Where some weights have been, replayed from the timeline."""

from collections.abc import Sequence

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.lab.network import Network
from app.lab.past import Memo, replay_seconds, run_at

Place = tuple[str, tuple[int, ...]]  # an array, and an index into it
_EVERY_STEP, _PER_DOUBLING = 40, 10
_MOST_SECONDS = 0.002  # of replay for one point, by the model's estimate
_POINTS: Memo[dict[int, list[float]]] = Memo(200_000, len)


def _steps(network: Network) -> list[int]:
    """Each of the first steps, then ever fewer. Those are ends of epochs, where on-line learning does not zigzag."""
    now, rows = network.run.step, network.run.examples.training
    doublings = np.arange(0, np.log2(max(now / _EVERY_STEP, 1)), 1 / _PER_DOUBLING)
    later = (_EVERY_STEP * 2**doublings).astype(np.int64)
    later = np.where(later > 8 * rows, later // rows * rows, later)
    edits = [change.step for change in network.timeline.changes if change.weights][-20:]
    steps = {*range(_EVERY_STEP), *later.tolist(), *edits, *(step - 1 for step in edits)}
    return sorted(step for step in steps if 0 <= step < now)


def path_of(network: Network, places: Sequence[Place]) -> Floats:
    """A row for each of some steps from the first to the present. A step far from any checkpoint gives way to one."""

    def read(weights: Arrays) -> list[float]:
        return [float(weights[array][index]) for array, index in places]

    key, now = tuple(places), network.run.step
    known, shown = dict(_POINTS.get(network, key) or {}), set()
    for step in _steps(network):
        if step not in known and replay_seconds(network, step) + 4e-9 * network.model.size > _MOST_SECONDS:
            checkpoint = network.timeline.nearest(step)
            step = checkpoint.step
            known[step] = known.get(step) or read(network.timeline.moment(checkpoint).arrays)
        elif step not in known:
            known[step] = read(run_at(network, step).weights)
        shown.add(step)
    _POINTS.put(network, key, max(known, default=0), known)
    return np.array([*(known[step] for step in sorted(shown) if step < now), read(network.run.weights)])
