"""How much each output moves with each input, in the data's own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.data.derived import onto_own_inputs
from app.engine.arrays import Floats
from app.engine.messages import Message, Refusal, _
from app.lab.network import Network

_MAX_NUMBERS = 1_000_000
_MAX_PRODUCTS = 500_000_000


@dataclass(frozen=True)
class Influence:
    column: int
    name: Message
    share: float  # of the sum over all inputs
    effect: float  # deviations that an output moves for one deviation of this input, on average


@dataclass(frozen=True)
class Sensitivity:
    inputs: Floats  # the rows at which it was taken
    jacobians: Floats  # (rows, outputs, inputs)
    mean: Floats  # (outputs, inputs)
    mean_absolute: Floats
    ranking: list[Influence]  # the most influential first


def _most_rows(network: Network) -> int:
    task = network.model.task
    by_memory = _MAX_NUMBERS // (task.outputs * max(task.inputs, task.outputs, 16))
    return max(1, min(by_memory, _MAX_PRODUCTS // (task.outputs * network.model.size)))


def _rows(network: Network, inputs: list[Any] | None) -> Floats:
    split, most = network.data.split, _most_rows(network)
    if inputs is None:
        return split.inputs.take(
            np.linspace(0, split.training - 1, min(most, split.training)).round().astype(int), axis=0
        )
    if len(inputs) > most and (isinstance(inputs[0], list) or split.inputs.shape[1] == 1):
        raise Refusal(
            _("inputs has %(count)s rows, but the sensitivity of this network takes at most %(most)s at once."),
            count=len(inputs),
            most=most,
        )
    return network.checked(inputs)


def _effects(network: Network, mean_absolute: Floats) -> Floats:
    """Slopes in different units do not compare, so each is measured in its columns' deviations."""
    split = network.data.split
    inputs, targets = split.inputs[: split.training], split.targets.values[: split.training]
    varies = np.ptp(inputs, axis=0) > 0
    input_spread = inputs.std(axis=0) * varies if varies.any() else 1.0
    output_spread = np.where(np.ptp(targets, axis=0) > 0, targets.std(axis=0), 1.0)
    return np.asarray((mean_absolute * input_spread / output_spread[:, None]).mean(axis=0))


def sensitivity(network: Network, inputs: list[Any] | None = None) -> Sensitivity:
    """At the rows given, or else at the training rows: all of them, or an even sample of very many."""
    model, data = network.model, network.data
    if not model.differentiable:
        raise Refusal(_("This model's outputs move in jumps, so they have no slope. Try an Adaline or an MLP."))
    rows = _rows(network, inputs)
    with np.errstate(all="ignore"):
        scaled = model.jacobians(network.run.new_machine(), data.encode(rows))
        slopes = scaled * data.target_scaler.unit[:, None] / data.input_scaler.unit
        jacobians = onto_own_inputs(slopes, rows, data.split.choice.derived)
        mean_absolute = np.abs(jacobians).mean(axis=0)
        effects = _effects(network, mean_absolute)
        whole = float(effects.sum())
    if not np.isfinite(whole):
        raise Refusal(_("The slopes at these rows are too large to hold in a number."))
    ranking = [
        Influence(
            column, data.split.feature_names[column], float(effects[column]) / (whole or 1), float(effects[column])
        )
        for column in np.argsort(-effects, kind="stable").tolist()
    ]
    return Sensitivity(rows, jacobians, jacobians.mean(axis=0), mean_absolute, ranking)
