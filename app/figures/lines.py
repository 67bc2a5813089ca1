"""Each first-layer neuron's line on the separation plot, and the weights that put it somewhere else."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.data.prepared import Prepared
from app.engine.arrays import Arrays, Floats
from app.engine.layered.machine import Activation
from app.engine.layered.model import Layered
from app.engine.messages import Refusal, _
from app.engine.model import part_key
from app.figures.plot import BOTTOM, LEFT, RIGHT, TOP, Plot

_MOST_LINES = 16
_ARROW = 22


@dataclass
class NeuronLine:
    index: int
    part: str
    start: tuple[float, float]
    end: tuple[float, float]
    normal: tuple[float, float]  # of length 1, towards the side where the neuron fires
    decides: bool = False  # the boundary between the classes runs along it

    @property
    def path(self) -> str:
        return "M%g %gL%g %g" % (*self.start, *self.end)  # noqa: UP031 (the quickest way)

    def along(self, share: float) -> tuple[float, float]:
        (x1, y1), (x2, y2) = self.start, self.end
        return round(x1 + share * (x2 - x1), 1), round(y1 + share * (y2 - y1), 1)

    @property
    def arrow(self) -> str:
        (x, y), (dx, dy) = self.along(0.5), self.normal
        barbs = [(-6 * dx + side * 4 * dy, -6 * dy - side * 4 * dx) for side in (1, -1)]
        tip = f"{x + _ARROW * dx:.1f} {y + _ARROW * dy:.1f}"
        return f"M{x} {y}L{tip}" + "".join(f"M{tip}l{bx:.1f} {by:.1f}" for bx, by in barbs)


def _levels(plot: Plot, model: Layered[Any]) -> Floats:
    """The net at which each first-layer neuron changes its mind."""
    kind = model.neurons.hidden if model.hidden else model.neurons.output
    if model.hidden or plot.data.in_levels:
        return np.full(model.sizes[1], 0.5 if kind == Activation.SIEBERT else 0.0)
    return deciding_nets(plot.data, model)


def deciding_nets(data: Prepared, model: Layered[Any]) -> Floats:
    """The net at which each output neuron answers the middle of its targets' range."""
    middle = data.target_scaler.apply(data.split.targets.middle)
    with np.errstate(all="ignore"):  # a middle out of the activation's reach has no line
        inverses: dict[int, Floats] = {
            Activation.SIGMOID: np.log(middle / (1 - middle)) / model.neurons.slope,
            Activation.TANH: np.arctanh(middle) / model.neurons.slope,
            Activation.SIEBERT: 0.5 * (middle / (1 - middle)) ** (1 / model.neurons.siebert_power),
        }
    return inverses.get(model.neurons.output, middle)


def _nets_by_pixel(plot: Plot, weights: Arrays) -> tuple[Floats, Floats]:
    """net = slope · (x, y) + at_origin, for pixels."""
    origin, rates = plot.plane.once("rates", lambda: _input_rates(plot))
    return weights["W1"][:, plot.plane.columns] * rates, weights["W1"] @ origin + weights["b1"]


def _input_rates(plot: Plot) -> tuple[Floats, Floats]:
    """The scaled inputs at pixel (0, 0), and how much the two on the axes grow with each pixel."""
    origin, diagonal = plot.data.encode(
        plot.plane.inputs_at(*([axis.value_at(0), axis.value_at(1)] for axis in (plot.x, plot.y)))
    )
    return origin, (diagonal - origin)[list(plot.plane.columns)]


def _within_frame(a: float, b: float, constant: float) -> list[tuple[float, float]]:
    """Where a x + b y + constant = 0 enters and leaves the frame."""
    crossings = [(float(x), -(a * x + constant) / b) for x in (LEFT, RIGHT) if b]
    crossings += [(-(b * y + constant) / a, float(y)) for y in (TOP, BOTTOM) if a]
    inside = [(x, y) for x, y in crossings if LEFT - 0.01 <= x <= RIGHT + 0.01 and TOP - 0.01 <= y <= BOTTOM + 0.01]
    # Always with the firing side on the same hand, so that a dragged line keeps its sense.
    inside.sort(key=lambda point: a * point[1] - b * point[0])
    return [(round(x, 1), round(y, 1)) for x, y in (inside[0], inside[-1])] if inside else []


def neuron_lines(plot: Plot, decide: bool = False) -> list[NeuronLine]:
    """None where derived inputs bend them, or where the only neuron fits a quantity."""
    run, model = plot.scene.run, plot.scene.run.model
    if not isinstance(model, Layered) or plot.split.choice.derived or not (model.hidden or model.task.classes):
        return []
    slopes, constants = _nets_by_pixel(plot, _live_weights(plot))
    lines = []
    constants = constants - _levels(plot, model)
    for index, (a, b, constant) in enumerate(np.column_stack([slopes, constants])[:_MOST_LINES].tolist()):
        ends, part = _within_frame(a, b, constant), part_key("n1", index)
        if ends and ends[0] != ends[1] and run.lesions.get(part) != "cut":
            length = math.hypot(a, b)
            lines.append(NeuronLine(index, part, ends[0], ends[1], (a / length, b / length), decide))
    return lines


def _live_weights(plot: Plot) -> Arrays:
    """With nothing coming from inputs that are cut."""
    weights = plot.scene.run.weights
    for part, kind in plot.scene.run.lesions.items():
        if part.startswith("n0.") and kind == "cut":
            weights["W1"][:, int(part[3:])] = 0
    return weights


def weights_for_line(plot: Plot, index: int, start: tuple[float, float], end: tuple[float, float]) -> Arrays:
    """W1 and b1 with one neuron's line through two pixels, and its weights as long as they were."""
    model, weights = plot.scene.run.model, plot.scene.run.weights
    if start == end or not (isinstance(model, Layered) and any(line.index == index for line in neuron_lines(plot))):
        raise Refusal(_("That neuron has no line to move on this plot."))
    (origin, rates), columns = _input_rates(plot), list(plot.plane.columns)
    row = weights["W1"][index]
    direction = np.array([end[1] - start[1], start[0] - end[0]]) / rates
    row[columns] = direction * np.hypot(*row[columns]) / np.hypot(*direction)
    weights["b1"][index] = _levels(plot, model)[index] - row @ origin - (row[columns] * rates) @ start
    return {name: weights[name] for name in ("W1", "b1")}
