"""The three long sums of a layered network: Σ w x forward, Σ w δ back, and Σ δ x over a batch.

Each adds in one fixed order, however many neurons, rows or seeds share the registers. So a run has the same bits
alone and in a flock.
"""

from app.engine.arrays import Floats
from app.engine.compiling import inlined
from app.engine.counting import few
from app.engine.lanes import (
    LANES,
    ROOMY,
    Eight,
    Four,
    Lanes,
    Position,
    load,
    load_each,
    multiply_add,
    same,
    spread,
    store,
    totals,
)
from app.engine.layered.layout import Layer
from app.engine.layered.machine import Machine, abreast, alone_or_flock

# A wide layer's sources are taken so many at a time, which stay in the nearest cache. Both are multiples of eight.
_STRETCH, _GATHERED_STRETCH = 128, 32


@inlined
def layer_total(scratch: Floats, at: int, size: int) -> Lanes:
    total = spread(scratch, at)
    for j in few(1, size, 1):
        total += spread(scratch, at + j)
    return total


@inlined
def weighted_sum(net: Machine, w: Position, x: Position, count: int) -> Lanes:
    """Σ w x, in four running sums so that no addition waits for the one before."""
    weights, outputs, apart = net.weights, net.outputs, abreast(net)
    a = b = c = d = same(0.0)
    for _ in few(3, count, 4):
        a = multiply_add(load(weights, w), spread(outputs, x), a)
        b = multiply_add(load(weights, w + apart), spread(outputs, x + 1), b)
        c = multiply_add(load(weights, w + 2 * apart), spread(outputs, x + 2), c)
        d = multiply_add(load(weights, w + 3 * apart), spread(outputs, x + 3), d)
        w, x = w + 4 * apart, x + 4
    if count & 3 > 0:
        a = multiply_add(load(weights, w), spread(outputs, x), a)
    if count & 3 > 1:
        b = multiply_add(load(weights, w + apart), spread(outputs, x + 1), b)
    if count & 3 > 2:
        c = multiply_add(load(weights, w + 2 * apart), spread(outputs, x + 2), c)
    return (a + b) + (c + d)


@inlined
def _every_fourth(net: Machine, w: Position, x: Position, first: int, last: int, total: Lanes) -> Lanes:
    for i in few(first, last, 4):
        total = multiply_add(load(net.weights, w + i * abreast(net)), spread(net.outputs, x + i), total)
    return total


@inlined
def _weigh_four(net: Machine, at: Position, w: Position, x: Position, count: int) -> None:
    if ROOMY:
        store(net.nets, at, weighted_sum(net, w, x, count))
        return
    # Sixteen running sums would not fit in the registers, so they take turns.
    a = b = c = d = same(0.0)
    for first in few(0, count, _STRETCH):
        last = min(first + _STRETCH, count)
        a = _every_fourth(net, w, x, first, last, a)
        b = _every_fourth(net, w, x, first + 1, last, b)
        c = _every_fourth(net, w, x, first + 2, last, c)
        d = _every_fourth(net, w, x, first + 3, last, d)
    store(net.nets, at, (a + b) + (c + d))


def _weigh_by_fours(net: Machine, layer: Layer, count: int) -> bool:
    """Fill in the layer's nets four rows or four groups at a time, which saves loads. False if there are too few."""
    if count >= 4:
        for j in few(0, layer.size, LANES):
            for place in few(0, count, 4):
                rows: Position = Four(min(place, count - 4) * net.row_slots, net.row_slots)  # the last may overlap
                weights = layer.weights_at + j * layer.sources
                _weigh_four(net, rows + (layer.at + j), weights, rows + layer.sources_at, layer.sources)
        return True
    last = (layer.size - 1) // LANES * LANES - 3 * LANES
    if count > 1 or last < 0:
        return False
    for first in few(0, layer.size, 4 * LANES):
        j = min(first, last)
        groups = Four(layer.weights_at + j * layer.sources, LANES * layer.sources)
        _weigh_four(net, Four(layer.at + j, LANES), groups, layer.sources_at, layer.sources)
    return True


