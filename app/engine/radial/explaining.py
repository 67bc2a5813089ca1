"""The RBF network's steps: a pass of k-means, the delta rule, and least squares."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.one_layer import Index, OneLayer
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Quantity, Term, call, quantity, setting, summed, whole_sum
from app.engine.arrays import Arrays, Floats
from app.engine.messages import Message, _
from app.engine.model import part_key
from app.engine.prototypes.winner import assign
from app.engine.radial.k_means import chosen_rows, uses_own_cluster
from app.engine.radial.kernels import LEAST_VARIANCE, Machine
from app.engine.run import Run

_NEW = _("new")


def distance_line(letter: str, points: Floats, j: int, inputs: Floats, square: float) -> Line:
    """From the inputs to one of the points."""

    def gap(i: Index, x: float, c: float) -> Term:
        return (quantity("x", x, i) - quantity(letter, c, j, i)) ** 2

    return Line(quantity("d²", square, j), summed("i", gap, inputs, points[j]), (part_key("n1", j),), "net")


def window(square: Term, variance: Term) -> Term:
    """Written as exp(…), since a fraction in an exponent is too small to read."""
    return call("exp", math.exp, -(square / (2 * variance)))


def _output_layer(settings: Any, net: Machine, weights: Arrays) -> OneLayer:
    return OneLayer(weights, net.bumps, "g", settings.bias_notation == "threshold", 2)


def forward_phases(settings: Any, net: Machine, weights: Arrays, inputs: Floats) -> list[Phase]:
    def lines(j: int) -> list[Line]:
        distance = distance_line("c", weights["centres"], j, inputs, net.distances[j])
        given = quantity("σ²", weights["variances"][j], j)
        variance = given if given.value >= LEAST_VARIANCE else call("max", max, given, LEAST_VARIANCE)
        bump = window(distance.result, variance)
        return [distance, Line(quantity("g", net.bumps[j], j), bump, distance.parts, "output")]

    units = Phase("bumps", Message(_("Gaussian units")), [Each("n1", net.bumps.shape, lines)])
    return [units, _output_layer(settings, net, weights).outputs_phase(net.outputs)]


def answered(run: Run, inputs: Floats) -> Machine:
    """A machine that holds the run's answer to one row."""
    net: Machine = run.new_machine()
    run.model.respond(net, inputs[None, :])
    return net


def _moves_phase(step: Step) -> Phase:
    net, settings = step.after.machine, step.before.model.settings
    own = uses_own_cluster(settings, net)

    def members(j: int) -> Quantity:
        return setting("n", net.members[j], str(j + 1))

    def centre(j: int, i: int) -> list[Line]:
        new, parts = quantity("c", net.centres[j, i], j, i, when=_NEW), (part_key("centres", j, i), part_key("n1", j))
        if not net.members[j]:
            return [Line(new, None, parts, "weight", Message(_("No row is nearest to it, so it stays.")))]
        return [Line(new, whole_sum("p", quantity("x", 0, i, when="p"), net.sums[j, i]) / members(j), parts, "weight")]

    def variance(j: int) -> list[Line]:
        scatter = whole_sum("p", quantity("d²", 0, j, when="p"), net.scatters[j])
        formula = scatter / members(j) if own[j] else quantity("D²", net.gaps[j], j)
        scaled = formula if settings.spread == 1 else setting("s", settings.spread) ** 2 * formula
        note = None if own[j] else Message(_("D is the distance to the nearest other centre."))
        parts = part_key("variances", j), part_key("n1", j)
        return [Line(quantity("σ²", net.variances[j], j, when=_NEW), scaled, parts, "weight", note)]

    content = [Each("centres", net.centres.shape, centre), Each("variances", net.variances.shape, variance)]
    note = Message(_("The sums run over the n rows p that were nearest to each centre."))
    return Phase("changes", Message(_("New centres and widths")), content, note)


def _closes_epoch(step: Step) -> bool:
    return bool(step.after.clock["cursor"] == step.before.examples.training)


def explain_k_means(step: Step) -> Explanation:
    run, centres = step.before, step.old["centres"]
    distances = answered(run, step.inputs).distances
    if chosen_rows(run.model.settings, run.examples.targets[: run.examples.training])[step.row]:
        winner = int(assign(centres, step.inputs[None, :])[0][0])
        verdict = Message(_("The row joins the cluster of centre %(number)s."), {"number": winner + 1})
    else:
        verdict = Message(_("This row is of another class, so k-means passes it over."))

    def distance(j: int) -> list[Line]:
        return [distance_line("c", centres, j, step.inputs, distances[j])]

    lines = Each("n1", distances.shape, distance)
    phases = [Phase("distances", Message(_("Distances")), [lines], verdict)]
    if not _closes_epoch(step):
        return Explanation(phases, Message(_("Stage 1, k-means. The centres move at the epoch's last row.")))
    settled = step.after.machine.passes[1]
    note = (
        _("k-means has ended. The output layer learns next.") if settled else _("Stage 1, k-means: the centres move.")
    )
    return Explanation([*phases, _moves_phase(step)], Message(note))


def explain_delta_rule(step: Step) -> Explanation:
    net, settings = step.after.machine, step.before.model.settings
    layer = _output_layer(settings, net, step.old)

    def error(k: int) -> Line:
        formula = layer.of_unit("t", step.targets[k], k) - layer.of_unit("y", net.outputs[k], k)
        return Line(layer.of_unit("e", formula.value, k), formula, (layer.unit_key(k),), "error")

    def rule(k: int, j: int | None) -> Term:
        return layer.times_source(net.error_factor * setting("η", net.rate) * error(k).result, j)

    errors = Phase("error", Message(_("Error")), [layer.each_unit(lambda k: [error(k)])])
    changes = layer.changes_phase({"W": net.changes, "b": net.bias_changes}, step.new, rule)
    return Explanation([*forward_phases(settings, net, step.old, step.inputs), errors, changes])


def explain_least_squares(step: Step) -> Explanation:
    settings, net = step.before.model.settings, answered(step.before, step.inputs)
    phases, layer = forward_phases(settings, net, step.old, step.inputs), _output_layer(settings, net, step.old)
    if not _closes_epoch(step):
        return Explanation(phases, Message(_("Stage 2, least squares. The weights are solved for at the last row.")))

    def solved(k: int, j: int | None = None) -> list[Line]:
        return [Line(replace(layer.weight(k, j, step.new), when=_NEW), None, layer.parts(k, j), "weight")]

    note = Message(_("They solve GᵀG w = Gᵀt, where each row of G holds one training row's g and a 1 for the bias."))
    content = [Each(name, np.shape(step.new[name]), solved) for name in ("W", "b")]
    return Explanation([*phases, Phase("changes", Message(_("Least squares")), content, note)])
