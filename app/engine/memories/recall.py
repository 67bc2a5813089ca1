"""A recall from start to rest, and the name of where it ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from app.engine.arrays import Floats, Integers

MOST_ROUNDS = 100
_ROUNDING = 1e-10
Kind = Literal["stored", "inverse", "spurious", "cycle", "restless", "rounded", "blend", "tie", "empty"]


@dataclass(frozen=True, eq=False)
class Held:
    """What a memory holds. To ask what it would recall with other weights, `replace` them."""

    weights: Floats
    biases: Floats
    patterns: Floats  # inputs then targets, as the rule takes them
    seed: int

    @cached_property
    def outgoing(self) -> Floats:
        return np.ascontiguousarray(self.weights.T)

    @cached_property
    def is_symmetric(self) -> bool:
        return np.array_equal(self.weights, self.outgoing)

    @cached_property
    def slack(self) -> float:
        """Sums of 1/N miss 0 by rounding, and must still count as ties."""
        return _ROUNDING * float(max(self.weights.max(initial=0), -self.weights.min(initial=0)))

    def tidy(self, nets: Floats) -> Floats:
        return np.where(np.abs(nets) <= self.slack, 0.0, nets)


class Outcome(NamedTuple):
    kind: Kind
    pattern: int | None = None  # the stored one that it names


class Rest(NamedTuple):
    state: Floats  # every unit: inputs, targets, then any others
    updates: int  # up to the last that changed anything
    period: int  # 1 at rest, more in a cycle, 0 if it was given up


@dataclass(frozen=True, eq=False)
class Recall:
    """An update sets one unit or a whole layer. `units`, `nets` and `values` list those settings end to end."""

    start: Floats
    units: Integers
    nets: Floats
    values: Floats
    ends: Integers  # where each update begins in those lists, and at last where they end
    period: int
    energies: Floats | None = None  # at the start, and after each update
    temperatures: Floats = field(default_factory=lambda: np.empty(0))
    chances: Floats = field(default_factory=lambda: np.empty(0))  # the random numbers that stochastic units drew

    def __len__(self) -> int:
        return len(self.ends) - 1

    def span(self, update: int) -> slice:
        """Of an update, counted from 1."""
        return slice(self.ends[update - 1], self.ends[update])

    def state_after(self, updates: int) -> Floats:
        state, latest_first = self.start.copy(), slice(self.ends[updates] - 1, None, -1)
        if updates:
            units, places = np.unique(self.units[latest_first], return_index=True)
            state[units] = self.values[latest_first][places]
        return state

    @cached_property
    def changes(self) -> Integers:
        """The updates, counted from 1, that changed something."""
        by_unit = np.argsort(self.units, kind="stable")
        units, values = self.units[by_unit], self.values[by_unit]
        before = np.where(np.diff(units, prepend=-1) != 0, self.start[units], np.roll(values, 1))
        return np.unique(np.searchsorted(self.ends, by_unit[values != before], side="right"))

    @cached_property
    def rest(self) -> Rest:
        return Rest(self.state_after(len(self)), int(self.changes.max(initial=0)), self.period)


Move = tuple[slice, Floats, Floats]  # a layer, its nets and its new values


def of_moves(start: Floats, moves: Sequence[Move], period: int = 1, energies: Floats | None = None) -> Recall:
    layers, nets, values = zip(*moves, strict=True)
    units = [np.arange(layer.start, layer.stop) for layer in layers]
    ends = np.cumsum([0, *map(len, units)])
    return Recall(start, np.concatenate(units), np.concatenate(nets), np.concatenate(values), ends, period, energies)


def by_turns(start: Floats, layers: Sequence[Callable[[Floats], Move]], energy: Callable[[Floats], float]) -> Recall:
    """Whole layers take turns until a state comes round again."""
    state, moves, energies, period = start.copy(), [], [energy(start)], 0
    seen = {(len(layers) - 1, start.tobytes()): -1}
    for update in range(MOST_ROUNDS * len(layers)):
        turn = update % len(layers)
        layer, nets, values = layers[turn](state)
        state[layer] = values
        moves.append((layer, nets, values))
        energies.append(energy(state))
        if (earlier := seen.setdefault((turn, state.tobytes()), update)) != update:
            period = (update - earlier) // len(layers)
            break
    return of_moves(start, moves, period, np.array(energies) + 0.0)


def place_among(patterns: Floats, state: Floats) -> int | None:
    found = np.flatnonzero((patterns == state).all(axis=1))
    return int(found[0]) if len(found) else None


def named(held: Held, state: Floats, period: int) -> Outcome:
    """For ±1 states."""
    if period != 1:
        return Outcome("cycle" if period else "restless")
    if (place := place_among(held.patterns, state)) is not None:
        return Outcome("stored", place)
    if (place := place_among(held.patterns, -state)) is not None:
        return Outcome("inverse", place)
    return Outcome("spurious" if len(held.patterns) or held.weights.any() else "empty")