def _weigh_flock(net: Machine, layer: Layer, count: int) -> bool:
    for row_at in few(0, count * net.row_slots, net.row_slots):
        for j in few(0, layer.size, 1):
            sums = weighted_sum(net, layer.weights_at + j * layer.sources, row_at + layer.sources_at, layer.sources)
            store(net.nets, row_at + layer.at + j, sums)
    return True


weighed_ahead = alone_or_flock(_weigh_by_fours, _weigh_flock)
_column = alone_or_flock(
    lambda net, at: load_each(net.weights, Eight(at, LANES)), lambda net, at: load(net.weights, at)
)


@inlined
def _every_eighth(net: Machine, above: Layer, j: int, row_at: int, first: int) -> Lanes:
    """Σ w δ over the neurons first, first + 8, ... of the layer above."""
    total, group = same(0.0), abreast(net)
    for k in few(first, above.size, LANES):
        at = above.weights_at + (k - first % group) * above.sources + first % group + (1 + j) * group
        total = multiply_add(_column(net, at), spread(net.deltas, row_at + above.at + k), total)
    return total


@inlined
def _blame_by_columns(net: Machine, above: Layer, j: int, row_at: int) -> Lanes:
    """In the order of `totals`, less the terms that are zero."""
    total = _every_eighth(net, above, j, row_at, 0)
    if above.size > 1:
        total += _every_eighth(net, above, j, row_at, 1)
    if above.size > 2:
        total += _every_eighth(net, above, j, row_at, 2) + _every_eighth(net, above, j, row_at, 3)
    if above.size > 4:
        middle = _every_eighth(net, above, j, row_at, 4) + _every_eighth(net, above, j, row_at, 5)
        total += middle + (_every_eighth(net, above, j, row_at, 6) + _every_eighth(net, above, j, row_at, 7))
    return total


def _blame_alone(net: Machine, above: Layer, j: int, row_at: int) -> Lanes:
    """Past the layer's end this reads other weights, whose sums no one uses."""
    if above.size <= 2:
        return _blame_by_columns(net, above, j, row_at)
    sources: Position = Eight(above.weights_at + (1 + j) * LANES, LANES)
    terms = load(net.weights, sources) * load(net.deltas, row_at + above.at)
    for k in few(LANES, above.size, LANES):
        deltas = load(net.deltas, row_at + above.at + k)
        terms = multiply_add(load(net.weights, sources + k * above.sources), deltas, terms)
    return totals(terms)


# Σ w δ over the layer above, for the group of neurons from j.
blame_from = alone_or_flock(_blame_alone, _blame_by_columns)


@inlined
def _gather(net: Machine, w: Position, delta: int, x: Position, count: int, share: float, opening: bool) -> None:
    descent = same(0.0) if opening else load(net.descents, w)
    for row_at in few(0, count * net.row_slots, net.row_slots):
        descent = multiply_add(load(net.deltas, delta + row_at), spread(net.outputs, x + row_at), descent)
    store(net.descents, w, descent * share)


_Sources, _AT_ONCE = (Eight, 8) if ROOMY else (Four, 4)


def _gather_several(net: Machine, layer: Layer, count: int, share: float, opening: bool) -> int:
    gathered = layer.sources // _AT_ONCE * _AT_ONCE
    for first in few(0, gathered, _GATHERED_STRETCH):
        for j in few(0, layer.size, LANES):
            for source in few(first, min(first + _GATHERED_STRETCH, gathered), _AT_ONCE):
                weights = _Sources(layer.weights_at + j * layer.sources + source * LANES, LANES)
                _gather(net, weights, layer.at + j, _Sources(layer.sources_at + source, 1), count, share, opening)
    return gathered


_sources_gathered = alone_or_flock(_gather_several, lambda net, layer, count, share, opening: 0)


@inlined
def gather_descents(net: Machine, layer: Layer, count: int, share: float, opening: bool) -> None:
    """Add a block's δ x to the batch's sum of -∂E/∂w, and multiply that by `share`."""
    gathered = _sources_gathered(net, layer, count, share, opening)
    for j in few(0, layer.size, abreast(net)):
        for source in few(gathered, layer.sources, 1):
            at = layer.weights_at + j * layer.sources + source * abreast(net)
            _gather(net, at, layer.at + j, layer.sources_at + source, count, share, opening)
