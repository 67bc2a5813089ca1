"""The rows as a hidden layer hands them on, and how the layers above divide that space."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from app.data.prepared import Prepared
from app.engine.arrays import Floats, Integers
from app.engine.diagnoses.facts import sample
from app.engine.layered.machine import Activation
from app.engine.layered.model import Layered, activation_range
from app.engine.messages import Message, _
from app.engine.run import Run
from app.figures.axes import padded_range, round_step
from app.figures.chart import INK, Chart, Curve, Field, Scale, Text, zero_lines
from app.figures.lines import deciding_nets
from app.figures.plane import samples_for
from app.lab.analyses.report import Analysis, Asked, Reading, Report, sample_note, verbatim
from app.lab.network import Network

_MOST_ROWS, _MOST_OFFERED, _MOST_EDGES = 400, 100, 12
_VIEWS = {"projection": _("all neurons, projected"), "neurons": _("two neurons")}


@dataclass(frozen=True)
class Sheet:
    """A plane through the rows' mean in a layer's space."""

    basis: Floats  # two rows at right angles, of length 1; the second is zero in a layer of one neuron
    labels: tuple[Text, Text]
    exact: bool  # a row's place on it decides the row's class


def _main_directions(vectors: Floats, count: int) -> Floats:
    """At most so many, each with a sign that holds from one frame to the next."""
    _left, sizes, directions = np.linalg.svd(vectors, full_matrices=False)
    directions = directions[:count][sizes[:count] > 1e-9 * max(sizes[0], 1e-3)]
    return np.asarray(directions * np.where(directions @ vectors[0] < 0, -1, 1)[:, None])


def _projection(points: Floats, deciding: Floats | None) -> Sheet:
    """The plane that holds the directions which decide the class, filled up with those of the rows' widest spread."""
    found = np.empty((0, points.shape[1])) if deciding is None else _main_directions(deciding, 3)
    basis, centred = found[:2], points - points.mean(axis=0)
    spread = _main_directions(centred - centred @ basis.T @ basis, 2)
    basis = np.vstack([basis, spread, np.zeros((2, points.shape[1]))])[:2]
    labels = {
        0: (_("widest spread of the rows"), _("next widest spread")),
        1: (_("along the output neuron's weights"), _("across those weights")),
    }.get(len(found), (_("main direction of the output weights"), _("second direction")))
    return Sheet(basis, labels, points.shape[1] <= 2 or (deciding is not None and len(found) <= 2))


def _sheet(network: Network, asked: Asked, layer: int, points: Floats) -> Sheet:
    size, weights = points.shape[1], network.run.weights
    if size == 1 or (size > 2 and asked.pick("view", _("show"), _VIEWS) == "projection"):
        deciding = None if f"W{layer + 2}" in weights else weights[f"W{layer + 1}"]
        if deciding is not None and network.data.split.targets.kind == "one_hot":
            deciding = deciding - deciding.mean(axis=0)  # only differences pick the winner
        return _projection(points, deciding)
    across, up = "0", "1"
    if size > 2:
        offered = {
            str(index): verbatim(index + 1) for index in range(size if asked.strict else min(size, _MOST_OFFERED))
        }
        across = asked.pick("neuron_across", verbatim("↔"), offered)
        up = asked.pick("neuron_up", verbatim("↑"), {key: name for key, name in offered.items() if key != across})
    first, second = (Message(_("output of hidden neuron %(number)s"), {"number": int(it) + 1}) for it in (across, up))
    return Sheet(np.eye(size)[[int(across), int(up)]], (first, second), size == 2)


def _upper_layers(run: Run, model: Layered[Any], layer: int, points: Floats) -> tuple[Floats, Floats]:
    """The output layer's nets and outputs, were these the outputs of a hidden layer."""
    settings = model.settings.model_copy(update={"hidden": list(model.hidden[layer:])})
    upper = type(model)(settings, replace(model.task, inputs=model.sizes[layer]))
    state, weights = upper.blank(), run.weights
    upper.write(state, {name: weights[f"{name[0]}{int(name[1:]) + layer}"] for name in upper.layout.positions})
    machine, living = upper.machine(state, {}, run.seed), run.new_machine().alive
    for own, original in zip(upper.layout.neurons, model.layout.neurons[layer:], strict=True):
        machine.alive[own] = living[original]
    return upper.activity(machine, points, len(upper.hidden))


def _span(values: Floats, reach: tuple[float, float] | None) -> tuple[float, float]:
    """In round numbers, so that the axes stand still for most of a run."""
    low, high = padded_range(values if reach is None else np.array(reach), 0.12)
    step = round_step(high - low, 8)
    return (low, high) if reach else (np.floor(low / step) * step, np.ceil(high / step) * step)


