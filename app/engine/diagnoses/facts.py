"""What the training rows allow any network to achieve. Worked out once for each set."""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from app.engine.arrays import Floats
from app.engine.run import Examples

_SAMPLE = 400
_FEW_ROWS = 32


def once_per_set[T](work_out: Callable[[Examples], T]) -> Callable[[Examples], T]:
    known: WeakKeyDictionary[Examples, T] = WeakKeyDictionary()

    @wraps(work_out)
    def cached(examples: Examples) -> T:
        if examples not in known:
            known[examples] = work_out(examples)
        return known[examples]

    return cached


def sample(examples: Examples, most: int) -> tuple[Floats, Floats]:
    """Inputs and targets of at most so many training rows, the same ones every time."""
    count = examples.training
    rows = np.arange(count) if count <= most else np.random.default_rng(0).choice(count, most, replace=False)
    return examples.inputs[rows], examples.targets[rows]


def standardised(inputs: Floats) -> Floats:
    spread = inputs.std(axis=0)
    return np.asarray((inputs - inputs.mean(axis=0)) / np.where((np.ptp(inputs, axis=0) > 0) & (spread > 0), spread, 1))


class Extent(NamedTuple):
    """Of the training rows."""

    largest_input: float
    longest_row: float  # max ‖x‖², with the bias input
    longest_standardised_row: float
    lowest_target: float
    highest_target: float
    target_variance: float  # summed over the outputs: the e² of always answering the mean
    shares_of_one: bool  # each row's targets add up to 1


@once_per_set
def extent(examples: Examples) -> Extent:
    inputs, targets = examples.inputs[: examples.training], examples.targets[: examples.training]
    return Extent(
        float(np.abs(inputs).max()),
        1 + float((inputs**2).sum(axis=1).max()),
        1 + float((standardised(inputs) ** 2).sum(axis=1).max()),
        float(targets.min()),
        float(targets.max()),
        float(targets.var(axis=0).sum()),
        bool(np.allclose(targets.sum(axis=1), 1, atol=0.05)),
    )


@once_per_set
def noise_floor(examples: Examples) -> float:
    """The mean e² that noise alone would leave: half the squared gap between the targets of nearest neighbours."""
    inputs, targets = sample(examples, _SAMPLE)
    points = standardised(inputs)
    lengths = (points**2).sum(axis=1)
    distances = lengths[:, None] + lengths - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    gaps = ((targets - targets[distances.argmin(axis=1)]) ** 2).sum(axis=1) / 2
    # In a short table, or one like parity where neighbours always differ, only repeated rows show noise.
    if len(points) <= _FEW_ROWS or gaps.mean() > 1.3 * extent(examples).target_variance:
        gaps *= distances.min(axis=1) < 1e-9
    return float(gaps.mean())


def tolerable_error(examples: Examples) -> float:
    """Above this mean e², a network has plainly failed to learn what there is to learn."""
    return 1.5 * noise_floor(examples) + 0.15 * (extent(examples).target_variance or 1)
