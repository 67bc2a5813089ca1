"""Built-in patterns for the memories. Stored networks keep only a set's name, so these drawings must not change."""

import numpy as np

from app.data.dataset import Dataset
from app.data.targets import Targets
from app.engine.arrays import Floats
from app.engine.randomness import Purpose, stream_for, uniform

_DIGITS = (
    "..##. .###. ####. ..##. ..##. ..##. ..##. ..##. ..##.",
    "####. ##### ...## ...## .#### ####. ##... ##### #####",
    ".###. #..## ...## ..##. ..##. ...## ...## #..## .###.",
    "##.## ##.## ##.## ##.## ##### ##### ...## ...## ...##",
)
_LETTERS = {
    "A": "..#.. .#.#. #...# #...# ##### #...# #...#",
    "C": ".#### #.... #.... #.... #.... #.... .####",
    "X": "#...# ##.## .#.#. ..#.. .#.#. ##.## #...#",
    "T": "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
    "H": "#...# #...# #...# ##### #...# #...# #...#",
    "O": ".###. #...# #...# #...# #...# #...# .###.",
}
_SMALL_DIGITS = (".#. ##. .#. .#. ###", "### ..# .#. #.. ###", "##. ..# .## ..# ##.")


def _pixels(drawings: tuple[str, ...]) -> Floats:
    return np.array([[1.0 if pixel == "#" else -1.0 for pixel in it.replace(" ", "")] for it in drawings])


def _set(inputs: Floats, picture: tuple[int, int] | None = None, targets: Floats | None = None) -> Dataset:
    paired = Targets.of_numbers(np.empty((len(inputs), 0)) if targets is None else targets)
    return Dataset(inputs, paired, picture=picture, built_in=True)


def digits() -> Dataset:
    return _set(_pixels(_DIGITS), (9, 5))


def letters() -> Dataset:
    return _set(_pixels(tuple(_LETTERS.values())), (7, 5))


def letter_pairs() -> Dataset:
    return _set(_pixels(tuple(_LETTERS.values())[:3]), (7, 5), _pixels(_SMALL_DIGITS))


def shapes(side: int) -> Dataset:
    """A ring, a cross, a chequer and a heart. Each fills about half of the square, which keeps their overlaps small."""
    y, x = np.mgrid[1 : -1 : side * 1j, -1 : 1 : side * 1j] * (1 - 1 / side)
    radius, across, up = np.hypot(x, y), 1.25 * x, 1.25 * y + 0.2
    drawings = (
        (radius > 0.55) & (radius < 1),
        np.abs(np.abs(x) - np.abs(y)) < 0.3,
        (np.floor(2 * x) + np.floor(2 * y)) % 2 == 0,
        (across**2 + up**2 - 1) ** 3 < across**2 * up**3,
    )
    return _set(np.where(drawings, 1.0, -1.0).reshape(len(drawings), -1), (side, side))


def random_patterns(size: int, seed: int) -> Dataset:
    return _set(np.where(uniform(stream_for(seed, Purpose.DATA), size, 100) < 0.5, 1.0, -1.0), (10, 10))


def six_units() -> Dataset:
    return _set(_pixels(("###...", "#.##.#", "##..##")))


def encoder() -> Dataset:
    return _set(np.eye(4), targets=np.eye(4))


def uneven() -> Dataset:
    """Parity patterns, some more often than others: pairwise links alone cannot give these frequencies."""
    return _set(np.repeat(_pixels(("...", ".##", "#.#", "##.")), [4, 3, 2, 1], axis=0))
