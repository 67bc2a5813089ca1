"""Whether a line, or a plane, can part the rows: decided by linear programming."""

import math
import time

import numpy as np

from app.engine.arrays import Flags, Floats
from app.engine.diagnoses.facts import once_per_set, standardised
from app.engine.run import Examples

_SECONDS = 0.5
_ROWS_AT_ONCE = 200
_MAX_CELLS = 100_000  # of one programme
_SOLVED, _INFEASIBLE = 0, 2


def separable(inputs: Floats, high: Flags, seconds: float = _SECONDS) -> bool | None:
    """Is there a w with ±(w·x + b) ≥ 1 for every row? None if it cannot be decided in time.

    A few rows usually settle it: solve for some, add those that the answer gets wrong, and repeat.
    """
    from scipy.optimize import linprog  # slow to import, and most runs never need it

    deadline = time.monotonic() + seconds
    signed = np.column_stack([standardised(inputs), np.ones(len(inputs))]) * np.where(high, 1.0, -1.0)[:, None]
    rows = np.linspace(0, len(signed) - 1, min(len(signed), _ROWS_AT_ONCE)).astype(int)
    while (left := deadline - time.monotonic()) > 0 and len(rows) * signed.shape[1] <= _MAX_CELLS:
        answer = linprog(
            np.zeros(signed.shape[1]),
            -signed[rows],
            -np.ones(len(rows)),
            bounds=(None, None),
            options={"time_limit": left},
        )
        if answer.status != _SOLVED:
            return False if answer.status == _INFEASIBLE else None
        margins = signed @ answer.x
        if margins.min() > 0:
            return True
        rows = np.union1d(rows, np.argsort(margins)[:_ROWS_AT_ONCE])
    return None


@once_per_set
def inseparable_output(examples: Examples) -> int | None:
    """The first output whose two classes are proved not to be linearly separable."""
    inputs, targets = examples.inputs[: examples.training], examples.targets[: examples.training]
    deadline = math.inf
    for output, column in enumerate(targets.T):
        if np.ptp(column) > 0 and separable(inputs, column > column.min()) is False:
            return output
        deadline = min(deadline, time.monotonic() + _SECONDS)  # from here, so that importing SciPy does not count
        if time.monotonic() > deadline:
            break
    return None
