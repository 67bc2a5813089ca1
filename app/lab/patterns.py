"""A memory's patterns as users give and see them."""

import math
from typing import Any

import numpy as np

from app.data.tables import as_numbers
from app.engine.arrays import Floats
from app.engine.memories.memory import Memory
from app.engine.messages import Refusal, _
from app.lab.network import Network
from app.lab.requests import Pattern

_LONGEST_ROW = 12


def memory_of(network: Network) -> Memory[Any]:
    if not isinstance(network.model, Memory):
        raise Refusal(_("This model does not keep patterns one by one. It learns from its data set."))
    return network.model


def _partner(network: Network, given: list[Any]) -> Floats:
    targets = network.data.split.targets
    if len(given) == 1 and given[0] in targets.names:
        return np.asarray(targets.values[targets.class_of_row == targets.names.index(given[0])][:1])
    width = len(targets.low)
    if (
        targets.names
        and len(given) == 1
        and not isinstance(given[0], list)
        and (width > 1 or given[0] not in (-1, 0, 1))
    ):
        text = _("targets is %(value)s, but the classes of these data are %(names)s.")
        raise Refusal(text, value=repr(given[0])[:40], names=", ".join(map(str, targets.names))[:200])
    if len(row := given[0] if len(given) == 1 and isinstance(given[0], list) else given) != width:
        raise Refusal(_("targets has %(count)s values, but must have %(wanted)s."), count=len(row), wanted=width)
    return as_numbers([row], "targets")


def read_pattern(network: Network, pattern: Pattern) -> list[float]:
    """Its inputs, then its targets."""
    model, inputs = memory_of(network), network.encode(pattern.inputs)
    if len(inputs) != 1:
        raise Refusal(_("inputs has %(count)s rows. Store one pattern at a time."), count=len(inputs))
    if model.paired and pattern.targets is None:
        raise Refusal(_("%(field)s is required."), field="targets")
    if pattern.targets is not None and not model.paired:
        raise Refusal(_("This memory holds single patterns, so it takes no targets."))
    return [
        *inputs[0].tolist(),
        *(_partner(network, pattern.targets)[0].tolist() if pattern.targets is not None else []),
    ]


def as_picture(network: Network, values: Floats) -> Floats:
    """One side of a pattern in rows and columns: the data's own, or else upright and as near to square as can be."""
    picture, count = network.data.split.dataset.picture, len(values)
    if picture and math.prod(picture) == count:
        return values.reshape(picture)
    columns = max(it for it in range(1, math.isqrt(count) + 1) if count % it == 0)
    return values.reshape(-1, columns if columns > 1 and count > _LONGEST_ROW else count)
