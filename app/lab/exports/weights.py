"""A network's weights as tables, with the scaling that they need."""

from collections.abc import Iterator

import numpy as np

from app.data.dataset import numbered
from app.engine.arrays import Arrays
from app.engine.messages import Message, _
from app.figures.chart import Text
from app.figures.sheet import Sheet
from app.lab.network import Network
from app.lab.parts import column_beside, reads_inputs, shown_sign


def _matrix(network: Network, weights: Arrays, name: str) -> Sheet:
    values = weights[name]
    sources = network.data.split.feature_names if reads_inputs(network, weights, name) else None
    head: list[Text | float] = [_("Neuron"), *(sources or range(1, values.shape[1] + 1))]
    if beside := column_beside(weights, name):
        sign = shown_sign(network, beside)
        head.append("θ" if sign < 0 else _("bias") if beside.startswith("b") else beside)
        values = np.column_stack([values, sign * weights[beside] + 0.0])
    return Sheet(name, head, [[number, *row] for number, row in enumerate(values.tolist(), 1)])


def _scaling(network: Network) -> Iterator[list[Message | str | float]]:
    data = network.data
    outputs = numbered("y", len(data.target_scaler.unit))
    sides = [(data.split.feature_names, data.input_scaler), *[(outputs, data.target_scaler)] * data.split.supervised]
    for names, scaler in sides:
        if not scaler.is_identity:
            yield from map(list, zip(names, scaler.offset, scaler.unit, strict=True))


def weight_sheets(network: Network) -> list[Sheet]:
    """One for each matrix, a row for each receiving neuron, with its bias or threshold last."""
    weights = network.run.weights
    sheets = [_matrix(network, weights, name) for name, array in weights.items() if array.ndim == 2]
    if scaling := list(_scaling(network)):
        sheets.append(Sheet(_("Scaling"), [_("(value − offset) / unit"), _("offset"), _("unit")], scaling))
    return sheets
