"""Inputs computed from a set's own: squares, products and sines."""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Message, Refusal, _

MAX_INPUTS = 32  # products grow with its square


def with_derived(inputs: Floats, derived: Collection[str]) -> Floats:
    if not derived:
        return inputs
    count = inputs.shape[1]
    if count > MAX_INPUTS:
        raise Refusal(
            _("Derived inputs need data with at most %(limit)s inputs, not %(count)s."),
            limit=MAX_INPUTS,
            count=count,
        )
    columns = [inputs]
    if "squares" in derived:
        columns.append(inputs**2)
    if "product" in derived:
        columns += [inputs[:, [a]] * inputs[:, [b]] for a, b in combinations(range(count), 2)]
    if "sines" in derived:
        columns.append(np.sin(inputs))
    return np.hstack(columns)


def derived_names(names: list[Message], derived: Collection[str]) -> list[Message]:
    """The names of `with_derived`'s columns."""
    columns = list(names)
    if "squares" in derived:
        columns += [Message("%(x)s²", {"x": name}) for name in names]
    if "product" in derived:
        columns += [Message("%(a)s·%(b)s", {"a": a, "b": b}) for a, b in combinations(names, 2)]
    if "sines" in derived:
        columns += [Message(_("sin %(x)s"), {"x": name}) for name in names]
    return columns
