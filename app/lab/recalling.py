"""Putting a memory to the test: damaged probes, and how often it sees through them. Everything here is seeded."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from app.engine.arrays import Floats
from app.engine.memories.recall import Held, Outcome
from app.engine.memories.storing import Drawer, Storing
from app.engine.messages import Refusal, _
from app.engine.randomness import Purpose, stream_for, uniform
from app.lab.network import Network
from app.lab.patterns import memory_of

_CURVE_SECONDS = 2.0
_NEARLY = 0.97  # of the units


class Trials(NamedTuple):
    """A row for each trial, coded."""

    sent: Floats  # whole patterns
    probes: Floats
    recovered: Floats  # the side that is answered
    outcomes: list[Outcome]
    updates: list[int]
    right: Floats  # the share of the answer's units

    @property
    def exact(self) -> float:
        return float((self.right == 1).mean())

    @property
    def nearly(self) -> float:
        return float((self.right >= _NEARLY).mean())


@dataclass(frozen=True, eq=False)
class Tester:
    network: Network
    options: Any = None

    def __post_init__(self) -> None:
        if self.options is None:
            object.__setattr__(self, "options", self.network.model.options_class())

    @cached_property
    def model(self) -> Any:
        return memory_of(self.network)

    @cached_property
    def held(self) -> Held:
        return memory_of(self.network).held(self.network.run)

    @cached_property
    def asked(self) -> slice:
        return memory_of(self.network).sides(self.options).asked

    @cached_property
    def answered(self) -> slice:
        return memory_of(self.network).sides(self.options).answered

    def levels(self, side: slice) -> tuple[float, float]:
        """What is off and what is on, in coded patterns. For real values, the least and the greatest."""
        if self.model.binary:
            return -1.0, 1.0
        examples = self.network.run.examples
        values = examples.inputs if side == self.model.input_units else examples.targets
        low, high = float(values.min()), float(values.max())
        return (low, high) if low < high else (min(low, 0.0), max(high, 1.0))

    def _draws(self, *shape: int, purpose: tuple[int, ...]) -> Floats:
        return uniform(stream_for(self.held.seed, Purpose.PROBE, *purpose), *shape)

    def damaged(self, clean: Floats, share: float, draw: int) -> Floats:
        """In each row, exactly this share of the units is flipped, to the nearest unit."""
        count, draws = round(share * clean.shape[1]), self._draws(*clean.shape, purpose=(0, draw))
        flipped = draws < np.partition(draws, count, axis=1)[:, [count]] if count < clean.shape[1] else draws >= 0
        return np.where(flipped, sum(self.levels(self.asked)) - clean, clean)

    def differences(self, one: Floats, other: Floats, side: slice) -> Any:
        """Which units are on different sides of the middle."""
        middle = sum(self.levels(side)) / 2
        return np.sign(one - middle) != np.sign(other - middle)

    def check_not_empty(self) -> None:
        if not len(self.held.patterns):
            raise Refusal(_("The memory is empty. Store some patterns first."))

    def affordable(self, wanted: int, points: int) -> int:
        """The trials for each point of a curve."""
        return max(min(wanted, int(_CURVE_SECONDS / (points * self.model.recall_seconds(self.held)))), 2)

    def trials(self, sent: Floats, noise: float, draw: int = 0, held: Held | None = None) -> Trials:
        held, probes = held or self.held, self.damaged(sent[:, self.asked], noise, draw)
        rests = self.model.rests(held, probes, self.options)
        recovered = self.model.answers_in(held, rests, self.options)
        right = 1 - self.differences(recovered, sent[:, self.answered], self.answered).mean(axis=1)
        outcomes = [self.model.outcome(held, rest) for rest in rests]
        return Trials(sent, probes, recovered, outcomes, [rest.updates for rest in rests], right)

    def in_turn(self, count: int) -> Floats:
        """So many of the stored patterns, round and round."""
        return self.held.patterns[np.arange(count) % len(self.held.patterns)]

    def against_noise(self, levels: Floats, count: int) -> list[Trials]:
        return [self.trials(self.in_turn(count), level, draw) for draw, level in enumerate(levels)]

    def against_load(self, load: int, noise: float, count: int) -> Trials:
        """Memories of this shape and these settings, filled with random patterns until `count` have been tried."""
        model, made = self.model, []
        assert isinstance(model, Storing)
        low = np.full(model.width, self.levels(model.input_units)[0])
        low[model.target_units] = self.levels(model.target_units)[0] if model.paired else 0
        for draw in range(min(-(-count // load), 5)):
            patterns = np.where(self._draws(load, model.width, purpose=(1, load, draw)) < 0.5, 1.0, low)
            held = model.held_in(Drawer(model.rule(patterns) | {"patterns": patterns}, self.held.seed))
            made.append(self.trials(patterns[:count], noise, draw, held))
        return _pooled(made)

    def against_damage(self, shares: Floats, noise: float, count: int, whole_units: bool) -> list[Trials]:
        """With these shares of the links cut, or of the units silenced. A few different choices of them are pooled."""
        weights, rounds = self.held.weights, 4 if self.held.weights.size < 100_000 else 1
        made: list[list[Trials]] = [[] for _share in shares]
        for draw, sent in enumerate(np.array_split(self.in_turn(max(count, rounds)), rounds)):
            turns = self._draws(1 if whole_units else len(weights), weights.shape[1], purpose=(2, draw))
            if self.model.two_way and not whole_units:
                turns = np.triu(turns) + np.triu(turns, 1).T
            for trials, share in zip(made, shares, strict=True):
                trials.append(self.trials(sent, noise, draw, replace(self.held, weights=weights * (turns >= share))))
        return list(map(_pooled, made))


def _pooled(parts: list[Trials]) -> Trials:
    sent, probes, recovered, outcomes, updates, right = zip(*parts, strict=True)
    return Trials(
        np.concatenate(sent),
        np.concatenate(probes),
        np.concatenate(recovered),
        [outcome for part in outcomes for outcome in part],
        [count for part in updates for count in part],
        np.concatenate(right),
    )
