"""From deltas to new weights. Every layered rule ends here, with Δw = η δ x or a refinement of it."""

from app.engine.compiling import inlined
from app.engine.exponential import clip
from app.engine.lanes import (
    LANES,
    Lanes,
    all_within,
    if_above,
    larger_size,
    load,
    multiply_add,
    same,
    spread,
    store,
)
from app.engine.layered.layout import Layer, layer_at
from app.engine.layered.machine import Machine, Optimizer
from app.engine.layered.optimizers import adam_corrections, optimise, penalised, with_momentum
from app.engine.loop import WEIGHT_CEILING
from app.engine.randomness import branch, draw_normal


@inlined
def _descent(net: Machine, layer: Layer, j: int, source: int, place: int) -> tuple[Lanes, Lanes]:
    """The factors of -∂E/∂w = δ x, for one source and the eight neurons from j."""
    row_at = place * net.row_slots
    return load(net.deltas, row_at + layer.at + j), spread(net.outputs, row_at + layer.sources_at + source)


@inlined
def gather_descents(net: Machine, index: int, count: int, share: float, opening: bool) -> None:
    """Add a block's δ x to the batch's, each row counting for `share`."""
    layer = layer_at(net.layers, index)
    at = layer.weights_at
    for j in range(0, layer.size, LANES):
        for source in range(layer.sources):
            descent = same(0.0)
            for place in range(count):
                delta, x = _descent(net, layer, j, source, place)
                descent = multiply_add(delta, x, descent)
            store(
                net.descents,
                at,
                multiply_add(descent, share, same(0.0) if opening else load(net.descents, at)),
            )
            at += LANES


@inlined
def _draw_noise(net: Machine, index: int, layer: Layer, step: int) -> None:
    stream = branch(branch(net.noise_stream, step), index)
    for neuron in range(layer.size):
        at = layer.weights_at + neuron // LANES * LANES * layer.sources + neuron % LANES
        for source in range(layer.sources):
            noise = draw_normal(stream, neuron * layer.sources + source)
            net.noises[at + source * LANES] = net.learning.noise * noise


@inlined
def move(net: Machine, at: int, change: Lanes) -> Lanes:
    """Apply a change, with noise and the limit, to those of eight weights that are free to move."""
    weight, plastic = load(net.weights, at), load(net.plastic, at)
    moved = clip(weight + change + load(net.noises, at), -net.learning.limit, net.learning.limit)
    weight = if_above(plastic, 0.0, moved, weight)
    store(net.changes, at, if_above(plastic, 0.0, change, 0.0))
    store(net.weights, at, weight)
    return weight


@inlined
def apply_descents(net: Machine, index: int, step: int) -> bool:
    """Update a layer from its gathered descents. False if a weight has diverged."""
    layer, rate = layer_at(net.layers, index), net.rates[index]
    corrections = adam_corrections(net) if net.learning.optimizer == Optimizer.ADAM else (1.0, 1.0)
    if net.learning.noise > 0:
        _draw_noise(net, index, layer, step)
    largest, at = same(0.0), layer.weights_at
    for _ in range(0, layer.size, LANES):
        for source in range(layer.sources):
            descent = load(net.descents, at)
            largest = larger_size(largest, descent * 1e-50)  # an optimiser may square it, or hide a NaN
            if source > 0:  # biases pay no penalty
                descent = penalised(net, at, descent)
            largest = larger_size(largest, move(net, at, optimise(net, at, descent, rate, corrections)))
            at += LANES
    return bool(all_within(largest, WEIGHT_CEILING))


@inlined
def _apply_plainly(net: Machine, index: int, remembers: bool) -> bool:
    layer, rate = layer_at(net.layers, index), net.rates[index]
    largest, at = same(0.0), layer.weights_at
    for j in range(0, layer.size, LANES):
        pull = rate * _descent(net, layer, j, 0, 0)[0]
        for source in range(layer.sources):
            _, x = _descent(net, layer, j, source, 0)
            change = with_momentum(net, at, pull, x) if remembers else pull * x
            weight = load(net.weights, at) + change
            if remembers:
                store(net.changes, at, change)
            store(net.weights, at, weight)
            largest = larger_size(largest, weight)
            at += LANES
    return bool(all_within(largest, WEIGHT_CEILING))


@inlined
def apply_deltas(net: Machine, index: int, step: int, remembers: bool = True) -> bool:
    """Update a layer from a single row. False if a weight has diverged.

    Unless it `remembers`, Δw is not stored, which halves the memory that a step touches.
    """
    if not net.plain:
        gather_descents(net, index, 1, 1.0, True)
        return apply_descents(net, index, step)
    # A constant in each call, so that the compiler makes two loops with no test inside.
    return _apply_plainly(net, index, True) if remembers else _apply_plainly(net, index, False)


@inlined
def apply_changes(net: Machine, step: int) -> bool:
    """Update every layer by the changes already in `net.changes`. False if a weight has diverged."""
    if net.learning.noise > 0:
        for index in range(len(net.layers)):
            _draw_noise(net, index, layer_at(net.layers, index), step)
    largest = same(0.0)
    for at in range(0, len(net.weights), LANES):
        largest = larger_size(largest, move(net, at, load(net.changes, at)))
    return bool(all_within(largest, WEIGHT_CEILING))
