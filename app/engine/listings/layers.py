"""Models that answer in one pass, layer after layer."""

from typing import Any

import numpy as np

from app.engine.hebbian.linear import Linear
from app.engine.hebbian.linsker import Linsker
from app.engine.layered.activations import TIE
from app.engine.layered.machine import Activation, Neurons
from app.engine.layered.model import Layered
from app.engine.layered.plain import plain_layers
from app.engine.listings.listing import Listing, function, listing_of
from app.engine.radial.kernels import LEAST_VARIANCE
from app.engine.radial.pnn import Pnn
from app.engine.radial.rbf import Rbf
from app.engine.reinforcement.model import Reinforcement
from app.engine.run import Run

SQUARED_DISTANCES = function(
    "squared_distances(x, points)", "return np.array([((row - points) ** 2).sum(axis=1) for row in x])"
)


def _sigmoid(net: str) -> str:
    return f"return np.exp(-np.logaddexp(0, -{net}))  # 1 / (1 + exp(-{net})), without overflow"


def _threshold(low: int, dead_band: float) -> str:
    if dead_band < 0:
        return f"return np.where(net > -{TIE}, 1.0, {low}.0)  # a net of 0 fires, however it is rounded"
    edge = dead_band + TIE
    return f"return np.select([net > {edge}, net < -{edge}], [1.0, {low}.0], {(low + 1) / 2})  # else undecided"


def _activation(kind: Activation, neurons: Neurons) -> list[str]:
    net = "net" if neurons.slope == 1 else f"{neurons.slope} * net"
    power = neurons.siebert_power
    return {
        Activation.SIGMOID: [_sigmoid(net)],
        Activation.TANH: [f"return np.tanh({net})"],
        Activation.RELU: ["return np.maximum(net, 0)"],
        Activation.SIEBERT: [
            'with np.errstate(all="ignore"):',
            f"    return np.where(net > 0, 1 / (1 + (0.5 / net) ** {power}), 0)",
        ],
        Activation.SOFTMAX: [
            "shares = np.exp(net - net.max(axis=1, keepdims=True))",
            "return shares / shares.sum(axis=1, keepdims=True)",
        ],
        Activation.STEP: [_threshold(0, neurons.dead_band)],
        Activation.SIGN: [_threshold(-1, neurons.dead_band)],
    }[kind]


@listing_of.register(Layered)
def _layered(model: Layered[Any], run: Run) -> Listing:
    activations, lines, constants = {}, [], dict[str, Any]()
    for number, layer in enumerate(plain_layers(model, run), 1):
        name, y = layer.activation.name.lower(), f"x @ W{number}.T + b{number}"
        if layer.activation == Activation.TANH and model.neurons.slope == 1:
            y = f"np.tanh({y})"
        elif layer.activation != Activation.LINEAR:
            activations[name], y = (
                function(f"{name}(net)", *_activation(layer.activation, model.neurons)),
                f"{name}({y})",
            )
        constants |= {f"W{number}": layer.weights, f"b{number}": layer.biases}
        if layer.alive is not None:
            constants[f"alive{number}"], y = layer.alive, f"alive{number} * ({y})  # 0 where a neuron is cut"
        lines.append(f"x = {y}")
    respond = function("respond(x)", *lines[:-1], lines[-1].replace("x =", "return", 1))
    return Listing([*activations.values(), respond], constants)


@listing_of.register(Linear)
def _linear(model: Linear[Any], run: Run) -> Listing:
    return Listing([function("respond(x)", "return x @ W.T" + " + b" * ("b" in run.weights))], run.weights)


@listing_of.register(Linsker)
def _linsker(model: Linsker, run: Run) -> Listing:
    respond = function(
        "respond(x)",
        '"""Each cell sums its synapses. `sources` says which cell of the layer below each one comes from."""',
        "x = np.array([a_b + (layer_b * row[sources_b]).sum(axis=1) for row in x])",
        "return np.array([a_c + (layer_c * row[sources_c]).sum(axis=1) for row in x])",
    )
    machine, constants = run.new_machine(), dict[str, Any](run.weights)
    for letter, layer in (("b", machine.b), ("c", machine.c)):
        constants |= {f"a_{letter}": layer.rule.a1, f"sources_{letter}": layer.sources}
    return Listing([respond], constants)


@listing_of.register(Reinforcement)
def _reinforcement(model: Reinforcement, run: Run) -> Listing:
    if model.is_automaton:
        lines = '"""The chance of pulling each arm, whatever the row."""', "return np.tile(chances, (len(x), 1))"
        return Listing([function("respond(x)", *lines)], {"chances": run.respond(run.examples.inputs[:1])[0]})
    lines = '"""The chance that each unit fires."""', "net = x @ W.T + b"
    return Listing([function("respond(x)", *lines, _sigmoid("net"))], run.weights)


@listing_of.register(Rbf)
def _rbf(model: Rbf, run: Run) -> Listing:
    respond = function(
        "respond(x)",
        f"bumps = np.exp(-squared_distances(x, centres) / (2 * np.maximum(variances, {LEAST_VARIANCE})))",
        "return bumps @ W.T + b",
    )
    return Listing([SQUARED_DISTANCES, respond], run.weights)


@listing_of.register(Pnn)
def _pnn(model: Pnn, run: Run) -> Listing:
    machine = run.new_machine()
    if not machine.stored.any():
        lines = '"""Nothing is stored yet, so all classes are as likely."""', "return np.tile(mean, (len(x), 1))"
        return Listing([function("respond(x)", *lines)], {"mean": run.respond(run.examples.inputs[:1])[0]})
    respond = function(
        "respond(x)",
        '"""Each stored row\'s window votes for its class. `codes` has each class\'s targets."""',
        "distances = squared_distances(x, patterns)",
        "distances -= distances.min(axis=1, keepdims=True)  # or far from all the rows, every window would be 0",
        "sums = np.exp(-distances / (2 * sigma**2)) @ votes",
        "return sums / sums.sum(axis=1, keepdims=True) @ codes",
    )
    patterns = machine.patterns[np.flatnonzero(machine.stored)]
    constants = {"sigma": model.settings.sigma, "codes": machine.codes, "patterns": patterns}
    return Listing([SQUARED_DISTANCES, respond], constants | {"votes": model.votes(machine)})
