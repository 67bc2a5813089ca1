"""An image as a pattern, or as blocks to compress."""

import io

import numpy as np
from PIL import Image, ImageOps

from app.data.building import table_of
from app.data.making.source import Made
from app.data.tiles import tiled
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _

MAX_MEGAPIXELS = 25
LONGEST_SIDE = 192  # of an image to compress
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")
_TOO_LARGE = _("The image has more than %(limit)s million pixels, which is the limit.")
_FLAT = 8  # of 255: less contrast than this is not a drawing


def _lightness(image: Image.Image) -> Image.Image:
    """From 0 to 255, with anything transparent taken as white paper."""
    if image.mode.startswith("I"):  # 16 bits, which a plain conversion would clip
        return image.convert("F").point(lambda value: value / 257)
    if image.has_transparency_data:
        grey = image.convert("RGBA").convert("LA")
        image = Image.new("L", image.size, 255)
        image.paste(grey, mask=grey)
    return image.convert("L").convert("F")


def _opened(content: bytes) -> Image.Image:
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:  # reads only the header
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            return _lightness(image)
    except Image.DecompressionBombError:
        raise Refusal(_TOO_LARGE, limit=MAX_MEGAPIXELS) from None
    except OSError, ValueError, SyntaxError:
        raise Refusal(_("This is not a sound image in one of %(formats)s."), formats=", ".join(_FORMATS)) from None


def ink_of(content: bytes, rows: int, columns: int, grey: bool) -> Floats:
    """Stretched over the grid: 0 for the lightest cell and 1 for the darkest. Unless grey, only those two."""
    light = np.asarray(_opened(content).resize((columns, rows), Image.Resampling.BOX), np.float64)
    ink = (light.max() - light) / np.ptp(light) if np.ptp(light) > _FLAT else 1 - light / 255
    return np.asarray(ink.round(2) if grey else ink >= 0.5, np.float64)


def blocks_of(content: bytes, side: int) -> Made:
    """The image in greys, made smaller if it is large, with a row for each block."""
    image = _opened(content)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BOX)
    if min(image.size) < side:
        raise Refusal(_("The image is too narrow for one block of %(side)s × %(side)s pixels."), side=side)
    return Made(*table_of(tiled(np.asarray(image, np.float64).clip(0, 255).round(), side)))
