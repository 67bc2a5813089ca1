"""The tabs that give the figures' numbers: weights, outputs and history."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.engine.settings import shown
from app.figures.confusion import MOST_CLASSES, Confusion, confusion
from app.figures.error_curve import PART_NAMES
from app.lab.changes import ChangeMade, changes_of
from app.lab.parts import column_beside, part_name, reads_inputs, shown_sign, shows_threshold
from app.web.pages.forms import as_text
from app.web.pages.panels import Panel

PAGE = 10  # neurons, or their sources, in a table at once
ROWS_PER_PAGE, MOST_COLUMNS = 25, 10
_WORK = 3e7  # weights times rows that a confusion matrix may cost while training goes on


def window(first: int, size: int, length: int) -> range:
    start = min(first, max(size - 1, 0) // length * length)
    return range(start, min(start + length, size))


@dataclass(frozen=True)
class WeightTable:
    array: str
    values: Floats
    bias_array: str | None
    biases: Floats | None  # as the notation shows them
    rows: range
    columns: range
    reads_inputs: bool

    def numbers(self, row: int) -> list[tuple[str, float]]:
        """The parts that a row shows, and their values."""
        weights = [(f"{self.array}.{row}.{column}", self.values.item(row, column)) for column in self.columns]
        return weights if self.biases is None else [*weights, (f"{self.bias_array}.{row}", self.biases.item(row))]


class WeightsTab(Panel):
    template = "lab/weights.html"
    page = PAGE
    titles: ClassVar = {
        "centres": _("centres"),
        "variances": "σ²",
        "patterns": _("stored rows"),
        "probabilities": _("probabilities"),
        "templates": _("templates"),
        "bottom_up": _("bottom-up"),
        "layer_b": "B",
        "layer_c": "C",
    }

    @property
    def most_columns(self) -> int:
        return max(PAGE, self.bench.room.columns)

    @property
    def threshold(self) -> bool:
        return shows_threshold(self.network)

    @cached_property
    def tables(self) -> list[WeightTable]:
        weights, view = self.network.run.weights, self.view
        tables: list[WeightTable] = []
        for name, values in weights.items():
            if values.ndim == 2:
                bias = column_beside(weights, name)
                biases = weights[bias] * shown_sign(self.network, bias) if bias else None
                columns = window(view.first_source, values.shape[1], self.most_columns)
                spans = window(view.first_neuron, len(values), self.bench.room.rows(PAGE, len(columns) + 2)), columns
                tables.append(
                    WeightTable(name, values, bias, biases, *spans, reads_inputs(self.network, weights, name))
                )
        return tables

    def longest(self, side: int) -> int:
        return max(int(table.values.shape[side]) for table in self.tables)

    @property
    def scaled_inputs(self) -> list[tuple[Message, float, float]]:
        scaler, names = self.network.data.input_scaler, self.network.data.split.feature_names
        visible = range(0) if scaler.is_identity else window(self.view.first_source, len(names), self.most_columns)
        return [(names[column], scaler.offset[column], scaler.unit[column]) for column in visible]

    @property
    def scaled_outputs(self) -> list[tuple[int, float, float]]:
        scaler = self.network.data.target_scaler
        visible = (
            range(0) if scaler.is_identity else window(self.view.first_neuron, len(scaler.unit), self.most_columns)
        )
        return [(column, scaler.offset[column], scaler.unit[column]) for column in visible]


@dataclass(frozen=True)
class OutputRow:
    index: int
    number: int  # in the data set
    part: str
    inputs: list[float]
    wanted: list[Any]
    outputs: list[float]
    label: Any
    right: bool


class OutputsTab(Panel):
    template = "lab/outputs.html"
    part_names = PART_NAMES

    @property
    def most_columns(self) -> int:
        return max(MOST_COLUMNS, self.bench.room.columns)

    @property
    def widths(self) -> list[int]:
        """Of the inputs, the targets and the outputs."""
        split = self.network.data.split
        return [split.inputs.shape[1], *[split.targets.values.shape[1]] * 2]

    @property
    def page(self) -> int:
        return self.bench.room.rows(ROWS_PER_PAGE, sum(min(it, self.most_columns) for it in self.widths) + 3)

    @property
    def confusions(self) -> dict[str, Confusion]:
        data, run, targets = self.network.data, self.network.run, self.network.data.split.targets
        too_slow = self.bench.is_training and run.model.size * len(targets.values) > _WORK
        if not targets.are_classes or len(targets.classes) > MOST_CLASSES or too_slow:
            return {}
        rounded = data.rounded(run.respond(data.examples.inputs))
        return {part: confusion(targets, targets.values[at], rounded[at]) for part, at in data.examples.parts.items()}

    @property
    def rows(self) -> list[OutputRow]:
        data, split, targets = self.network.data, self.network.data.split, self.network.data.split.targets
        visible = list(window(self.view.first_row, len(split.rows), self.page))
        answers, values = self.network.run.respond(data.examples.inputs[visible]), targets.values[visible]
        labels: list[Any] = [None] * len(visible)
        wanted, right = values[:, : self.most_columns].tolist(), [True] * len(visible)
        if targets.are_classes:
            rounded = data.rounded(answers)
            labels, right = targets.labels(rounded), (rounded == values).all(axis=1).tolist()
            wanted = [[label] for label in targets.labels(values)]
        outputs = data.decode(answers)[:, : self.most_columns].tolist()
        parts = [next(part for part, span in data.examples.parts.items() if row < span.stop) for row in visible]
        inputs, numbers = split.inputs[visible, : self.most_columns].tolist(), (split.rows[visible] + 1).tolist()
        return list(map(OutputRow, visible, numbers, parts, inputs, wanted, outputs, labels, right, strict=True))


class HistoryTab(Panel):
    template = "lab/history.html"
    part_names = PART_NAMES

    @property
    def changes(self) -> list[tuple[int, ChangeMade]]:
        """The latest ones, numbered from 1."""
        return list(enumerate(changes_of(self.network), 1))[-self.bench.room.rows(30, 3) :]

    def setting_name(self, name: str) -> str:
        return shown(self.network.model.settings_class, name).label

    def setting_text(self, name: str, value: Any) -> str:
        look, language = shown(self.network.model.settings_class, name), self.bench.language
        if isinstance(value, bool):
            return "✓" if value else "✗"
        return (
            language.say(look.choices[value])
            if isinstance(value, str)
            else as_text(value, language) or language.say(look.empty)
        )

    part_name = staticmethod(part_name)

    @property
    def errors(self) -> list[tuple[int, list[float]]]:
        """At the epochs 0, 1, 2, 5, 10, 20, ... and now, the newest first; or, with room, at all that are kept."""
        epochs, errors = self.network.run.curve_until_now()
        marks = np.outer(10 ** np.arange(10), [1, 2, 5]).ravel()
        visible = np.unique([0, *np.searchsorted(epochs, marks[marks < epochs[-1]]), len(epochs) - 1])[::-1]
        if len(epochs) <= self.bench.room.rows(0, len(errors) + 1):
            visible = np.arange(len(epochs))
        return [(int(epochs[at]), [float(part[at]) for part in errors.values()]) for at in visible]
