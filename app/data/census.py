"""Which rows each unit of a competing layer wins, and so which class it stands for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from app.data.prepared import Prepared
from app.data.targets import NO_CLASS
from app.engine.arrays import Floats, Integers
from app.engine.prototypes.model import NO_UNIT, Competing
from app.engine.prototypes.winner import assign
from app.engine.run import Run

LIVE_WORK = 2e7  # weights times rows that one frame may cost


@dataclass(frozen=True, eq=False)
class Census:
    """Of the training rows, or of an even sample of them if all would cost more than `work`."""

    run: Run
    data: Prepared
    work: float = np.inf

    @property
    def model(self) -> Competing[Any]:
        assert isinstance(self.run.model, Competing)
        return self.run.model

    @cached_property
    def prototypes(self) -> Floats:
        return self.model.prototypes(self.run.state)

    @cached_property
    def rows(self) -> Integers:
        total = self.data.split.training
        count = int(min(total, max(self.work / self.model.size, 100)))
        return np.arange(total) if count == total else np.sort(np.random.default_rng(0).choice(total, count, False))

    def winners_of(self, inputs: Floats) -> Integers:
        return self.model.winners(self.run.new_machine(), inputs)[0]

    @cached_property
    def winners(self) -> Integers:
        return self.winners_of(self.data.examples.inputs[self.rows])

    @cached_property
    def hits(self) -> Integers:
        return np.bincount(self.winners[self.winners != NO_UNIT], minlength=len(self.prototypes))

    @property
    def class_names(self) -> list[Any]:
        targets = self.data.split.targets
        return targets.classes if targets.are_classes else []

    @cached_property
    def votes(self) -> Integers:
        """How many rows of each class each unit wins."""
        votes, won = np.zeros((len(self.prototypes), len(self.class_names)), np.int64), self.winners != NO_UNIT
        if self.class_names:
            np.add.at(votes, (self.winners[won], self.data.split.targets.class_of_row[self.rows][won]), 1)
        return votes

    @cached_property
    def outputs(self) -> Floats:
        """What each unit answers when it wins, in the network's units."""
        return self.model.unit_outputs(self.run.new_machine(), np.arange(len(self.prototypes)))

    @cached_property
    def classes(self) -> Integers:
        """Each unit's class: the one it answers with or, without supervision, that of most of its rows."""
        if not self.class_names:
            return np.full(len(self.prototypes), NO_CLASS)
        if self.data.split.supervised:
            return self.data.split.targets.class_of(self.data.rounded(self.outputs))
        return np.where(self.hits > 0, self.votes.argmax(axis=1), NO_CLASS)

    @cached_property
    def u_matrix(self) -> Floats | None:
        return self.model.u_matrix(self.prototypes)

    def class_name(self, unit: int) -> Any:
        return None if self.classes[unit] == NO_CLASS else self.class_names[self.classes[unit]]

    def labels(self, units: list[int]) -> list[Any]:
        """The class of each of these units. One that wins no row borrows that of the nearest that does."""
        named = np.flatnonzero(self.hits)
        lenders = named[assign(self.prototypes[named], self.prototypes)[0]]
        return [self.class_name(lenders[unit]) for unit in units]

    def rows_of(self, unit: int) -> list[int]:
        """As the data set numbers them, from 1."""
        numbers: list[int] = (self.data.split.rows[self.rows[self.winners == unit]] + 1).tolist()
        return numbers
