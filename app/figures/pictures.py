"""Heat maps as small PNGs. Strength is drawn as opacity, so one picture suits both themes."""

import base64
import io

import numpy as np
from PIL import Image

from app.engine.arrays import Floats, Integers
from app.figures.marks import STYLES

# The classes' colours, as in the style sheet. The first two also mean negative and positive.
_COLOURS = ("ef8420", "2f7de1", "1fa37a", "b067d6", "e0507a", "3bb8d8", "b8a000", "8a8f98")
_LEVELS = 24
_PALETTE = b"".join(bytes.fromhex(colour) * _LEVELS for colour in _COLOURS)
_OPACITY = bytes(np.linspace(0, 255, _LEVELS).astype(np.uint8)) * STYLES


def _data_url(image: Image.Image, **options: bytes) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2, **options)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()


def class_picture(styles: Integers, strength: Floats) -> str:
    """A data URL. The first row is the top; strength runs from 0 to 1."""
    level = np.fmax(np.fmin(strength, 1), 0) * (_LEVELS - 1) + 0.5
    indices = (styles % STYLES * _LEVELS + level).astype(np.uint8)
    used = (int(indices.max()) // _LEVELS + 1) * _LEVELS
    image = Image.frombytes("P", indices.shape[::-1], indices.tobytes())
    image.putpalette(_PALETTE[: 3 * used])
    return _data_url(image, transparency=_OPACITY[:used])


def colour_picture(pixels: Floats) -> str:
    """Greys, or RGB or RGBA along a third axis, from 0 to 1. These keep their colours in both themes."""
    return _data_url(Image.fromarray((np.fmax(np.fmin(pixels, 1), 0) * 255 + 0.5).astype(np.uint8)))


def signed_picture(values: Floats) -> str:
    """Blue for 1, nothing for 0, orange for −1."""
    return class_picture((values > 0).astype(np.int64), np.abs(values))


def by_largest(values: Floats) -> Floats:
    """Scaled to within ±1."""
    finite = np.nan_to_num(values)
    scaled: Floats = finite / max(float(np.abs(finite).max()), 1e-300)
    return scaled


def thinned(matrix: Floats, most: int) -> Floats:
    """Every n-th row and column, so that neither side is longer than `most`."""
    return matrix[:: -(-matrix.shape[0] // most), :: -(-matrix.shape[1] // most)]


def pattern_picture(pixels: Floats, low: float, high: float) -> str:
    """Blue from `low` to `high`. Where 0 lies between them, it is a missing pixel, in pale orange."""
    missing = (pixels == 0) & (low < 0)
    return class_picture((~missing).astype(np.int64), np.where(missing, 0.35, (pixels - low) / (high - low)))
