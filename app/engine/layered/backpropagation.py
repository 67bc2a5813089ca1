"""Backpropagation. With no hidden layer and a linear output it is the Adaline's delta rule."""

from app.engine.arrays import Floats
from app.engine.compiling import inlined
from app.engine.counting import few
from app.engine.lanes import first_lane, load, same, store
from app.engine.layered.activations import derivative
from app.engine.layered.forward import error_pass, forward, from_table, output_layer, present, row_loss
from app.engine.layered.layout import BLOCK, layer_at
from app.engine.layered.machine import Activation, Loss, Machine, abreast
from app.engine.layered.sums import blame_from, gather_descents, layer_total
from app.engine.layered.update import apply_deltas, apply_descents
from app.engine.loop import Lesson, Rows, compile_loop


@inlined
def output_deltas(net: Machine, targets: Floats, row: int, place: int) -> None:
    """δ = c (t − y) f′(net). Under cross-entropy f′ cancels; softmax ties each output to the others."""
    layer, neurons = output_layer(net), net.neurons
    at = place * net.row_slots + layer.at
    softmax, entropy = neurons.output == Activation.SOFTMAX, neurons.loss == Loss.CROSS_ENTROPY
    for j in few(0, layer.size, abreast(net)):
        y, alive = load(net.outputs, at + j), load(net.alive, layer.at + j)
        t = from_table(net, targets, layer.size, row, j)
        store(net.blames, at + j, t - y)
        if softmax:
            store(net.terms, j, t * alive if entropy else (t - y) * y)
        else:
            gain = same(neurons.slope) if entropy else derivative(neurons.output, load(net.nets, at + j), y, neurons)
            store(net.deltas, at + j, net.learning.error_factor * alive * (t - y) * gain)
    if softmax:
        shared = layer_total(net.terms, 0, layer.size)
        for j in few(0, layer.size, abreast(net)):
            y, error = load(net.outputs, at + j), load(net.blames, at + j)
            if entropy:
                delta = (error + y * (1.0 - shared)) * load(net.alive, layer.at + j)
            else:
                delta = net.learning.error_factor * y * (error - shared)
            store(net.deltas, at + j, delta)


@inlined
def hidden_deltas(net: Machine, index: int, count: int) -> None:
    """δ = f′(net) Σ w δ, summed over the layer above."""
    layer, above = layer_at(net.layers, index), layer_at(net.layers, index + 1)
    for place in range(count):
        row_at = place * net.row_slots
        for j in few(0, layer.size, abreast(net)):
            blame, at = blame_from(net, above, j, row_at), row_at + layer.at + j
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
    if 0 <= net.learning.row_tolerance < first_lane(row_loss(net, rows.targets, row, 0)):
        return Lesson.SHOW_AGAIN
    return Lesson.LEARNED


@inlined
def gather_batch(net: Machine, rows: Rows, first: int, last: int) -> None:
    """Leave in `net.descents` the sum, or the mean, of -∂E/∂w over rows.order[first:last]."""
    share = 1 / (last - first) if net.learning.mean_of_batch else 1.0
    for start in range(first, last, BLOCK):
        count, closing = min(BLOCK, last - start), last - start <= BLOCK
        for place in range(count):
            present(net, rows.inputs, rows.order[start + place], place)
        forward(net, count)
        for place in range(count):
            output_deltas(net, rows.targets, rows.order[start + place], place)
        for index in range(len(net.layers) - 1, -1, -1):
            gather_descents(net, layer_at(net.layers, index), count, share if closing else 1.0, start == first)
            if index > 0:
                hidden_deltas(net, index - 1, count)


@inlined
def backpropagate(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    net.updates[0] += 1
    # Without momentum, Δw matters only if the loop may stop before the next update.
    remembers = net.learning.momentum != 0 or rows.last_step - step < last - first or last == rows.validation_start
    if last - first == 1:
        return _learn_row(net, rows, rows.order[first], step, remembers)
    gather_batch(net, rows, first, last)
    sound = True
    for index in range(len(net.layers)):
        sound &= apply_descents(net, index, step, remembers)
    return Lesson.LEARNED if sound else Lesson.DIVERGED


BACKPROPAGATION = compile_loop(backpropagate, error_pass)
