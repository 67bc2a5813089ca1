"""A layered network as an ONNX model, from the data's units to the data's units."""

import json
from importlib.metadata import version
from itertools import combinations
from typing import Any

import numpy as np

from app.data.prepared import Prepared
from app.engine.layered.activations import TIE
from app.engine.layered.machine import Activation, Neurons
from app.engine.layered.model import Layered
from app.engine.layered.plain import plain_layers
from app.engine.messages import Refusal, _
from app.engine.registry import MODELS
from app.lab.network import Network

OPSET = 17
_IR_VERSION = 8  # that of opset 17; runtimes refuse one newer than they know
_SINGLE_PRECISION_LOSS = 1e-4  # of a column's spread


class _Graph:
    """Operations in order. An operand is the name of an earlier result, or numbers."""

    def __init__(self) -> None:
        self.nodes: list[tuple[str, list[str], str, dict[str, Any]]] = []
        self.constants: dict[str, np.ndarray[Any, Any]] = {}

    def constant(self, name: str, value: Any) -> str:
        self.constants[name] = np.asarray(value)
        return name

    def add(self, operation: str, *operands: Any, result: str = "", **attributes: Any) -> str:
        names = [it if isinstance(it, str) else self.constant(f"constant{len(self.constants)}", it) for it in operands]
        self.nodes.append((operation, names, result or f"{operation.lower()}{len(self.nodes)}", attributes))
        return self.nodes[-1][2]


def _features(graph: _Graph, x: str, data: Prepared) -> str:
    derived, columns = data.split.choice.derived, [x]
    if "squares" in derived:
        columns.append(graph.add("Mul", x, x))
    if "product" in derived and (pairs := list(combinations(range(data.split.inputs.shape[1]), 2))):
        columns.append(graph.add("Mul", *(graph.add("Gather", x, side, axis=1) for side in np.array(pairs).T)))
    if "sines" in derived:
        columns.append(graph.add("Sin", x))
    x, scaler = graph.add("Concat", *columns, axis=1) if derived else x, data.input_scaler
    if scaler.is_identity:
        return x
    x = graph.add("Sub", x, graph.constant("input_offset", scaler.offset))
    return graph.add("Div", x, graph.constant("input_unit", scaler.unit))


def _activate(graph: _Graph, net: str, kind: Activation, neurons: Neurons) -> str:
    add = graph.add
    match kind:
        case Activation.LINEAR:
            return net
        case Activation.SIGMOID | Activation.TANH:
            return add(kind.name.title(), net if neurons.slope == 1 else add("Mul", net, float(neurons.slope)))
        case Activation.RELU | Activation.SOFTMAX:
            return add(kind.name.title(), net)
        case Activation.SIEBERT:
            y = add("Div", 1.0, add("Add", 1.0, add("Pow", add("Div", 0.5, net), float(neurons.siebert_power))))
            return add("Where", add("Greater", net, 0.0), y, 0.0)
    low, edge = 0.0 if kind == Activation.STEP else -1.0, neurons.dead_band + TIE
    if neurons.dead_band < 0:
        return add("Where", add("Greater", net, -TIE), 1.0, low)
    return add("Where", add("Greater", net, edge), 1.0, add("Where", add("Less", net, -edge), low, (low + 1) / 2))


def _fits_single_precision(network: Network) -> bool:
    """Time stamps do not, since they differ only past their seventh digit; nor do a diverging network's outputs."""
    data = network.data
    outputs = data.decode(network.run.respond(data.examples.inputs[:100]))
    values = np.hstack([data.split.inputs, data.split.targets.values])
    with np.errstate(over="ignore"):
        lost, spread = np.abs(values.astype(np.float32) - values).max(axis=0), np.ptp(values, axis=0)
    return bool(
        np.all(lost <= _SINGLE_PRECISION_LOSS * np.where(spread > 0, spread, 1)) and np.abs(outputs).max() < 1e30
    )


def _notes(network: Network) -> dict[str, str]:
    split = network.data.split
    classes = {"classes": split.targets.classes} if split.targets.are_classes else {}
    told = {"model": network.recipe.model, "step": network.run.step, "inputs": split.dataset.input_names, **classes}
    return {name: json.dumps(value) for name, value in ({"name": network.name} | told).items()}


def has_graph(network: Network) -> bool:
    return isinstance(network.model, Layered)


def as_onnx(network: Network) -> bytes:
    """It computes in doubles, as the lab does, but takes and gives the usual floats wherever those are enough."""
    from onnx import TensorProto, helper, numpy_helper

    model, data, graph = network.model, network.data, _Graph()
    if not isinstance(model, Layered):
        text = _("format is onnx, which is for the layered models: %(names)s. For this one, use python.")
        raise Refusal(text, names=", ".join(name for name, kind in MODELS.items() if issubclass(kind, Layered)))
    x = _features(graph, graph.add("Cast", "inputs", to=TensorProto.DOUBLE), data)
    for number, layer in enumerate(plain_layers(model, network.run), 1):
        weights, biases = graph.constant(f"W{number}", layer.weights), graph.constant(f"b{number}", layer.biases)
        net = graph.add("Gemm", x, weights, biases, result=f"net{number}", transB=1)
        x = _activate(graph, net, layer.activation, model.neurons)
        x = x if layer.alive is None else graph.add("Mul", x, graph.constant("alive", layer.alive))
    if not data.target_scaler.is_identity:
        x = graph.add("Mul", x, graph.constant("output_unit", data.target_scaler.unit))
        x = graph.add("Add", x, graph.constant("output_offset", data.target_scaler.offset))
    kind = TensorProto.FLOAT if _fits_single_precision(network) else TensorProto.DOUBLE
    graph.add("Cast", x, result="outputs", to=kind)

    made = helper.make_model(
        helper.make_graph(
            [helper.make_node(what, operands, [result], **more) for what, operands, result, more in graph.nodes],
            network.recipe.model,
            [helper.make_tensor_value_info("inputs", kind, ["rows", data.split.inputs.shape[1]])],
            [helper.make_tensor_value_info("outputs", kind, ["rows", model.task.outputs])],
            [numpy_helper.from_array(array, name) for name, array in graph.constants.items()],
        ),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=_IR_VERSION,
        producer_name="Soma Lab",
        producer_version=version("somalab"),
    )
    helper.set_model_props(made, _notes(network))
    return bytes(made.SerializeToString())
