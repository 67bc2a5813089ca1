"""The forward pass: net = W x + b, then y = f(net), layer by layer, for a block of rows."""

from app.engine.arrays import Floats
from app.engine.compiling import inlined, kernel
from app.engine.exponential import exp_plus
from app.engine.lanes import (
    LANES,
    Lanes,
    if_above,
    load,
    load_first,
    log,
    multiply_add,
    same,
    spread,
    store,
    store_first,
    total,
)
from app.engine.layered.activations import activate
from app.engine.layered.layout import BLOCK, Layer, layer_at
from app.engine.layered.machine import Activation, Loss, Machine
from app.engine.loop import Rows

LEAST_PROBABILITY = 2.0**-52


@inlined
def output_layer(net: Machine) -> Layer:
    return layer_at(net.layers, len(net.layers) - 1)


@inlined
def present(net: Machine, inputs: Floats, row: int, place: int) -> None:
    """Put one row of inputs at a place in the block."""
    count = inputs.shape[1]
    for i in range(0, count, LANES):
        x = load_first(inputs, row * count + i, count - i)
        store(net.outputs, place * net.row_slots + LANES + i, x * load(net.alive, LANES + i))


@inlined
def _weighted_sum(net: Machine, w: int, x: int, count: int) -> Lanes:
    """Σ w x, in four running sums so that no addition waits for the one before."""
    a = b = c = d = same(0.0)
    weights, outputs, end = net.weights, net.outputs, x + count
    while x + 4 <= end:
        a = multiply_add(load(weights, w), spread(outputs, x), a)
        b = multiply_add(load(weights, w + LANES), spread(outputs, x + 1), b)
        c = multiply_add(load(weights, w + 2 * LANES), spread(outputs, x + 2), c)
        d = multiply_add(load(weights, w + 3 * LANES), spread(outputs, x + 3), d)
        w, x = w + 4 * LANES, x + 4
    if x < end:
        a = multiply_add(load(weights, w), spread(outputs, x), a)
    if x + 1 < end:
        b = multiply_add(load(weights, w + LANES), spread(outputs, x + 1), b)
    if x + 2 < end:
        c = multiply_add(load(weights, w + 2 * LANES), spread(outputs, x + 2), c)
    return (a + b) + (c + d)


@inlined
def _softmax(net: Machine, layer: Layer, row_at: int) -> None:
    at = row_at + layer.at
    highest = -1e308
    for j in range(layer.size):
        if net.alive[layer.at + j]:
            highest = max(highest, net.nets[at + j])
    whole = 0.0
    for j in range(0, layer.size, LANES):
        share = exp_plus(load(net.nets, at + j) - highest, 0.0) * load(net.alive, layer.at + j)
        store(net.outputs, at + j, share)
        whole += total(share)
    for j in range(0, layer.size, LANES):
        store(net.outputs, at + j, load(net.outputs, at + j) / max(whole, 1.0))


@inlined
def forward(net: Machine, count: int) -> None:
    depth = len(net.layers)
    for index in range(depth):
        layer = layer_at(net.layers, index)
        kind = net.neurons.output if index == depth - 1 else net.neurons.hidden
        for j in range(0, layer.size, LANES):
            for place in range(count):
                row_at = place * net.row_slots
                sums = _weighted_sum(
                    net, layer.weights_at + j * layer.sources, row_at + layer.sources_at, layer.sources
                )
                y = activate(kind, sums, net.neurons) * load(net.alive, layer.at + j)
                store(net.nets, row_at + layer.at + j, sums)
                store(net.outputs, row_at + layer.at + j, y)
    if net.neurons.output == Activation.SOFTMAX:
        for place in range(count):
            _softmax(net, output_layer(net), place * net.row_slots)


@inlined
def row_loss(net: Machine, targets: Floats, row: int, place: int) -> float:
    """The loss of the row at a place in the block, summed over the outputs."""
    layer, neurons = output_layer(net), net.neurons
    loss = same(0.0)
    for j in range(0, layer.size, LANES):
        t = load_first(targets, row * layer.size + j, layer.size - j)
        y = load(net.outputs, place * net.row_slots + layer.at + j)
        if neurons.loss == Loss.CROSS_ENTROPY:
            loss -= t * log(if_above(LEAST_PROBABILITY, y, LEAST_PROBABILITY, y))
            if neurons.output != Activation.SOFTMAX:
                loss -= (1.0 - t) * log(if_above(LEAST_PROBABILITY, 1.0 - y, LEAST_PROBABILITY, 1.0 - y))
        elif neurons.loss == Loss.MISTAKES:
            loss += if_above((t - y) * (t - y), 0.0, 1.0, 0.0)
        else:
            loss += (t - y) * (t - y)
    return float(neurons.loss_factor * total(loss))


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    layer = output_layer(net)
    loss = 0.0
    for start in range(first, last, BLOCK):
        count = min(BLOCK, last - start)
        for place in range(count):
            present(net, rows.inputs, start + place, place)
        forward(net, count)
        for place in range(count):
            loss += row_loss(net, rows.targets, start + place, place)
            for j in range(0, layer.size, LANES):
                y = load(net.outputs, place * net.row_slots + layer.at + j)
                store_first(rows.answers, (start + place) * layer.size + j, layer.size - j, y)
    return loss


@inlined
def error_pass(net: Machine, rows: Rows, first: int, last: int) -> float:
    """`measure` for the loop, whose cache cannot hold a reference to a compiled function."""
    return measure(net, rows, first, last)


@kernel
def record(net: Machine, inputs: Floats, first_layer: int, nets: Floats, outputs: Floats) -> None:
    """Keep the net and output of every neuron from a layer on, side by side, for each row of inputs."""
    width = outputs.shape[1]
    for start in range(0, len(inputs), BLOCK):
        count = min(BLOCK, len(inputs) - start)
        for place in range(count):
            present(net, inputs, start + place, place)
        forward(net, count)
        for place in range(count):
            to = (start + place) * width
            for index in range(first_layer, len(net.layers)):
                layer = layer_at(net.layers, index)
                for j in range(0, layer.size, LANES):
                    at = place * net.row_slots + layer.at + j
                    store_first(nets, to + j, layer.size - j, load(net.nets, at))
                    store_first(outputs, to + j, layer.size - j, load(net.outputs, at))
                to += layer.size
