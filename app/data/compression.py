"""An image as a network gives it back, block by block, and what that costs and loses."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.data.prepared import Prepared
from app.data.tiles import WHITE, untiled
from app.engine.arrays import Floats
from app.engine.prototypes.model import Competing
from app.engine.run import Run

_BITS = 8  # of a pixel


def compresses(run: Run, data: Prepared) -> bool:
    dataset = data.split.dataset
    own_targets = data.split.supervised and dataset.targets.values.shape == dataset.inputs.shape
    return bool(dataset.tiles) and own_targets and isinstance(run.model, Competing)


@dataclass(frozen=True, eq=False)
class Compression:
    run: Run
    data: Prepared

    @cached_property
    def original(self) -> Floats:
        return untiled(self.data.split.dataset.inputs, self.data.split.dataset)

    @cached_property
    def result(self) -> Floats:
        split = self.data.split
        blocks = self.data.decode(self.run.respond(self.data.examples.inputs))
        return untiled(blocks[np.argsort(split.rows)], split.dataset)

    @property
    def original_bits(self) -> int:
        return self.original.size * _BITS

    @property
    def compressed_bits(self) -> int:
        """A unit's number for each block, and the codebook."""
        assert isinstance(self.run.model, Competing)
        units, (blocks, pixels) = self.run.model.units, self.data.split.inputs.shape
        return int(blocks * (units - 1).bit_length() + units * pixels * _BITS)

    @property
    def ratio(self) -> float:
        return self.original_bits / self.compressed_bits

    @property
    def psnr(self) -> float | None:
        """In decibels. None if nothing is lost."""
        error = float(np.mean((self.original - self.result) ** 2))
        return 10 * math.log10(WHITE**2 / error) if error else None
