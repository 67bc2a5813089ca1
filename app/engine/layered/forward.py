"""The forward pass: net = W x + b, then y = f(net), layer by layer, for a block of rows."""

from app.engine.arrays import Floats
from app.engine.compiling import inlined, kernel
from app.engine.counting import few
from app.engine.exponential import exp_plus
from app.engine.lanes import LANES, Flat, Lanes, first_lane, if_above, load, load_first, log, same, spread, store
from app.engine.layered.activations import activate
from app.engine.layered.layout import BLOCK, Layer, layer_at
from app.engine.layered.machine import Activation, Loss, Machine, abreast, alone_or_flock, runs_in
from app.engine.layered.sums import layer_total, weighed_ahead, weighted_sum
from app.engine.loop import Rows

LEAST_PROBABILITY = 2.0**-52

# A row's values for the group of neurons from j, out of a table with `width` columns.
from_table = alone_or_flock(
    lambda net, table, width, row, j: load_first(table, row * width + j, width - j),
    lambda net, table, width, row, j: spread(table, row * width + j),
)


@inlined
def output_layer(net: Machine) -> Layer:
    return layer_at(net.layers, len(net.layers) - 1)


@inlined
def present(net: Machine, inputs: Floats, row: int, place: int) -> None:
    """Put one row of inputs at a place in the block."""
    count, at = layer_at(net.layers, 0).sources - 1, abreast(net)
    for i in few(0, count, abreast(net)):
        x = from_table(net, inputs, count, row, i)
        store(net.outputs, place * net.row_slots + at + i, x * load(net.alive, at + i))


@inlined
def _softmax(net: Machine, layer: Layer, row_at: int) -> None:
    at = row_at + layer.at
    highest = same(-1e308)
    for j in range(layer.size):
        own = if_above(spread(net.alive, layer.at + j), 0.0, spread(net.nets, at + j), -1e308)
        highest = if_above(own, highest, own, highest)
    for j in few(0, layer.size, abreast(net)):
        store(net.outputs, at + j, exp_plus(load(net.nets, at + j) - highest, 0.0) * load(net.alive, layer.at + j))
    whole = layer_total(net.outputs, at, layer.size)
    for j in few(0, layer.size, abreast(net)):
        store(net.outputs, at + j, load(net.outputs, at + j) / if_above(1.0, whole, 1.0, whole))


@inlined
def forward(net: Machine, count: int) -> None:
    depth, runs = len(net.layers), runs_in(net)
    for index in range(depth):
        layer = layer_at(net.layers, index)
        kind = net.neurons.output if index == depth - 1 else net.neurons.hidden
        weighed = weighed_ahead(net, layer, count)
        for j in few(0, layer.size * runs, LANES):
            alive = load(net.alive, Flat(layer.at * runs + j))
            for place in range(count):
                row_at = place * net.row_slots
                at = Flat((row_at + layer.at) * runs + j)
                if not weighed:
                    w, x = layer.weights_at + j * layer.sources, row_at + layer.sources_at
                    store(net.nets, row_at + layer.at + j, weighted_sum(net, w, x, layer.sources))
                store(net.outputs, at, activate(kind, load(net.nets, at), net.neurons, alive))
    if net.neurons.output == Activation.SOFTMAX:
        for place in range(count):
            _softmax(net, output_layer(net), place * net.row_slots)


@inlined
def row_loss(net: Machine, targets: Floats, row: int, place: int) -> Lanes:
    """The loss of the row at a place in the block, summed over the outputs."""
    layer, neurons = output_layer(net), net.neurons
    for j in few(0, layer.size, abreast(net)):
        t, y = from_table(net, targets, layer.size, row, j), load(net.outputs, place * net.row_slots + layer.at + j)
        if neurons.loss == Loss.CROSS_ENTROPY:
            loss = 0.0 - t * log(if_above(LEAST_PROBABILITY, y, LEAST_PROBABILITY, y))
            if neurons.output != Activation.SOFTMAX:
                loss -= (1.0 - t) * log(if_above(LEAST_PROBABILITY, 1.0 - y, LEAST_PROBABILITY, 1.0 - y))
        elif neurons.loss == Loss.MISTAKES:
            loss = if_above((t - y) * (t - y), 0.0, 1.0, 0.0)
        else:
            loss = (t - y) * (t - y)
        store(net.terms, j, loss)
    return neurons.loss_factor * layer_total(net.terms, 0, layer.size)


@inlined
def _copy_layer(activity: Floats, row_at: int, layer: Layer, table: Floats, to: int) -> None:
    for j in few(0, layer.size, 1):
        table.flat[to + j] = activity.flat[row_at + layer.at + j]


@kernel
def measure(net: Machine, rows: Rows, first: int, last: int) -> float:
    layer = output_layer(net)
    loss = same(0.0)
    for start in range(first, last, BLOCK):
        count = min(BLOCK, last - start)
        for place in range(count):
            present(net, rows.inputs, start + place, place)
        forward(net, count)
        for place in range(count):
            loss += row_loss(net, rows.targets, start + place, place)
            _copy_layer(net.outputs, place * net.row_slots, layer, rows.answers, (start + place) * layer.size)
    return float(first_lane(loss))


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
                _copy_layer(net.nets, place * net.row_slots, layer, nets, to)
                _copy_layer(net.outputs, place * net.row_slots, layer, outputs, to)
                to += layer.size
