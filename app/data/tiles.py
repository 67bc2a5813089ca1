"""An image as a set of rows, one for each of its blocks, and back."""

import numpy as np

from app.data.dataset import Dataset
from app.data.targets import Targets
from app.engine.arrays import Floats

WHITE = 255


def tiled(image: Floats, side: int, built_in: bool = False) -> Dataset:
    """Each block, from 0 for black to 1 for white, is its own target. What is left over at the edges is cut off."""
    down, across = image.shape[0] // side, image.shape[1] // side
    blocks = image[: down * side, : across * side].reshape(down, side, across, side).swapaxes(1, 2)
    rows = blocks.reshape(down * across, -1) / WHITE
    return Dataset(rows, Targets.of_numbers(rows), picture=(side, side), built_in=built_in, tiles=(down, across))


def untiled(rows: Floats, dataset: Dataset) -> Floats:
    """The image that rows in the set's own order make, in whole greys from 0 to 255."""
    assert dataset.tiles and dataset.picture
    image = rows.reshape(*dataset.tiles, *dataset.picture).swapaxes(1, 2)
    return np.asarray(np.round(np.clip(image, 0, 1) * WHITE).reshape(dataset.tiles[0] * dataset.picture[0], -1))
