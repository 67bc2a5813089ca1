"""Backpropagation's deltas, δ = −∂E/∂net, line by line."""

import math

from app.engine.arithmetic.lines import Each, Line, Phase
from app.engine.arithmetic.terms import Number, Term, cases, compare, setting, summed
from app.engine.arrays import Arrays, Floats
from app.engine.layered.explaining.answer import CUT, MOST_LIT, sloped
from app.engine.layered.explaining.sheet import Index, Sheet, neuron_key, weight_key
from app.engine.layered.machine import Activation, Loss
from app.engine.messages import _


def _times_derivative(sheet: Sheet, blame: Term, layer: int, j: int) -> Term:
    neurons, net, y = sheet.machine.neurons, sheet.net(layer, j), sheet.output(layer, j)
    match sheet.activation(layer):
        case Activation.SIGMOID:
            return blame * sloped(neurons, y) * (1 - y)
        case Activation.TANH:
            return blame * sloped(neurons, 1 - y**2)
        case Activation.RELU:
            return cases((blame, compare(net, ">", 0)), otherwise=0)
        case Activation.SIEBERT:
            k = setting("k", neurons.siebert_power)
            return cases((blame * (k * y * (1 - y) / net), compare(net, ">", 0)), otherwise=0)
    return blame


def _output_delta(sheet: Sheet, targets: Floats, k: int) -> Term:
    machine, layer = sheet.machine, sheet.depth
    factor, e, y = machine.learning.error_factor, sheet.error(k), sheet.output(layer, k)
    entropy = machine.neurons.loss == Loss.CROSS_ENTROPY
    if machine.neurons.output != Activation.SOFTMAX:
        return sloped(machine.neurons, e) if entropy else _times_derivative(sheet, factor * e, layer, k)

    def weighed(m: Index, error: float, output: float) -> Term:
        return sheet.of_output("e", error, m) * sheet.of_output("y", output, m)

    def target(m: Index, t: float, alive: float) -> Term:
        return sheet.of_output("t", t, m) if alive or isinstance(m, str) else Number(0)

    if not entropy:
        shared = summed("m", weighed, sheet.read(machine.blames, layer), sheet.read(machine.outputs, layer))
        return factor * y * (e - shared)
    alive = sheet.read(machine.alive, layer, 0)
    if math.isclose(targets @ alive, 1, rel_tol=1e-14):
        return e
    return sheet.of_output("t", targets[k], k) - y * summed("m", target, targets, alive)


def delta_phase(sheet: Sheet, layer: int, targets: Floats, updated: Arrays | None = None) -> Phase:
    """With `updated` weights, the deltas above come back through those."""

    def passed_back(j: int) -> Term:
        def product(k: Index, w: float, delta: float) -> Term:
            weight = sheet.symbol("w", w, layer + 1, k, j, when=_("new") if updated else "")
            return weight * sheet.symbol("δ", delta, layer + 1, k)

        weights = (updated or sheet.weights)[f"W{layer + 1}"][:, j]
        return summed("k", product, weights, sheet.read(sheet.machine.deltas, layer + 1))

    def line(j: int) -> list[Line]:
        delta, neuron = sheet.delta(layer, j), neuron_key(layer, j)
        if sheet.is_cut(layer, j):
            return [Line(delta, None, (neuron,), "delta", CUT)]
        if layer == sheet.depth:
            return [Line(delta, _output_delta(sheet, targets, j), (neuron,), "delta")]
        links = [weight_key(layer + 1, k, j) for k in range(min(sheet.model.sizes[layer + 1], MOST_LIT))]
        return [Line(delta, _times_derivative(sheet, passed_back(j), layer, j), (neuron, *links), "delta")]

    return Phase("deltas", sheet.title(_("Deltas"), layer), [Each(f"n{layer}", (sheet.model.sizes[layer],), line)])
