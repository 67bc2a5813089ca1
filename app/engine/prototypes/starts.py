"""Where prototypes begin."""

from typing import Annotated, Literal

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import _
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.settings import Shown

_SPREAD_WORK = 5e7  # units times rows times inputs

Start = Annotated[
    Literal["centre", "anywhere", "corner", "rows", "spread"],
    Shown(
        _("First weights"),
        _("Where the prototypes begin."),
        {
            "centre": _("Near the mean"),
            "anywhere": _("Anywhere in range"),
            "corner": _("In one corner"),
            "rows": _("On random rows"),
            "spread": _("On rows far apart"),
        },
        new_run=True,
    ),
]


def unit_length(rows: Floats) -> Floats:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def _far_apart(rows: Floats, draws: Floats) -> Floats:
    """As in k-means++: a row's chance goes with its squared distance from those already taken."""
    chosen, gaps = [rows[0]], np.full(len(rows), np.inf)
    for draw in draws[1:]:
        gaps = np.minimum(gaps, ((rows - chosen[-1]) ** 2).sum(axis=1))
        ends = np.cumsum(gaps)
        chosen.append(rows[min(int(np.searchsorted(ends, draw * ends[-1], "right")), len(rows) - 1)])
    return np.array(chosen)


def first_prototypes(start: str, units: int, inputs: Floats, seed: int) -> Floats:
    draws = uniform(stream_for(seed, Purpose.FIRST_WEIGHTS), units, inputs.shape[1])
    if start in ("rows", "spread"):
        order = np.argsort(uniform(stream_for(seed, Purpose.FIRST_WEIGHTS, 1), len(inputs)))
        if start == "rows":
            return inputs[np.resize(order, units)]
        return _far_apart(inputs[order[: max(int(_SPREAD_WORK / draws.size), units)]], draws[:, 0])
    low, span = inputs.min(axis=0), np.ptp(inputs, axis=0)
    if start == "centre":
        return np.asarray(inputs.mean(axis=0) + (draws - 0.5) * span / 10)
    return np.asarray(low + draws * span if start == "anywhere" else low + (1 - draws / 10) * span)
