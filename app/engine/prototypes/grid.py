"""Where a map's units stand, and which of them are neighbours."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import scipy

from app.engine.arrays import Floats, Integers


@dataclass(frozen=True)
class Grid:
    """Units count along each row in turn. Neighbours stand 1 apart."""

    rows: int
    columns: int
    topology: str

    @cached_property
    def places(self) -> Floats:
        """(across, down) for each unit. In a hexagonal grid every second row is shifted."""
        down, across = np.divmod(np.arange(self.rows * self.columns, dtype=np.float64), self.columns)
        if self.topology == "hexagonal":
            across, down = across + down % 2 / 2, down * np.sqrt(3) / 2
        return np.column_stack([across, down])

    @property
    def around(self) -> float:
        """The way round a ring, in which each row's last unit is next to its first."""
        return float(self.columns) if self.topology == "ring" else np.inf

    @cached_property
    def edges(self) -> Integers:
        """Each pair of neighbours once."""
        periods = np.array([self.columns if self.topology == "ring" else 0, 0], np.float64)  # 0: no wrapping
        tree = scipy.spatial.KDTree(self.places, boxsize=periods)
        return np.unique(tree.query_pairs(1.01, output_type="ndarray"), axis=0).astype(np.int64)

    def u_matrix(self, prototypes: Floats) -> Floats:
        """Each unit's mean distance to its neighbours: a sum would make the border look denser."""
        lengths = np.linalg.norm(prototypes[self.edges[:, 0]] - prototypes[self.edges[:, 1]], axis=1)
        ends, units = self.edges.ravel(), len(prototypes)
        sums = np.bincount(ends, lengths.repeat(2), units)
        return np.asarray(sums / np.maximum(np.bincount(ends, minlength=units), 1))


grid_of = lru_cache(maxsize=32)(Grid)
