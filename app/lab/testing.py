"""A network's answers to a separate test table. The network is never changed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from app.data.making.source import Label, editable
from app.data.matching import Matched, match
from app.data.relative_error import RelativeError, relative_errors, summarised
from app.data.table import Table
from app.data.targets import NO_CLASS
from app.data.windows import windows_of
from app.engine.arrays import Flags, Floats
from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.figures.confusion import Confusion, confusion
from app.lab.data import Shelf
from app.lab.forecasting import continued
from app.lab.network import Network
from app.lab.requests import Data


class TestData(Strict):
    dataset: Annotated[Data | None, Field(description="A stored or built-in set. Its own roles do not matter.")] = None
    rows: Annotated[list[Any] | None, Field(description="In place of `dataset`: inputs, with targets or not.")] = None
    names: Annotated[list[Label] | None, Field(description="The names of the columns of `rows`.")] = None

    def table(self, shelf: Shelf, workspace: str | None) -> Table:
        if self.rows is not None and self.dataset is None:
            return Table.of_rows(self.rows, self.names)
        if self.dataset is None or self.rows is not None or self.names is not None:
            raise Refusal(_("Give either dataset, or rows with or without names."))
        return editable(shelf.whole(self.dataset, workspace)).table

    def matched(self, network: Network, shelf: Shelf) -> Matched:
        return match(self.table(shelf, network.filing.workspace), network.data.split)


@dataclass(frozen=True)
class Answers:
    network: Network
    inputs: Floats
    wanted: Floats | None
    outputs: Floats  # in the data's units
    labels: list[Any] | None
    units: list[int | None] | None = None  # the winners, where units compete

    @cached_property
    def rounded(self) -> Floats | None:
        data, split = self.network.data, self.network.data.split
        classifies = split.supervised and split.targets.are_classes
        return split.targets.rounded(self.outputs, data.in_levels) if classifies else None

    @cached_property
    def right(self) -> Flags | None:
        if self.network.names_units_by_class and self.labels and (desired := self.desired_labels):
            return np.array([label == wanted for label, wanted in zip(self.labels, desired, strict=True)])
        if self.wanted is None or self.rounded is None:
            return None
        return np.asarray((self.rounded == self.wanted).all(axis=1))

    @property
    def hit_rate(self) -> float | None:
        return None if self.right is None else float(self.right.mean())

    @property
    def desired_labels(self) -> list[Any] | None:
        targets = self.network.data.split.targets
        return targets.labels(self.wanted) if self.wanted is not None and targets.are_classes else None

    @cached_property
    def confusion(self) -> Confusion | None:
        """None also where several yes-or-no targets come in a combination that training never had."""
        targets = self.network.data.split.targets
        if self.wanted is None or self.rounded is None or NO_CLASS in targets.class_of(self.wanted):
            return None
        return confusion(targets, self.wanted, self.rounded)

    @cached_property
    def errors(self) -> Floats | None:
        if self.wanted is None or self.rounded is not None or not self.network.data.split.supervised:
            return None
        return relative_errors(self.wanted, self.outputs)

    @property
    def relative_error(self) -> list[RelativeError] | None:
        return None if self.errors is None else summarised(self.errors)


def answers_to(network: Network, test: Matched) -> Answers:
    """A test table for a time series continues it, and each of its moments is predicted from the true past."""
    split, inputs, wanted = network.data.split, test.inputs, test.wanted
    if split.choice.window:
        series = continued(split, test)[-len(inputs) - split.choice.window :]
        inputs, wanted = windows_of(series, split.choice.window), inputs[:, : len(split.targets.low)]
    answer = network.answer_to(inputs)
    return Answers(network, inputs, wanted, answer.outputs, answer.labels, answer.extras.get("units"))
