"""Backpropagation. With no hidden layer and a linear output it is the Adaline's delta rule."""

from app.engine.arrays import Floats
from app.engine.compiling import inlined
from app.engine.lanes import LANES, Lanes, add_pairs, load, load_first, multiply_add, same, store, total
from app.engine.layered.activations import derivative
from app.engine.layered.forward import error_pass, forward, output_layer, present, row_loss
from app.engine.layered.layout import BLOCK, Layer, layer_at
from app.engine.layered.machine import Activation, Loss, Machine
from app.engine.layered.update import apply_deltas, apply_descents, gather_descents
from app.engine.loop import Lesson, Rows, compile_loop


@inlined
def output_deltas(net: Machine, targets: Floats, row: int, place: int) -> None:
    """δ = c (t − y) f′(net). Under cross-entropy f′ cancels; softmax ties each output to the others."""
    layer, neurons = output_layer(net), net.neurons
    at = place * net.row_slots + layer.at
    softmax, entropy = neurons.output == Activation.SOFTMAX, neurons.loss == Loss.CROSS_ENTROPY
    shared = same(0.0)
    for j in range(0, layer.size, LANES):
        y, alive = load(net.outputs, at + j), load(net.alive, layer.at + j)
        t = load_first(targets, row * layer.size + j, layer.size - j)
        store(net.blames, at + j, t - y)
        if softmax:
            shared += t * alive if entropy else (t - y) * y
        else:
            gain = same(neurons.slope) if entropy else derivative(neurons.output, load(net.nets, at + j), y, neurons)
            store(net.deltas, at + j, (t - y) * (gain * (net.learning.error_factor * alive)))
    if softmax:
        for j in range(0, layer.size, LANES):
            y, error = load(net.outputs, at + j), load(net.blames, at + j)
            if entropy:
                delta = (error + y * (1.0 - total(shared))) * load(net.alive, layer.at + j)
            else:
                delta = net.learning.error_factor * y * (error - total(shared))
            store(net.deltas, at + j, delta)


@inlined
def _blame_terms(net: Machine, above: Layer, neuron: int, row_at: int) -> Lanes:
    """Lanes that add up to one neuron's Σ w δ. Past the layer's end, any neuron's will do."""
    at = above.weights_at + min(1 + neuron, above.sources - 1) * LANES
    terms = load(net.weights, at) * load(net.deltas, row_at + above.at)
    for k in range(LANES, above.size, LANES):
        terms = multiply_add(load(net.weights, at + k * above.sources), load(net.deltas, row_at + above.at + k), terms)
    return terms


@inlined
def _two_blames(net: Machine, above: Layer, first: int, row_at: int) -> Lanes:
    return add_pairs(_blame_terms(net, above, first, row_at), _blame_terms(net, above, first + 1, row_at))


@inlined
def _four_blames(net: Machine, above: Layer, first: int, row_at: int) -> Lanes:
    return add_pairs(_two_blames(net, above, first, row_at), _two_blames(net, above, first + 2, row_at))


@inlined
def hidden_deltas(net: Machine, index: int, count: int) -> None:
    """δ = f′(net) Σ w δ, summed over the layer above."""
    layer, above = layer_at(net.layers, index), layer_at(net.layers, index + 1)
    for place in range(count):
        row_at = place * net.row_slots
        for j in range(0, layer.size, LANES):
            blame = add_pairs(_four_blames(net, above, j, row_at), _four_blames(net, above, j + 4, row_at))
            at = row_at + layer.at + j
            gain = derivative(net.neurons.hidden, load(net.nets, at), load(net.outputs, at), net.neurons)
            store(net.blames, at, blame)
            store(net.deltas, at, blame * (gain * load(net.alive, layer.at + j)))


@inlined
def _learn_row(net: Machine, rows: Rows, row: int, step: int, remembers: bool) -> Lesson:
    present(net, rows.inputs, row, 0)
    forward(net, 1)
    output_deltas(net, rows.targets, row, 0)
    sound, early = True, net.learning.update_before_deltas
    for index in range(len(net.layers) - 1, -1, -1):
        if index > 0 and not early:
            hidden_deltas(net, index - 1, 1)
        sound &= apply_deltas(net, index, step, remembers)
        if index > 0 and early:
            hidden_deltas(net, index - 1, 1)
    if not sound:
        return Lesson.DIVERGED
    if 0 <= net.learning.row_tolerance < row_loss(net, rows.targets, row, 0):
        return Lesson.SHOW_AGAIN
    return Lesson.LEARNED


@inlined
def gather_batch(net: Machine, rows: Rows, first: int, last: int) -> None:
    """Leave in `net.descents` the sum, or the mean, of -∂E/∂w over rows.order[first:last]."""
    share = 1 / (last - first) if net.learning.mean_of_batch else 1.0
    for start in range(first, last, BLOCK):
        count = min(BLOCK, last - start)
        for place in range(count):
            present(net, rows.inputs, rows.order[start + place], place)
        forward(net, count)
        for place in range(count):
            output_deltas(net, rows.targets, rows.order[start + place], place)
        for index in range(len(net.layers) - 1, -1, -1):
            gather_descents(net, index, count, share, start == first)
            if index > 0:
                hidden_deltas(net, index - 1, count)


@inlined
def backpropagate(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    net.updates[0] += 1
    if last - first == 1:
        # Without momentum, Δw matters only where the loop may stop.
        may_stop = step == rows.last_step or last == rows.validation_start
        return _learn_row(net, rows, rows.order[first], step, may_stop or net.learning.momentum != 0)
    gather_batch(net, rows, first, last)
    sound = True
    for index in range(len(net.layers)):
        sound &= apply_descents(net, index, step)
    return Lesson.LEARNED if sound else Lesson.DIVERGED


BACKPROPAGATION = compile_loop(backpropagate, error_pass)
