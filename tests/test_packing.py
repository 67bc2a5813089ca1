import numpy as np
import pytest

from app.store.packing import pack, unpack


@pytest.mark.parametrize("count", [0, 7, 37_000, 38_000, 400_000])
@pytest.mark.parametrize("repetitive", [False, True])
def test_arrays_come_back_to_the_bit_whether_or_not_they_are_compressed(count, repetitive):
    numbers = np.random.default_rng(count).normal(size=count)
    arrays = {"W": np.sign(numbers) if repetitive else numbers, "at": np.arange(3)}
    packed = pack(arrays)
    assert {name: it.tobytes() for name, it in unpack(packed).items()} == {k: v.tobytes() for k, v in arrays.items()}
    assert (len(packed) < 4 * count) == (repetitive and count > 37_500)
