"""Each activation function beside its derivative."""

from app.engine.compiling import inlined
from app.engine.exponential import exp_plus
from app.engine.lanes import Lanes, if_above, power, same
from app.engine.layered.machine import Activation, Neurons

# On paper 0.3 - 0.1 - 0.2 is 0 and the neuron fires; in binary it falls just short.
TIE = 1e-12


@inlined
def activate(kind: int, net: Lanes, neurons: Neurons, alive: Lanes) -> Lanes:
    """y = f(net), or 0 where a neuron is not alive. Softmax needs the whole layer, so here it passes the net on."""
    if kind == Activation.SIGMOID:
        return alive / exp_plus(net, 1.0, -neurons.slope)
    if kind == Activation.TANH:
        excess = exp_plus(net, -1.0, 2 * neurons.slope)
        return alive * excess / (excess + 2.0)
    if kind == Activation.RELU:
        return alive * if_above(0.0, net, 0.0, net)
    if kind == Activation.SIEBERT:
        return if_above(net, 0.0, alive / (1.0 + power(0.5 / net, neurons.siebert_power)), 0.0)
    if kind == Activation.STEP or kind == Activation.SIGN:
        low = 0.0 if kind == Activation.STEP else -1.0
        if neurons.dead_band < 0:
            return alive * if_above(net, -TIE, 1.0, low)
        edge = neurons.dead_band + TIE
        return alive * if_above(net, edge, 1.0, if_above(-edge, net, low, (low + 1) / 2))
    return alive * net


@inlined
def derivative(kind: int, net: Lanes, y: Lanes, neurons: Neurons) -> Lanes:
    """f′(net), from the output y where that is simpler."""
    if kind == Activation.SIGMOID:
        return neurons.slope * y * (1.0 - y)
    if kind == Activation.TANH:
        return neurons.slope * (1.0 - y * y)
    if kind == Activation.RELU:
        return if_above(net, 0.0, 1.0, 0.0)
    if kind == Activation.SIEBERT:
        return if_above(net, 0.0, neurons.siebert_power * y * (1.0 - y) / net, 0.0)
    if kind == Activation.STEP or kind == Activation.SIGN:
        return same(0.0)
    return same(1.0)


@inlined
def second_derivative(kind: int, net: Lanes, y: Lanes, neurons: Neurons) -> Lanes:
    """f″(net), as a multiple of f′(net)."""
    gain = derivative(kind, net, y, neurons)
    if kind == Activation.SIGMOID:
        return gain * (neurons.slope * (1.0 - 2.0 * y))
    if kind == Activation.TANH:
        return gain * (-2.0 * neurons.slope * y)
    if kind == Activation.SIEBERT:
        return if_above(net, 0.0, gain * (neurons.siebert_power * (1.0 - 2.0 * y) - 1.0) / net, 0.0)
    return same(0.0)
