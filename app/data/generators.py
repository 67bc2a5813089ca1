"""Generated sets. Stored networks keep only a set's options, so these formulas must not change."""

import numpy as np

from app.data.dataset import Dataset
from app.data.targets import Targets
from app.engine.arrays import Floats, Integers
from app.engine.randomness import Purpose, normal, stream_for, uniform

_LETTERS = {"T": "11111 00100 00100 00100 00100", "H": "10001 10001 11111 10001 10001"}


def _points(places: Floats, classes: Integers, spread: float, seed: int) -> Dataset:
    jitter = spread * normal(stream_for(seed, Purpose.DATA_NOISE), *places.shape)
    return Dataset(places + jitter, Targets.of_labels(classes.tolist()), built_in=True)


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _draws(seed: int, size: int) -> Floats:
    return uniform(stream_for(seed, Purpose.DATA), 2, size)


def truth_table(outputs: list[int], bipolar: bool) -> Dataset:
    """Rows count up in binary from all zeros."""
    bits = len(outputs).bit_length() - 1
    low = -1.0 if bipolar else 0.0
    inputs = np.arange(len(outputs))[:, None] >> np.arange(bits)[::-1] & 1
    targets = Targets(np.where(outputs, 1.0, low)[:, None], "bits", np.array([low]), np.ones(1))
    return Dataset(np.where(inputs, 1.0, low), targets, built_in=True)


def parity(bits: int, bipolar: bool) -> Dataset:
    return truth_table([row.bit_count() % 2 for row in range(2**bits)], bipolar)


def blobs(size: int, noise: float, seed: int, count: int) -> Dataset:
    classes = np.arange(size) % count
    return _points(_polar(3.2, np.pi * (1.25 + 2 * classes / count)), classes, 0.6 + 2.5 * noise, seed)


def circles(size: int, noise: float, seed: int) -> Dataset:
    (around, outward), classes = _draws(seed, size), np.arange(size) % 2
    radius = np.where(classes, 2.3 * np.sqrt(outward), 3.6 + 1.4 * outward)
    return _points(_polar(radius, 2 * np.pi * around), classes, 2 * noise, seed)


def double_moon(size: int, noise: float, seed: int) -> Dataset:
    (around, outward), classes = _draws(seed, size), np.arange(size) % 2
    upper = _polar(2.6 + 1.2 * outward, np.pi * around) - [1.6, 0.7]
    return _points(upper * np.where(classes, 1, -1)[:, None], classes, 2 * noise, seed)


def spiral(size: int, noise: float, seed: int) -> Dataset:
    along, classes = np.sqrt((np.arange(size) // 2 + 1) / (size / 2)), np.arange(size) % 2
    return _points(_polar(5 * along, np.pi * (3.5 * along + classes)), classes, noise, seed)


def sine(size: int, noise: float, seed: int) -> Dataset:
    x = np.linspace(-2, 2, size)[:, None]
    y = np.sin(np.pi * x / 2) + noise * normal(stream_for(seed, Purpose.DATA_NOISE), size, 1)
    return Dataset(x, Targets(y, "quantities", y.min(axis=0), y.max(axis=0)), built_in=True)


def t_against_h(size: int, noise: float, seed: int) -> Dataset:
    """The two clean letters, then copies in which a pixel flips with the chance `noise`."""
    labels = [tuple(_LETTERS)[row % 2] for row in range(size)]
    pixels = np.array([[pixel == "1" for pixel in _LETTERS[label].replace(" ", "")] for label in labels])
    flips = uniform(stream_for(seed, Purpose.DATA_NOISE), *pixels.shape) < noise
    flips[:2] = False
    return Dataset((pixels ^ flips).astype(np.float64), Targets.of_labels(labels), picture=(5, 5), built_in=True)
