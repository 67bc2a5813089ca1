"""How far outputs are from the desired values, in per cent of those."""

from dataclasses import dataclass

import numpy as np

from app.engine.arrays import Floats

_LARGEST = 1e100  # so that its square is still a number


@dataclass(frozen=True)
class RelativeError:
    mean: float | None
    variance: float | None  # of a sample: divided by count − 1
    count: int  # the rows that have a relative error


def relative_errors(wanted: Floats, outputs: Floats) -> Floats:
    """100 |d − y| / |d|, and NaN where d is 0 or next to it."""
    with np.errstate(all="ignore"):
        errors = 100 * np.abs(wanted - outputs) / np.abs(wanted)
    return np.where(errors < _LARGEST, errors, np.nan)


def summarised(errors: Floats) -> list[RelativeError]:
    """One for each column."""
    columns = (column[~np.isnan(column)] for column in errors.T)
    return [
        RelativeError(float(it.mean()) if len(it) else None, float(it.var(ddof=1)) if len(it) > 1 else None, len(it))
        for it in columns
    ]
