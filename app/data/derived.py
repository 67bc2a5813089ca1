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


def onto_own_inputs(slopes: Floats, inputs: Floats, derived: Collection[str]) -> Floats:
    """The chain rule: from (rows, outputs, `with_derived`'s columns) to (rows, outputs, the set's own inputs)."""
    count = inputs.shape[1]
    own, rest, x = slopes[..., :count].copy(), slopes[..., count:], inputs[:, None, :]
    if "squares" in derived:
        own += rest[..., :count] * 2 * x
        rest = rest[..., count:]
    if "product" in derived:
        for column, (a, b) in enumerate(combinations(range(count), 2)):
            own[..., [a, b]] += rest[..., [column]] * x[..., [b, a]]
    if "sines" in derived:
        own += rest[..., -count:] * np.cos(x)
    return own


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
