"""From deltas to new weights. Every layered rule ends here, with Δw = η δ x or a refinement of it."""

from app.engine.compiling import inlined
from app.engine.counting import few
from app.engine.exponential import clip
from app.engine.lanes import (
    LANES,
    Four,
    Lanes,
    Position,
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
from app.engine.layered.machine import Machine, Optimizer, abreast
from app.engine.layered.optimizers import adam_corrections, optimise, penalised, with_momentum
from app.engine.layered.sums import gather_descents
from app.engine.loop import WEIGHT_CEILING
from app.engine.randomness import branch, draw_normal

SOUND = WEIGHT_CEILING * (1 - 1e-6)  # allows for the rounding in `larger_size`


@inlined
def _draw_noise(net: Machine, index: int, layer: Layer, step: int) -> None:
    stream = branch(branch(net.noise_stream, index), step)
    for neuron in range(layer.size):
        at = layer.weights_at + neuron // LANES * LANES * layer.sources + neuron % LANES
        for source in range(layer.sources):
            noise = draw_normal(stream, neuron * layer.sources + source)
            net.noises.flat[at + source * LANES] = net.learning.noise * noise


@inlined
def move(net: Machine, at: int, change: Lanes) -> Lanes:
    """Apply a change, with noise and the limit, to those of a group's weights that are free to move."""
    weight, plastic = load(net.weights, at), load(net.plastic, at)
    moved = clip(weight + change + load(net.noises, at), -net.learning.limit, net.learning.limit)
    weight = if_above(plastic, 0.0, moved, weight)
    store(net.changes, at, if_above(plastic, 0.0, change, 0.0))
    store(net.weights, at, weight)
    return weight


@inlined
def _refine(net: Machine, index: int, step: int) -> Lanes:
    """Update a layer from its gathered descents, by any optimiser."""
    layer, rate = layer_at(net.layers, index), net.rates[index]
    corrections = adam_corrections(net) if net.learning.optimizer == Optimizer.ADAM else (1.0, 1.0)
    if net.learning.noise > 0:
        _draw_noise(net, index, layer, step)
    largest, at = same(0.0), layer.weights_at
    for _ in few(0, layer.size, abreast(net)):
        for source in few(0, layer.sources, 1):
            descent = load(net.descents, at)
            largest = larger_size(largest, descent * 1e-50)  # an optimiser may square it, or hide a NaN
            if source > 0:  # biases pay no penalty
                descent = penalised(net, at, descent)
            largest = larger_size(largest, move(net, at, optimise(net, at, descent, rate, corrections)))
            at += abreast(net)
    return largest


@inlined
def _shift(net: Machine, at: Position, pull: Lanes, source: Position, gathered: bool, remembers: bool) -> Lanes:
    """w += η δ x + μ Δw. The pull is η δ; or η alone, if δ x has been `gathered` over a batch."""
    x = load(net.descents, at) if gathered else spread(net.outputs, source)
    weight = load(net.weights, at)
    if remembers:
        weight += net.learning.momentum * load(net.changes, at)
        store(net.changes, at, with_momentum(net, at, pull, x))
    weight = multiply_add(pull, x, weight)
    store(net.weights, at, weight)
    return weight


@inlined
def _descend(net: Machine, index: int, gathered: bool, remembers: bool) -> Lanes:
    layer, rate, apart = layer_at(net.layers, index), net.rates[index], abreast(net)
    largest, at, end = same(0.0), layer.weights_at, layer.sources_at + layer.sources
    fours_end = end - (layer.sources & 3) if apart > 1 else layer.sources_at  # a flock fills the registers already
    for j in few(0, layer.size, apart):
        pull = same(rate) if gathered else rate * load(net.deltas, layer.at + j)
        for source in few(layer.sources_at, fours_end, 4):
            largest = larger_size(largest, _shift(net, Four(at, apart), pull, Four(source, 1), gathered, remembers))
            at += 4 * apart
        for source in few(fours_end, end, 1):
            largest = larger_size(largest, _shift(net, at, pull, source, gathered, remembers))
            at += apart
    return largest


@inlined
def _apply(net: Machine, index: int, step: int, gathered: bool, remembers: bool) -> bool:
    if not net.plain:
        largest = _refine(net, index, step)
    elif remembers:  # a constant in each call, so that the compiler makes two loops with no test inside
        largest = _descend(net, index, gathered, True)
    else:
        largest = _descend(net, index, gathered, False)
    return bool(all_within(largest, SOUND))


@inlined
def apply_deltas(net: Machine, index: int, step: int, remembers: bool = True) -> bool:
    """Update a layer from a single row. False if a weight has diverged.

    Unless it `remembers`, Δw is not stored, which halves the memory that a step touches.
    """
    if not net.plain:
        gather_descents(net, layer_at(net.layers, index), 1, 1.0, True)
    return _apply(net, index, step, False, remembers)


@inlined
def apply_descents(net: Machine, index: int, step: int, remembers: bool) -> bool:
    """The same from a batch's gathered descents."""
    return _apply(net, index, step, True, remembers)


@inlined
def apply_changes(net: Machine, step: int) -> bool:
    """Update every layer by the changes already in `net.changes`. False if a weight has diverged."""
    if net.learning.noise > 0:
        for index in range(len(net.layers)):
            _draw_noise(net, index, layer_at(net.layers, index), step)
    largest = same(0.0)
    for at in range(0, len(net.weights), LANES):
        largest = larger_size(largest, move(net, at, load(net.changes, at)))
    return bool(all_within(largest, SOUND))
