"""Where a layered network's numbers sit in the flat arrays that its kernels use.

Neurons go in groups: of eight lanes, or of one in a flock. A group's weights are stored source by source, bias first.
A row of activity holds each layer in turn, with a constant 1 just before it as the next layer's bias input.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.engine.arrays import Arrays, Floats, Integers
from app.engine.compiling import inlined
from app.engine.lanes import LANES

BLOCK = 32  # rows that go through the network together


class Layer(NamedTuple):
    size: int
    sources: int  # the layer below, and the bias input
    weights_at: int
    sources_at: int
    at: int


@inlined
def layer_at(table: Integers, index: int) -> Layer:
    row = np.uint64(index)
    return Layer(table[row, 0], table[row, 1], table[row, 2], table[row, 3], table[row, 4])


@dataclass(frozen=True)
class Layout:
    sizes: tuple[int, ...]  # the inputs, then each layer
    layers: tuple[Layer, ...]
    weight_slots: int
    row_slots: int
    group: int

    @cached_property
    def table(self) -> Integers:
        return np.array(self.layers, dtype=np.int64)

    @cached_property
    def positions(self) -> dict[str, Integers]:
        """For W1, b1, W2, ...: where each element sits."""
        found = {}
        for number, layer in enumerate(self.layers, 1):
            group, lane = np.divmod(np.arange(layer.size), self.group)
            biases = layer.weights_at + group * layer.sources * self.group + lane
            found[f"W{number}"] = biases[:, None] + np.arange(1, layer.sources) * self.group
            found[f"b{number}"] = biases
        return found

    @cached_property
    def parameters(self) -> Integers:
        """The positions of W1, b1, W2, ..., in that order."""
        return np.concatenate([positions.ravel() for positions in self.positions.values()])

    @cached_property
    def neurons(self) -> tuple[slice, ...]:
        """Where the inputs, then each layer, sit in a row of activity."""
        starts = (self.group, *(layer.at for layer in self.layers))
        return tuple(slice(start, start + size) for start, size in zip(starts, self.sizes, strict=True))

    def named(self, flat: Floats, prefix: str = "") -> Arrays:
        return {prefix + name: flat[positions] for name, positions in self.positions.items()}


@lru_cache(maxsize=64)
def layout_for(sizes: tuple[int, ...], group: int = LANES) -> Layout:
    def padded(size: int) -> int:
        return -(-size // group) * group

    layers, weights_at, below_at = [], 0, group
    for below, size in pairwise(sizes):
        at = below_at + padded(below) + group
        layers.append(Layer(size, below + 1, weights_at, below_at - 1, at))
        weights_at += padded(size) * (below + 1)
        below_at = at
    overrun = (group - 1) * group  # blames are summed for a whole group of sources, even the last
    return Layout(sizes, tuple(layers), weights_at + overrun, below_at + padded(sizes[-1]), group)
