"""The forward pass and the error, line by line."""

import math
from functools import partial

from app.engine.arithmetic.lines import Each, Line, Phase
from app.engine.arithmetic.terms import (
    HALF,
    Number,
    Quantity,
    Term,
    call,
    cases,
    compare,
    exp,
    ln,
    quantity,
    setting,
    summed,
)
from app.engine.arrays import Floats
from app.engine.layered.activations import TIE
from app.engine.layered.explaining.sheet import Index, Sheet, neuron_key, weight_key
from app.engine.layered.forward import LEAST_PROBABILITY
from app.engine.layered.machine import Activation, Loss, Neurons
from app.engine.messages import Message, _

CUT = Message(_("This neuron is cut."))
MOST_LIT = 32  # links that one line lights up


def sloped(neurons: Neurons, operand: Term) -> Term:
    return operand if neurons.slope == 1 else setting("α", neurons.slope) * operand


def activation(kind: int, net: Quantity, neurons: Neurons) -> Term:
    match kind:
        case Activation.SIGMOID:
            return 1 / (1 + exp(-sloped(neurons, net)))
        case Activation.TANH:
            return call("tanh", math.tanh, sloped(neurons, net))
        case Activation.RELU:
            return call("max", max, 0, net)
        case Activation.SIEBERT:
            k = setting("k", neurons.siebert_power)
            return cases((net**k / (net**k + Number(0.5) ** k), compare(net, ">", 0)), otherwise=0)
        case Activation.STEP | Activation.SIGN:
            low = 0 if kind == Activation.STEP else -1
            if neurons.dead_band < 0:
                return cases((1, compare(net, "≥", 0, TIE)), otherwise=low)
            above, below = compare(net, ">", neurons.dead_band, TIE), compare(net, "<", -neurons.dead_band, TIE)
            return cases((1, above), (low, below), otherwise=(low + 1) / 2)
    return net


def _softmax(sheet: Sheet, k: int) -> Term:
    layer = sheet.depth

    def share(m: Index, net: float, alive: float) -> Term:
        return exp(sheet.symbol("net", net, layer, m)) if alive or isinstance(m, str) else Number(0)

    nets, alive = sheet.read(sheet.machine.nets, layer), sheet.read(sheet.machine.alive, layer, 0)
    return exp(sheet.net(layer, k)) / summed("m", share, nets, alive)


def _net_line(sheet: Sheet, layer: int, j: int) -> list[Line]:
    def product(i: Index, w: float, x: float) -> Term:
        return sheet.symbol("w", w, layer, j, i) * sheet.signal(x, layer - 1, i)

    signals = sheet.read(sheet.machine.outputs, layer - 1)
    total, bias = (
        summed("i", product, sheet.weights[f"W{layer}"][j], signals),
        sheet.weight(sheet.weights, layer, j, None),
    )
    links = [weight_key(layer, j, i) for i in (None, *range(min(len(signals), MOST_LIT)))]
    formula = total - bias if sheet.uses_threshold else total + bias
    return [Line(sheet.net(layer, j), formula, (neuron_key(layer, j), *links), "net")]


def _output_line(sheet: Sheet, layer: int, j: int) -> list[Line]:
    output, kind, parts = sheet.output(layer, j), sheet.activation(layer), (neuron_key(layer, j),)
    if sheet.is_cut(layer, j):
        return [Line(output, None, parts, "output", CUT)]
    if kind == Activation.SOFTMAX:
        return [Line(output, _softmax(sheet, j), parts, "output")]
    return [Line(output, activation(kind, sheet.net(layer, j), sheet.machine.neurons), parts, "output")]


def forward_phases(sheet: Sheet) -> list[Phase]:
    """Nets, then outputs, layer by layer."""
    phases = []
    for layer, size in enumerate(sheet.model.sizes[1:], 1):
        nets, outputs = (Each(f"n{layer}", (size,), partial(line, sheet, layer)) for line in (_net_line, _output_line))
        cut_inputs = layer == 1 and not sheet.read(sheet.machine.alive, 0, 0).all()
        note = Message(_("An input that is cut counts as 0.")) if cut_inputs else None
        phases.append(Phase("nets", sheet.title(_("Nets"), layer), [nets], note))
        phases.append(Phase("outputs", sheet.title(_("Outputs"), layer), [outputs]))
    return phases


def _log(probability: Term) -> Term:
    return ln(
        call("max", max, probability, LEAST_PROBABILITY) if probability.value < LEAST_PROBABILITY else probability
    )


def _loss(sheet: Sheet, targets: Floats) -> Term:
    machine, layer = sheet.machine, sheet.depth
    if machine.neurons.loss != Loss.CROSS_ENTROPY:
        squares = summed("k", lambda k, e: sheet.of_output("e", e, k) ** 2, sheet.read(machine.blames, layer))
        return squares if machine.neurons.loss_factor == 1 else HALF * squares

    def surprise(k: Index, target: float, output: float) -> Term:
        t, y = sheet.of_output("t", target, k), sheet.of_output("y", output, k)
        return t * _log(y) if machine.neurons.output == Activation.SOFTMAX else t * _log(y) + (1 - t) * _log(1 - y)

    return -summed("k", surprise, targets, sheet.read(machine.outputs, layer))


def error_phase(sheet: Sheet, targets: Floats, loss: float | None) -> Phase:
    """e = t − y, read from the machine's `blames`; then the row's loss, if one is given."""
    layer = sheet.depth

    def error(k: int) -> list[Line]:
        formula = sheet.of_output("t", targets[k], k) - sheet.output(layer, k)
        return [Line(sheet.error(k), formula, (neuron_key(layer, k),), "error")]

    total = [] if loss is None else [Line(quantity("E", loss), _loss(sheet, targets), role="error")]
    return Phase("error", Message(_("Error")), [Each(f"n{layer}", (len(targets),), error), *total])
