"""The sets that are kept in files. bundled/README.md gives their sources."""

from functools import cache
from pathlib import Path

import numpy as np

from app.data.dataset import Dataset
from app.data.noise import damaged
from app.data.targets import Targets
from app.engine.arrays import Floats
from app.engine.messages import _

_FOLDER = Path(__file__).parent / "bundled"
_CHARACTER = (9, 7)


def _labelled(file: str, names: tuple[str, ...] = (), picture: tuple[int, int] | None = None) -> Dataset:
    rows = [line.split(",") for line in (_FOLDER / file).read_text(encoding="utf-8").splitlines()]
    inputs = np.array([row[:-1] for row in rows], dtype=np.float64)
    labels = [int(row[-1]) if row[-1].isdigit() else row[-1] for row in rows]
    return Dataset(inputs, Targets.of_labels(labels), names, picture, built_in=True)


def iris() -> Dataset:
    return _labelled("iris.csv", (_("sepal length"), _("sepal width"), _("petal length"), _("petal width")))


def wine() -> Dataset:
    names = (
        *(_("alcohol"), _("malic acid"), _("ash"), _("alkalinity of ash"), _("magnesium"), _("total phenols")),
        *(_("flavanoids"), _("other phenols"), _("proanthocyanins"), _("colour intensity"), _("hue")),
        *("OD280/OD315", _("proline")),
    )
    return _labelled("wine.csv", names)


def digits() -> Dataset:
    return _labelled("digits.csv", picture=(8, 8))


@cache
def _drawings() -> dict[str, Floats]:
    drawings = {}
    for band in (_FOLDER / "characters.txt").read_text(encoding="utf-8").split("\n\n"):
        for name, *rows in zip(*map(str.split, band.splitlines()), strict=True):
            drawings[name] = np.where([pixel == "#" for pixel in "".join(rows)], 1.0, -1.0)
    return drawings


def characters(which: str, size: int, noise: float, missing: float, seed: int) -> Dataset:
    """In ±1: each character once as drawn, then damaged copies of them in turn."""
    labels = [which[row % len(which)] for row in range(size)]
    pixels = np.array([_drawings()[label] for label in labels])
    pixels[len(which) :] = damaged(pixels, (-1, 1), noise, missing, seed)[len(which) :]
    return Dataset(pixels, Targets.of_labels(labels), picture=_CHARACTER, built_in=True)
