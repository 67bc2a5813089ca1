"""Placing the centres: Lloyd's k-means, one pass for each epoch."""

import numpy as np
import scipy

from app.engine.arrays import Flags, Floats
from app.engine.prototypes.winner import assign
from app.engine.radial.kernels import Machine
from app.engine.radial.rbf_settings import RbfSettings
from app.engine.randomness import Purpose, stream_for, uniform

MOST_PASSES = 100


def chosen_rows(settings: RbfSettings, targets: Floats) -> Flags:
    """Which of the training rows k-means looks at."""
    if settings.centre_rows == "all":
        return np.ones(len(targets), bool)
    column = targets[:, settings.centre_output - 1]
    positive = column > ((column.min() + column.max()) / 2 if np.ptp(column) else 0)
    return np.asarray(positive == (settings.centre_rows == "positive"))


def first_centres(settings: RbfSettings, seed: int, rows: Floats) -> Floats:
    draws = uniform(stream_for(seed, Purpose.FIRST_WEIGHTS, 1), len(rows))
    if settings.first_centres != "apart":
        order = np.argsort(draws) if settings.first_centres == "random" else np.arange(len(rows))
        return rows[order[: settings.centres]]
    # k-means++: a row's chance grows with its squared distance from the centres so far.
    picked: list[int] = []
    gaps = np.full(len(rows), np.inf)
    for draw in draws[: settings.centres]:
        reach = np.cumsum(gaps if picked and gaps.any() else np.ones(len(rows)))
        picked.append(min(int(np.searchsorted(reach, draw * reach[-1], "right")), len(rows) - 1))
        gaps = np.minimum(gaps, ((rows - rows[picked[-1]]) ** 2).sum(axis=1))
    return rows[picked]


def neighbour_gaps(centres: Floats) -> Floats:
    """The squared distance from each centre to the nearest that lies elsewhere; 1 if none does."""
    squares = scipy.spatial.distance.cdist(centres, centres, "sqeuclidean")
    gaps = np.where(squares > 0, squares, np.inf).min(axis=1)
    return np.where(np.isfinite(gaps), gaps, 1.0)


def uses_own_cluster(settings: RbfSettings, net: Machine) -> Flags:
    """A cluster of one point has no width of its own."""
    return np.asarray((net.scatters > 1e-20 * net.gaps) & (settings.widths == "cluster"))


def make_pass(settings: RbfSettings, net: Machine, rows: Floats) -> None:
    """Move each centre to the mean of the rows nearest to it, and set its width."""
    count, before = len(net.centres), net.centres.copy()
    winners = assign(before, rows)[0]
    net.members[:] = np.bincount(winners, minlength=count)
    net.sums[:] = np.column_stack([np.bincount(winners, column, count) for column in rows.T])
    members = np.maximum(net.members, 1)
    net.centres[:] = np.where(net.members[:, None] > 0, net.sums / members[:, None], before)
    net.scatters[:] = np.bincount(winners, ((rows - net.centres[winners]) ** 2).sum(axis=1), count)
    net.gaps[:] = neighbour_gaps(net.centres)
    net.variances[:] = settings.spread**2 * np.where(uses_own_cluster(settings, net), net.scatters / members, net.gaps)
    net.passes[0] += 1
    net.passes[1] = np.array_equal(before, net.centres) or net.passes[0] >= MOST_PASSES