def _classes(data: Prepared, answers: Floats) -> Integers:
    """A quantity is shown as above or below the middle of its range."""
    targets = data.split.targets
    if targets.are_classes:
        return targets.class_of(data.rounded(answers))
    return np.where(data.decode(answers)[:, 0] >= targets.middle[0], 1, 0)


def _class_name(data: Prepared, number: int) -> Text:
    if not data.split.targets.are_classes:
        return (_("low target"), _("high target"))[number]
    name = data.split.targets.classes[number]
    return verbatim(" ".join(map(str, name)) if isinstance(name, list) else name)


def _margins(data: Prepared, model: Layered[Any], nets: Floats, answers: Floats) -> Floats:
    """For each output, 0 on its boundary. Taken from the nets, so that a straight boundary is drawn straight."""
    targets = data.split.targets
    if targets.kind == "one_hot":
        second, first = np.partition(nets, -2, axis=1)[:, -2:].T
        return np.asarray(nets - np.where(nets == first[:, None], second[:, None], first[:, None]))
    softmax = model.neurons.output == Activation.SOFTMAX
    margins = data.decode(answers) - targets.middle if softmax else nets - deciding_nets(data, model)
    return margins if targets.are_classes else margins[:, :1]


def _hidden_space(network: Network, asked: Asked) -> Report:
    run, model, data = network.run, network.model, network.data
    assert isinstance(model, Layered)
    depth = len(model.hidden)
    layer = int(asked.pick("layer", _("layer"), {str(it): verbatim(it) for it in range(1, depth + 1)}, str(depth)))
    inputs, targets = sample(run.examples, _MOST_ROWS)
    points = np.nan_to_num(model.activity(run.new_machine(), inputs, layer - 1)[1][:, : model.sizes[layer]])
    points = points.clip(-1e100, 1e100)
    sheet, mean = _sheet(network, asked, layer, points), points.mean(axis=0)
    places = points @ sheet.basis.T
    on_neurons = np.array_equal(sheet.basis.max(axis=1), [1, 1])
    spans = [_span(values, activation_range(model.neurons.hidden) if on_neurons else None) for values in places.T]

    side = samples_for(model.size, 64)
    xs, ys = (np.linspace(*span, side) for span in spans)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    nets, answers = _upper_layers(run, model, layer, mean + (grid - sheet.basis @ mean) @ sheet.basis)
    margins = _margins(data, model, nets, answers).T.reshape(-1, side, side)
    regions = _classes(data, answers).reshape(side, side)
    # Fading towards a boundary hides the grid's steps.
    sureness = np.abs(margins).min(axis=0)
    strength = np.where(regions < 0, 0, np.tanh(np.nan_to_num(4 * sureness / sureness.max())) * 0.8)
    edges = [line for margin in margins[:_MOST_EDGES] for line in zero_lines(xs, ys, margin)]

    classes = _classes(data, targets)
    curves = [
        Curve.through(f"class_{number}", _class_name(data, number), places[classes == number], "rows", number)
        for number in np.unique(classes).tolist()
    ]
    if layer == depth and len(margins) == len(edges) == 1:
        curves.insert(0, Curve.through("line", _("output's line"), edges.pop()[[0, -1]], "line", INK))
    field = Field(_("answer"), strength, regions, edges)
    across, up = map(Scale, sheet.labels, spans, strict=True)
    chart = Chart(_("Hidden space"), across, up, curves, field, width=420, height=236)

    meaning = (
        _(
            "Each row is drawn where the hidden layer sends it. An output neuron can only draw a straight line here,"
            " so learning moves the rows until straight lines are enough. That is how XOR becomes separable."
        )
        if layer == depth
        else _("Each row is drawn where this hidden layer sends it. The layers above can still bend the boundary.")
    )
    notes = sample_note(len(inputs), run.examples.training)
    if not sheet.exact:
        notes.append(
            _("The shading has the directions left out at their mean, so a row may seem to be on the wrong side.")
        )
    spread = float(points.var(axis=0).sum())
    kept = Reading(
        "spread_kept", _("spread of the rows in view"), places.var(axis=0).sum() / spread if spread else 1.0, True
    )
    return Report(meaning, [chart], [kept], notes)


def _has_hidden_layers(network: Network) -> bool:
    return isinstance(network.model, Layered) and bool(network.model.hidden)


HIDDEN_SPACE = Analysis(_("Hidden space"), _hidden_space, _has_hidden_layers)
