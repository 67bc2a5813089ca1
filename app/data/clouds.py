"""Generated sets for the self-organising models. Stored networks keep only their options, so they must not change."""

import numpy as np

from app.data.dataset import Dataset
from app.data.samples import unlabelled
from app.data.targets import Targets
from app.data.tiles import tiled
from app.engine.arrays import Floats
from app.engine.messages import _
from app.engine.randomness import Purpose, normal, stream_for, uniform

COLOUR_NAMES = (_("red"), _("green"), _("blue"))
# The cells that the course notes' pointer lights at each angle, counted from 1 along each row of 8.
_POINTER = {
    0: (29, 30, 31, 32, 37, 38, 39, 40),
    45: (8, 15, 22, 29),
    90: (4, 5, 12, 13, 20, 21, 28, 29),
    135: (1, 10, 19, 28),
    180: (25, 26, 27, 28, 33, 34, 35, 36),
    225: (36, 43, 50, 57),
    270: (36, 37, 44, 45, 52, 53, 60, 61),
    315: (37, 46, 55, 64),
}
# For each source of the stream: when it appears, as a share of the stream, and where it starts and ends.
_SOURCES = np.array(
    [[0, -0.9, -0.9, -0.9, 0.9], [0.2, -0.3, 0.9, 0.9, 0.9], [0.45, 0.9, 0.2, 0.9, -0.9], [0.7, 0.1, -0.9, -0.1, 0.0]]
)


def scattered(size: int, seed: int, names: tuple[str, ...] = ("x₁", "x₂")) -> Dataset:
    """Evenly at random, with every input between 0 and 1."""
    return unlabelled(uniform(stream_for(seed, Purpose.DATA), size, len(names)), names)


def drift(size: int, noise: float, seed: int) -> Dataset:
    """Rows in the order of time, from sources that appear one after another and wander."""
    time = np.arange(size) / size
    active = np.searchsorted(_SOURCES[:, 0], time, "right")
    sources = _SOURCES[(uniform(stream_for(seed, Purpose.DATA), size) * active).astype(int)]
    along = ((time - sources[:, 0]) / (1 - sources[:, 0]))[:, None]
    places = sources[:, 1:3] + along * (sources[:, 3:] - sources[:, 1:3])
    return unlabelled(places + noise * normal(stream_for(seed, Purpose.DATA_NOISE), size, 2))


def _copies(patterns: Floats, size: int, noise: float, seed: int) -> Floats:
    """The clean patterns, then copies in which a pixel flips with a chance of half the noise."""
    pixels = patterns[np.arange(size) % len(patterns)]
    flips = uniform(stream_for(seed, Purpose.DATA_NOISE), *pixels.shape) < noise / 2
    flips[: len(patterns)] = False
    return np.where(flips, 1 - pixels, pixels)


def patches(size: int, noise: float, seed: int) -> Dataset:
    """A square in each corner of a 7 × 7 picture. They overlap along the middle."""
    corner = np.pad(np.ones((4, 4)), (0, 3))
    pixels = _copies(np.array([np.rot90(corner, -turn).ravel() for turn in range(4)]), size, noise, seed)
    return Dataset(pixels, Targets.of_labels(["ABCD"[row % 4] for row in range(size)]), picture=(7, 7), built_in=True)


def pointer(size: int, noise: float, seed: int) -> Dataset:
    hands = np.array([np.isin(np.arange(1, 65), cells) for cells in _POINTER.values()], np.float64)
    angles = Targets.of_numbers(np.resize(np.array([*_POINTER], np.float64), (size, 1)))
    return Dataset(_copies(hands, size, noise, seed), angles, picture=(8, 8), built_in=True)


def still_life() -> Dataset:
    """Three lit balls on a chequered floor, in blocks of 4 × 4."""
    y, x = np.mgrid[0:1:160j, 0:1.2:192j]
    depth = 1 / np.maximum(y - 0.3, 0.1)
    floor = 0.55 + 0.3 * np.tanh(4 * np.sin(5 * (x - 0.6) * depth) * np.sin(4 * depth))
    light = np.where(y > 0.5, floor, 0.95 - 0.9 * y + 0.1 * x)
    for across, down, radius in ((0.9, 0.42, 0.2), (0.42, 0.5, 0.3), (0.88, 0.78, 0.13)):
        u, v = (x - across) / radius, (y - down) / radius
        light *= 1 - 0.75 * np.exp(-((u - 0.3) ** 4) - (4 * (v - 0.9)) ** 2)
        facing = np.maximum(0.65 * np.sqrt(np.maximum(1 - u**2 - v**2, 0)) - 0.5 * u - 0.57 * v, 0)
        light = np.where(u**2 + v**2 < 1, 0.06 + 0.7 * facing + 0.24 * facing**40, light)
    return tiled(np.round(np.clip(light, 0, 1) * 255), 4, built_in=True)
