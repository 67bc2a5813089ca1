"""Heat maps as small PNGs. Strength is drawn as opacity, so one picture suits both themes."""

import base64
import io
import struct
import zlib
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from app.engine.arrays import Floats, Integers
from app.figures.marks import STYLES

# The classes' colours, as in the style sheet. The first two also mean negative and positive.
_COLOURS = ("ef8420", "2f7de1", "1fa37a", "b067d6", "e0507a", "3bb8d8", "b8a000", "8a8f98")
_LEVELS = 24
_OPACITY = bytes(np.linspace(0, 255, _LEVELS).astype(np.uint8))


def _data_url(png: bytes) -> str:
    return "data:image/png;base64," + base64.b64encode(png).decode()


def _chunk(body: bytes) -> bytes:
    """`body` starts with the chunk's four-letter name."""
    return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))


@lru_cache(maxsize=256)
def _heading(height: int, width: int, styles: int) -> bytes:
    palette = b"".join(bytes.fromhex(colour) * _LEVELS for colour in _COLOURS[:styles])
    header = struct.pack(">4sIIBBxxx", b"IHDR", width, height, 8, 3)  # 8 bits a pixel, into a palette
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(_chunk, (header, b"PLTE" + palette, b"tRNS" + _OPACITY * styles)))


_ENDING = _chunk(b"IEND")


def _pictures(indices: NDArray[np.uint8], styles: int) -> list[str]:
    """One for each matrix of a stack. A frame has some twenty, and Pillow takes five times as long over each."""
    count, height, width = indices.shape
    lines = np.zeros((count, height, 1 + width), np.uint8)  # each starts with its filter, which is none
    lines[..., 1:] = indices
    heading = _heading(height, width, styles)
    return [_data_url(heading + _chunk(b"IDAT" + zlib.compress(it.data, 1)) + _ENDING) for it in lines]


def class_picture(styles: Integers, strength: Floats) -> str:
    """A data URL. The first row is the top; strength runs from 0 to 1."""
    level = np.fmax(np.fmin(strength, 1), 0) * (_LEVELS - 1) + 0.5
    indices = (styles % STYLES * _LEVELS + level).astype(np.uint8)
    return _pictures(indices[None], int(indices.max()) // _LEVELS + 1)[0]


def colour_picture(pixels: Floats) -> str:
    """Greys, or RGB or RGBA along a third axis, from 0 to 1. These keep their colours in both themes."""
    file = io.BytesIO()
    Image.fromarray((np.fmax(np.fmin(pixels, 1), 0) * 255 + 0.5).astype(np.uint8)).save(file, "PNG", compress_level=2)
    return _data_url(file.getvalue())


# For each level from −1 to 1, its place in the palette.
_SIGNED = np.concatenate([np.arange(_LEVELS)[::-1], np.arange(1, _LEVELS) + _LEVELS]).astype(np.uint8)


def signed_pictures(stack: Floats) -> list[str]:
    """Blue for 1, nothing for 0, orange for −1."""
    levels = np.fmin(np.fmax(stack, -1), 1) * (_LEVELS - 1) + (_LEVELS - 0.5)
    return _pictures(_SIGNED.take(levels.astype(np.intp)), 2)


def signed_picture(values: Floats) -> str:
    return signed_pictures(values[None])[0]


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
