"""What the error curve shows."""

from typing import NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.curve import PARTS
from app.engine.run import Run

_LEAST_HELD_OUT = 10


def _quarters(run: Run) -> tuple[Floats, Floats]:
    """The training errors in the third and in the last quarter of the epochs so far."""
    epochs, curve = run.history(run.epoch)
    half, three_quarters = np.searchsorted(epochs, [run.epoch / 2, run.epoch * 3 / 4])
    return curve[half:three_quarters, 0], curve[three_quarters:, 0]


def recent_change(run: Run) -> float:
    """By what share the error has moved in the last quarter of the run. Needs some dozens of epochs."""
    earlier, later = _quarters(run)
    before, now = float(earlier.mean()), run.errors["training"]
    # A fall that has only just begun, or an edit, barely moves the mean, so leaving the usual band counts too.
    outside = max(earlier.min() - min(later.min(), now), now - earlier.max()) - 3 * earlier.std()
    return max(abs(before - float(later.mean())), float(outside)) / before if before else 1.0


def is_exploding(run: Run) -> bool:
    """The error has grown ten thousandfold, and is still growing."""
    errors = run.history(run.epoch)[1][:, 0]
    if len(errors) < 3 or run.clock["error"] < errors[-1]:
        return False
    return bool(errors[-1] > 1e4 * max(errors[0], 1) and errors[-3] < errors[-2] < errors[-1])


class Upturn(NamedTuple):
    part: str
    epoch: int
    least: float
    now: float


def held_out_upturn(run: Run, noticeable: float) -> Upturn | None:
    """Where the error on rows held out was least, if it has since risen for good while the training error fell."""
    examples = run.examples
    part, count = ("validation", examples.validation) if examples.validation else ("test", examples.tests)
    if count < _LEAST_HELD_OUT or run.epoch < 20:
        return None
    epochs, curve = run.history(run.epoch)
    training, held_out = curve[:, 0], curve[:, PARTS.index(part)]
    best, late = int(held_out.argmin()), int(np.searchsorted(epochs, run.epoch * 3 / 4))
    least, lately = float(held_out[best]), min(float(held_out[late:].min()), run.errors[part])
    risen = lately > max(1.5 * least, least + noticeable)
    if risen and run.errors["training"] < min(0.8 * training[best], lately / 2):
        return Upturn(part, int(epochs[best]), least, run.errors[part])
    return None
