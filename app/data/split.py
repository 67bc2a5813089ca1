"""A set with its rows divided into training, validation and test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.data.derived import derived_names, with_derived
from app.data.scaling import fit_inputs
from app.data.targets import Targets
from app.data.windows import windowed
from app.engine.arrays import Floats, Integers
from app.engine.messages import Message, Refusal, _
from app.engine.model import TargetUse, Task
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
    supervised: bool = True  # the model's outputs stand for the targets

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
    def telling_inputs(self) -> tuple[int, int]:
        """The two to plot at first: those that follow the targets best. A category's two values show little."""
        if self.inputs.shape[1] < 3 or self.dataset.picture or self.dataset.series:
            return 0, 1
        coded = [bool(column.categories) for column in self.dataset.input_columns for _name in column.input_names]
        inputs, targets = (
            it[: self.training] - it[: self.training].mean(axis=0) for it in (self.inputs, self.targets.values)
        )
        sizes = np.outer(np.linalg.norm(inputs, axis=0), np.linalg.norm(targets, axis=0))
        correlations = np.abs(inputs.T @ targets) / np.where(sizes > 0, sizes, 1)
        best = correlations.max(axis=1, initial=0).round(6)  # so that a tie goes to the first input
        first, second = sorted(np.lexsort((-best, np.array(coded or [False] * len(best))))[:2].tolist())
        return first, second

    @cached_property
    def task(self) -> Task:
        targets = self.targets
        bipolar = targets.are_classes and bool(np.all(targets.low == -1))
        low = next((low for low in (-1.0, 0.0) if np.all((self.features == low) | (self.features == 1))), None)
        training = self.features[: self.training]
        scaled = fit_inputs("auto", training, pixels=self.dataset.picture is not None).apply(training)
        longest = float(np.square(scaled).sum(axis=1).max())
        return Task(training.shape[1], len(targets.low), self.training, targets.are_classes, bipolar, low, longest)


def _held_out_first(targets: Targets, method: str, seed: int) -> Integers:
    """The order in which rows are held out. When stratified, every beginning holds the classes in proportion."""
    if method == "last":
        return np.arange(len(targets.values))[::-1]
    keys = uniform(stream_for(seed, Purpose.SPLIT), len(targets.values))
    if method == "random" or not targets.are_classes:
        return np.argsort(keys)
    classes = targets.class_of_row
    by_class, counts = np.lexsort((keys, classes)), np.bincount(classes)
    rank = np.arange(len(keys)) - np.repeat(np.cumsum(counts) - counts, counts)
    return by_class[np.lexsort((keys[by_class], (rank + 0.5) / np.repeat(counts, counts)))]


def split(dataset: Dataset, choice: DataChoice, use: TargetUse = "any") -> Split:
    """The shares are taken from the rows that a given split leaves for training."""
    has_targets = dataset.targets.values.size > 0
    if use in ("any", "classes") and not has_targets:
        raise Refusal(_("This model learns from targets, and these data have none."))
    # Shares of the whole series, so that every window is tested on the same moments.
    tests, validation = (
        max(1, round(len(dataset.inputs) * share)) if share else 0
        for share in (choice.test_share, choice.validation_share)
    )
    if choice.window:
        dataset = windowed(dataset, choice.window)
    targets = dataset.targets.as_classes() if use == "classes" else dataset.targets
    part = np.zeros(len(dataset.inputs), np.int64) if dataset.parts is None else dataset.parts.copy()
    free = np.flatnonzero(part == 0)
    if tests + validation >= len(free):
        raise Refusal(_("No row is left for training. Hold out fewer rows."))
    if tests + validation:
        order = free[_held_out_first(targets.take(free), "last" if dataset.series else choice.hold_out, choice.seed)]
        part[order[:tests]], part[order[tests : tests + validation]] = 2, 1
    rows = np.argsort(part, kind="stable")
    validation, tests = np.bincount(part, minlength=3)[1:].tolist()
    supervised = has_targets and use != "none"
    return Split(dataset, choice, rows, dataset.inputs[rows], targets.take(rows), validation, tests, supervised)
