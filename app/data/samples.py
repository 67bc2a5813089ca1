"""Generated sets for the radial, Hebbian and reinforcement models. Stored networks rely on these formulas."""

import numpy as np

from app.data.dataset import Dataset
from app.data.targets import Targets
from app.engine.arrays import Floats
from app.engine.randomness import Purpose, normal, stream_for, uniform

_PAYOFFS = (0.3, 0.55, 0.2, 0.8, 0.45)
_ROUNDS = 40


def unlabelled(inputs: Floats, names: tuple[str, ...] = (), picture: tuple[int, int] | None = None) -> Dataset:
    return Dataset(inputs, Targets.of_numbers(np.empty((len(inputs), 0))), names, picture, built_in=True)


def cloud(size: int, noise: float, seed: int) -> Dataset:
    """Long at 135° to the first axis; the noise is its thickness."""
    along, across = normal(stream_for(seed, Purpose.DATA), 2, size)
    cosine, sine = np.cos(0.75 * np.pi), np.sin(0.75 * np.pi)
    return unlabelled(np.outer(along, [cosine, sine]) + noise * np.outer(across, [-sine, cosine]))


def waves(size: int, noise: float, seed: int) -> Dataset:
    x = np.linspace(-1, 1, size)[:, None]
    y = 0.6 * np.sin(2 * np.pi * x) + 0.4 * x + noise * normal(stream_for(seed, Purpose.DATA_NOISE), size, 1)
    return Dataset(x, Targets(y, "quantities", y.min(axis=0), y.max(axis=0)), built_in=True)


def two_heaps(size: int, noise: float, seed: int) -> Dataset:
    """On a line: class B in the middle, and class A on both sides of it."""
    rows = np.arange(size)
    x = np.array([-1.0, 0.0, 1.0, 0.0])[rows % 4] + noise * normal(stream_for(seed, Purpose.DATA_NOISE), size)
    return Dataset(x[:, None], Targets.of_labels(["AB"[row % 2] for row in rows]), built_in=True)


def arms() -> Dataset:
    """Rounds of five slot machines: 1 where an arm would pay."""
    ranks = uniform(stream_for(0, Purpose.DATA), _ROUNDS, len(_PAYOFFS)).argsort(axis=0)
    return unlabelled((ranks < np.round(_ROUNDS * np.array(_PAYOFFS))).astype(np.float64), tuple("ABCDE"))


def noise_pictures(side: int) -> Dataset:
    pixels = uniform(stream_for(0, Purpose.DATA), _ROUNDS, side * side) < 0.5
    return unlabelled(pixels.astype(np.float64), picture=(side, side))
