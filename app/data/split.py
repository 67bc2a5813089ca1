"""A set with its rows divided into training, validation and test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.data.derived import derived_names, with_derived
from app.data.targets import Targets
from app.engine.arrays import Floats, Integers
from app.engine.messages import Message, Refusal, _
from app.engine.model import Task
from app.engine.randomness import Purpose, stream_for, uniform


@dataclass(frozen=True, eq=False)
class Split:
    """Rows are reordered: training, validation, test, each in the set's own order."""

    dataset: Dataset
    choice: DataChoice
    rows: Integers  # where each row stands in the set
    inputs: Floats
    targets: Targets
    validation: int
    tests: int

    @property
    def training(self) -> int:
        return len(self.rows) - self.validation - self.tests

    @cached_property
    def features(self) -> Floats:
        """The inputs and the derived inputs, unscaled."""
        return with_derived(self.inputs, self.choice.derived)

    @cached_property
    def feature_names(self) -> list[Message]:
        names = self.dataset.input_names
        own = [Message(name) if self.dataset.built_in else Message("%(name)s", {"name": name}) for name in names]
        return derived_names(own, self.choice.derived)

    @cached_property
    def task(self) -> Task:
        targets = self.targets
        bipolar = targets.are_classes and bool(np.all(targets.low == -1))
        return Task(self.features.shape[1], len(targets.low), self.training, targets.are_classes, bipolar)


def _held_out_first(targets: Targets, seed: int) -> Integers:
    """The rows in a random order of which every beginning holds the classes in proportion."""
    keys = uniform(stream_for(seed, Purpose.SPLIT), len(targets.values))
    if not targets.are_classes:
        return np.argsort(keys)
    classes = targets.class_of_row
    by_class, counts = np.lexsort((keys, classes)), np.bincount(classes)
    rank = np.arange(len(keys)) - np.repeat(np.cumsum(counts) - counts, counts)
    return by_class[np.lexsort((keys[by_class], (rank + 0.5) / np.repeat(counts, counts)))]


def split(dataset: Dataset, choice: DataChoice, classes_only: bool) -> Split:
    targets = dataset.targets.as_classes() if classes_only else dataset.targets
    count = len(dataset.inputs)
    tests, validation = (
        max(1, round(count * share)) if share else 0 for share in (choice.test_share, choice.validation_share)
    )
    if tests + validation >= count:
        raise Refusal(_("No row is left for training. Hold out fewer rows."))
    part = np.zeros(count, np.int8)
    if tests + validation:
        order = _held_out_first(targets, choice.seed)
        part[order[:tests]], part[order[tests : tests + validation]] = 2, 1
    rows = np.argsort(part, kind="stable")
    return Split(dataset, choice, rows, dataset.inputs[rows], targets.take(rows), validation, tests)
