"""Which classes the network takes for which."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.data.targets import NO_CLASS, Targets
from app.engine.arrays import Floats

MOST_CLASSES = 26


@dataclass(frozen=True)
class Confusion:
    classes: list[Any]
    counts: list[list[int]]  # a row for each true class; a last column for undecided rows, if there are any

    @property
    def has_undecided(self) -> bool:
        return len(self.counts[0]) > len(self.classes)

    @property
    def right(self) -> int:
        return sum(row[index] for index, row in enumerate(self.counts))

    @property
    def total(self) -> int:
        return sum(map(sum, self.counts))


def confusion(targets: Targets, wanted: Floats, answered: Floats) -> Confusion:
    """From rows of rounded outputs."""
    count, found = len(targets.classes), targets.class_of(answered)
    counts = np.zeros((count, count + 1), np.int64)
    np.add.at(counts, (targets.class_of(wanted), np.where(found == NO_CLASS, count, found)), 1)
    return Confusion(targets.classes, (counts if counts[:, -1].any() else counts[:, :-1]).tolist())
