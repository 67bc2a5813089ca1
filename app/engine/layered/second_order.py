"""Newton's method and Levenberg-Marquardt: Δw = −(H + λI)⁻¹ g, with λ raised until the error falls."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from app.engine.arrays import Floats, Integers
from app.engine.lanes import aligned_zeros
from app.engine.layered import forward
from app.engine.layered.batch_kernels import change_weights, gather
from app.engine.layered.curvature import curvature
from app.engine.layered.machine import Machine, Optimizer
from app.engine.layered.model import Layered
from app.engine.loop import Lesson, Loop, Rows, make_loop
from app.engine.messages import Refusal, _

FIRST_DAMPING, DAMPING_FACTOR = 0.01, 10.0
LEAST_DAMPING, GREATEST_DAMPING = 1e-12, 1e10
MAX_WEIGHTS, MAX_UPDATE_SECONDS = 1000, 2.0
_SINGULAR = 1e-12  # an eigenvalue this far below the largest is only rounding


def batch_of(rows: Rows, chosen: Integers) -> Rows:
    targets, count = rows.targets[chosen], len(chosen)
    return Rows(rows.inputs[chosen], targets, np.empty_like(targets), np.arange(count), count, count)


def _aligned_copy(array: Floats) -> Floats:
    copy = aligned_zeros(len(array))
    copy[:] = array
    return copy


@dataclass(frozen=True)
class Attempt:
    damping: float  # λ, as added to the diagonal
    level: float  # the part of it that adapts from one update to the next
    changes: Floats
    error: float  # with the changes made


class Quadratic:
    """The batch's error, penalties included, to second order in the weights that are free to move."""

    def __init__(self, model: Layered[Any], net: Machine, batch: Rows) -> None:
        learning, positions = net.learning, model.layout.positions
        self.exact = learning.optimizer == Optimizer.NEWTON
        self._batch, self._share = batch, 1 / len(batch.inputs) if learning.mean_of_batch else 1.0
        free = net.plastic[model.layout.parameters] > 0
        self.at = model.layout.parameters[free]
        self._weights = net.weights[self.at]
        self.penalised = np.concatenate([np.full(at.size, name[0] == "W") for name, at in positions.items()])[free]
        self._level = float(net.traces[0]) or FIRST_DAMPING

        self.matrix = self._share * curvature(model, net, batch, self.exact)[np.ix_(free, free)]
        self.matrix += np.diag(learning.l2 * self.penalised)
        gather(net, batch, 0, len(batch.inputs))
        pull = learning.l2 * self._weights + learning.l1 * np.sign(self._weights)
        self.gradient = self.penalised * pull - net.descents[self.at]

        # Attempts get arrays of their own, so that the machine's stay as the gradient left them.
        own = {name: _aligned_copy(getattr(net, name)) for name in ("weights", "nets", "outputs")}
        self._trial = net._replace(**own)  # type: ignore[arg-type]
        self.loss, self.error = self._score(self._weights)
        self.is_finite = bool(np.isfinite(self.error + self.matrix.sum() + self.gradient.sum()))
        if self.is_finite:
            self.eigenvalues, self._axes = np.linalg.eigh(self.matrix)

    def _score(self, weights: Floats) -> tuple[float, float]:
        """The loss at these weights, and the same with the penalties."""
        learning, paying = self._trial.learning, weights[self.penalised]
        self._trial.weights[self.at] = weights
        loss = self._share * forward.measure(self._trial, self._batch, 0, len(self._batch.inputs))
        return loss, loss + float(learning.l2 / 2 * (paying @ paying) + learning.l1 * np.abs(paying).sum())

    @property
    def least_eigenvalue(self) -> float:
        return float(self.eigenvalues[0]) if len(self.at) else 0.0

    @property
    def is_positive_definite(self) -> bool:
        return self.least_eigenvalue > _SINGULAR * float(self.eigenvalues.max(initial=0))

    def solve(self, damping: float, vector: Floats) -> Floats:
        """(H + λI)⁻¹ v"""
        return np.asarray(self._axes @ (vector @ self._axes / (self.eigenvalues + damping)))

    def _dampings(self) -> Iterator[tuple[float, float]]:
        level = self._level
        if self.exact and self.is_positive_definite:
            yield 0.0, level
        # Twice the most negative eigenvalue turns the steepest hilltop into an equally steep bowl.
        lift = 2 * max(-self.least_eigenvalue, 0.0)
        while level < GREATEST_DAMPING * 2:
            yield lift + level, level
            level *= DAMPING_FACTOR

    def attempts(self) -> list[Attempt]:
        """Ever more damped steps, up to the first that lowers the error."""
        made, limit = [], self._trial.learning.limit
        for damping, level in self._dampings():
            changes = -self.solve(damping, self.gradient)
            made.append(
                Attempt(damping, level, changes, self._score(np.clip(self._weights + changes, -limit, limit))[1])
            )
            if made[-1].error < self.error:
                break
        return made


def _learn(model: Layered[Any], net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    quadratic = Quadratic(model, net, batch_of(rows, rows.order[first:last]))
    if not quadratic.is_finite:
        return Lesson.DIVERGED
    attempt = quadratic.attempts()[-1]
    helps = attempt.error < quadratic.error
    net.updates[0] += 1
    net.changes[:] = 0
    net.changes[quadratic.at] = attempt.changes if helps else 0
    # Where nothing helps, the search starts afresh: an edit, or the next batch, may give it room.
    level = max(attempt.level / DAMPING_FACTOR, LEAST_DAMPING) if helps else FIRST_DAMPING
    net.traces[model.layout.parameters] = level
    if not change_weights(net, step):
        return Lesson.DIVERGED
    return Lesson.SHOW_AGAIN if 0 <= net.learning.row_tolerance < quadratic.loss else Lesson.LEARNED


@cache
def _use_one_blas_thread() -> None:
    """On busy cores more threads are up to 60 times slower, and their number would change the last bits."""
    threadpool_limits(1, "blas")


def second_order_loop(model: Layered[Any]) -> Loop:
    _use_one_blas_thread()
    return make_loop(partial(_learn, model), forward.measure)


def update_seconds(sizes: tuple[int, ...], weights: int, rows: int, exact: bool) -> float:
    """Roughly what one update takes: Python's part, the matrix, and its eigenvalues."""
    neurons = sum(sizes[1:])
    matrix = rows * weights * (4e-9 * neurons + 2.5e-11 * weights * (neurons if exact else sizes[-1]))
    return 7e-4 + 3e-6 * rows + matrix + weights**2 * (8e-8 + 1e-10 * weights)


def check_size(weights: int, seconds: float) -> None:
    if weights > MAX_WEIGHTS:
        raise Refusal(
            _("Second-order methods take at most %(limit)s weights; this network has %(count)s. Use Adam or Rprop."),
            limit=MAX_WEIGHTS,
            count=weights,
        )
    if seconds > MAX_UPDATE_SECONDS:
        raise Refusal(
            _("Each second-order update would take about %(seconds)s s. Use smaller batches or layers, or Adam."),
            seconds=round(seconds),
        )
