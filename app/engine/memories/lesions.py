"""Cut and frozen links of a model that has one matrix W. A lesion of a unit is that of all its links."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from app.engine.arrays import Arrays, Flags, Floats, Integers
from app.engine.messages import Refusal, _
from app.engine.model import Lesions

# Flat indices into W, and the weights that the cut links had.
LESION_ARRAYS = ("cut_at", "frozen_at", "cut_weights")
_PART = re.compile(r"(?:W\.(0|[1-9]\d{0,5})|n([01]))\.(0|[1-9]\d{0,5})", re.ASCII)


def _marked(lesions: Lesions, kind: str, shape: tuple[int, int], two_way: bool) -> Flags:
    marks = np.zeros(shape, bool)
    for part in (part for part, its_kind in lesions.items() if its_kind == kind):
        match = _PART.fullmatch(part)
        row, layer, last = match.groups() if match else (None, None, shape[1])
        try:
            marks[(int(row), int(last)) if row else int(last) if layer == "1" else (slice(None), int(last))] = True
        except IndexError:
            raise Refusal(
                _("This network has no part %(part)s. Parts are named like W.0.1 and n1.0, counting from 0."), part=part
            ) from None
    return marks | marks.T if two_way else marks


def places(state: Arrays, name: str) -> Integers:
    """Those of `cut_at` or `frozen_at` that exist: a matrix that grows may not have their rows yet."""
    at: Integers = state[name].astype(np.int64)
    return at[at < state["W"].size]


def _heal(state: Arrays) -> None:
    state["W"].flat[places(state, "cut_at")] = state["cut_weights"]


def _cut(state: Arrays) -> None:
    state["cut_weights"] = state["W"].flat[places(state, "cut_at")]
    state["W"].flat[places(state, "cut_at")] = 0


def injure(state: Arrays, lesions: Lesions, shape: tuple[int, int], two_way: bool) -> None:
    cut, frozen = (np.flatnonzero(_marked(lesions, kind, shape, two_way)) for kind in ("cut", "frozen"))
    _heal(state)
    state["cut_at"], state["frozen_at"] = cut.astype(np.float64), frozen.astype(np.float64)
    _cut(state)


@contextmanager
def learning(state: Arrays) -> Iterator[None]:
    """Around the replacing of W. Frozen links keep their weights; cut ones learn unseen, so healing loses nothing."""
    _heal(state)
    old: Floats = state["W"]
    yield
    frozen = places(state, "frozen_at")
    frozen = frozen[frozen < old.size]
    state["W"].flat[frozen] = old.flat[frozen]
    _cut(state)
