import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from app.engine.prototypes.winner import assign


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 40), st.integers(1, 9), st.integers(0, 1000))
def test_the_winner_is_the_nearest_and_the_first_on_a_tie(units, size, seed):
    random = np.random.default_rng(seed)
    prototypes, rows = (random.integers(-2, 3, (count, size)).astype(float) for count in (units, 30))
    distances = cdist(rows, prototypes, "sqeuclidean")
    winners, gaps = assign(prototypes, rows)
    assert winners.tolist() == distances.argmin(axis=1).tolist()
    assert gaps.tolist() == distances.min(axis=1).tolist()
