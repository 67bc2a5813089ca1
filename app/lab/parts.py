"""Single weights, by the keys that name them everywhere."""

from typing import Any

from app.engine.arrays import Arrays
from app.engine.messages import Refusal, _
from app.lab.network import Network


def part_name(part: str) -> str:
    """As the tables count: from 1."""
    array, *index = part.split(".")
    return f"{array}[{', '.join(str(int(at) + 1) for at in index)}]"


def find_weight(weights: Arrays, part: str) -> tuple[str, tuple[int, ...]] | None:
    """The array and the index that a key such as "W1.0.2" stands for."""
    array, *numbers = part.split(".")
    if array not in weights or len(numbers) != weights[array].ndim or not all(map(str.isdecimal, numbers)):
        return None
    index = tuple(map(int, numbers))
    return (array, index) if all(at < size for at, size in zip(index, weights[array].shape, strict=True)) else None


def column_beside(weights: Arrays, matrix: str) -> str | None:
    """The array that has one more number for each of a matrix's neurons, such as their biases: the next, if flat."""
    names = list(weights)
    after = names[names.index(matrix) + 1 :][:1]
    return next((name for name in after if weights[name].shape == weights[matrix].shape[:1]), None)


def reads_inputs(network: Network, weights: Arrays, matrix: str) -> bool:
    """Its columns stand for the network's inputs."""
    is_first = matrix == next(name for name, array in weights.items() if array.ndim == 2)
    return (is_first or matrix.islower()) and weights[matrix].shape[1] == network.model.task.inputs


def shows_threshold(network: Network) -> bool:
    return getattr(network.model.settings, "bias_notation", None) == "threshold"


def shown_sign(network: Network, array: str) -> int:
    """A threshold is a bias with its sign turned."""
    return -1 if array.startswith("b") and shows_threshold(network) else 1


def with_weight(weights: Arrays, part: str, value: float) -> dict[str, list[Any]]:
    """The `weights` of an edit that sets one of them."""
    found = find_weight(weights, part)
    if found is None:
        raise Refusal(_("This network has no weight %(part)s."), part=part)
    array = weights[found[0]].copy()
    array[found[1]] = value
    return {found[0]: array.tolist()}
