"""The error curve: every one of the first 1,000 epochs, then 500 for each doubling."""

import numpy as np

from app.engine.arrays import Floats, Integers
from app.engine.compiling import inlined

MAX_EPOCH = 1_000_000_000
PARTS = ("training", "validation", "test")

_DENSE = 1000
_PER_DOUBLING = _DENSE // 2


@inlined
def last_slot(epoch: int) -> tuple[int, bool]:
    """The slot of the last kept epoch up to this one, and whether it is this very epoch."""
    doublings = 0
    while epoch > _DENSE << doublings:
        doublings += 1
    kept = epoch >> doublings
    return kept + doublings * _PER_DOUBLING, kept << doublings == epoch


def _kept_epochs() -> Integers:
    doublings = range(1, (MAX_EPOCH // _DENSE).bit_length() + 1)
    later = [np.arange(_PER_DOUBLING + 1, _DENSE + 1) << doubling for doubling in doublings]
    return np.concatenate([np.arange(_DENSE + 1), *later])


EPOCHS = _kept_epochs()


def slots_through(epoch: int) -> int:
    return last_slot(epoch)[0] + 1


def empty_curve() -> Floats:
    """One row for each kept epoch, one column for each of PARTS."""
    return np.empty((len(EPOCHS), len(PARTS)))
