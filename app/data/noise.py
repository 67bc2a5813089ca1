"""Damaged copies of patterns. Stored networks keep only a built-in set's options, so this must not change."""

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.engine.randomness import Purpose, stream_for, uniform


def damaged(patterns: Floats, levels: tuple[float, float], noise: float, missing: float, seed: int) -> Floats:
    """In each row, exactly the share `noise` of the pixels is flipped, and another, `missing`, is set to 0."""
    if noise + missing > 1 + 1e-9:
        raise Refusal(_("Flipped and missing pixels together are more than the whole pattern."))
    if missing and levels[0] >= 0:
        raise Refusal(_("A missing pixel is written as 0, so it needs patterns of −1 and 1."))
    flipped, hidden = (int(share * patterns.shape[1] + 0.5) for share in (noise, missing))
    turn = uniform(stream_for(seed, Purpose.DATA_NOISE), *patterns.shape).argsort(axis=1)
    return np.select([turn < flipped, turn < flipped + hidden], [sum(levels) - patterns, 0.0], patterns)
