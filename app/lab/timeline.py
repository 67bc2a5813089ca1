"""A run's past: the changes made to it, and checkpoints to replay from."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from app.engine.model import Lesions
from app.engine.run import Moment

MAX_CHANGES = 2000
_BUDGET_BYTES = 8_000_000
_FEWEST, _MOST = 5, 48


@dataclass(frozen=True)
class Change:
    """Something done by hand between two steps."""

    step: int
    epoch: int
    chosen: dict[str, Any] | None = None  # all the settings that the user has given by now
    settings: dict[str, Any] | None = None  # all that are in force from here
    weights: dict[str, list[tuple[int, float]]] | None = None  # by array: (flat index, new value)
    lesions: Lesions | None = None
    stored: list[float] | None = None  # a pattern given to a memory; this and the next come alone
    forgotten: int | None = None

    def followed_by(self, later: Self) -> Self | None:
        """Both as one, if they edit the same weight at the same step, as the moves of one drag do."""
        if later.step != self.step or any(it.settings or it.lesions is not None for it in (self, later)):
            return None
        mine, theirs = ({name: dict(cells) for name, cells in (it.weights or {}).items()} for it in (self, later))
        if not any(cells.keys() & theirs.get(name, {}).keys() for name, cells in mine.items()):
            return None
        return replace(
            later, weights={name: [*(mine.get(name, {}) | theirs.get(name, {})).items()] for name in mine | theirs}
        )


class Checkpoint(NamedTuple):
    step: int
    applied: int  # how many of the changes it includes
    id: str


def _no_store(checkpoint_id: str) -> Moment:
    raise KeyError(checkpoint_id)


@dataclass
class Timeline:
    changes: list[Change] = field(default_factory=list)
    checkpoints: list[Checkpoint] = field(default_factory=list)  # in order
    newest_step: int = 0
    newest_epoch: int = 0
    moments: dict[str, Moment] = field(default_factory=dict)  # the checkpoints that are at hand
    fetch: Callable[[str], Moment] = _no_store  # for the others

    def copy(self) -> Self:
        return replace(self, changes=[*self.changes], checkpoints=[*self.checkpoints], moments={**self.moments})

    def moment(self, checkpoint: Checkpoint) -> Moment:
        if checkpoint.id not in self.moments:
            self.moments[checkpoint.id] = self.fetch(checkpoint.id)
        return self.moments[checkpoint.id]

    def nearest(self, step: int) -> Checkpoint:
        """The last checkpoint at or before a step."""
        return next(checkpoint for checkpoint in reversed(self.checkpoints) if checkpoint.step <= step)

    def keep(self, step: int, applied: int, moment: Moment) -> None:
        if any(checkpoint[:2] == (step, applied) for checkpoint in self.checkpoints):
            return
        checkpoint = Checkpoint(step, applied, secrets.token_hex(8))
        self.checkpoints = sorted([*self.checkpoints, checkpoint])
        self.moments[checkpoint.id] = moment
        size = sum(array.nbytes for array in moment.arrays.values())
        room = min(max(_BUDGET_BYTES // max(size, 1), _FEWEST), _MOST)
        while len(self.checkpoints) > room:
            self._drop([self._least_missed(step, room)])

    def _least_missed(self, step: int, room: int) -> Checkpoint:
        """Checkpoints stay evenly spread, but closer together near where the user is."""
        far = 6 * self.newest_step / room

        def loss(index: int) -> float:
            before, checkpoint, after = self.checkpoints[index - 1 : index + 2]
            return (after.step - before.step) / (min(abs(checkpoint.step - step), far) + 1)

        return self.checkpoints[min(range(1, len(self.checkpoints) - 1), key=loss)]

    def _drop(self, dropped: list[Checkpoint]) -> None:
        for checkpoint in dropped:
            self.checkpoints.remove(checkpoint)
            self.moments.pop(checkpoint.id, None)

    def end_at(self, step: int, epoch: int, applied: int) -> None:
        """Forget everything after this point."""
        self.newest_step, self.newest_epoch = step, epoch
        del self.changes[applied:]
        self._drop([point for point in self.checkpoints if point.step > step or point.applied > applied])
