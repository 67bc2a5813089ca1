"""The training error over the plane of two weights."""

import itertools
from typing import Any

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.engine.diagnoses.facts import sample
from app.engine.layered.model import Layered
from app.engine.messages import _
from app.engine.model import part_key
from app.figures.axes import round_step
from app.figures.chart import INK, ORANGE, Chart, Curve, Field, Scale, Text
from app.lab.analyses.path import Place, path_of
from app.lab.analyses.report import Analysis, Asked, Reading, Report, sample_note, verbatim
from app.lab.network import Network
from app.lab.parts import find_weight, part_name

_WORK = 1.5e8  # weights times rows times points of the grid
_FINE, _COARSE, _FEWEST_ROWS = 29, 13, 8
_OFFER_ALL, _OFFERED_SIDE = 150, 5


def _offered(weights: Arrays, asked: Asked) -> dict[str, Text]:
    """Every weight of a small network. Of a large one, a corner of each array and any that is asked for by name."""
    side = _OFFER_ALL if sum(array.size for array in weights.values()) <= _OFFER_ALL else _OFFERED_SIDE
    parts = [
        part_key(name, *index)
        for name, array in weights.items()
        for index in itertools.product(*(range(min(length, side)) for length in array.shape))
    ]
    parts += [part_key(it[0], *it[1]) for part in asked.given.values() if (it := find_weight(weights, part))]
    return {part: verbatim(part_name(part)) for part in parts}


class Surface:
    def __init__(self, network: Network, asked: Asked) -> None:
        assert isinstance(network.model, Layered)
        self._network, self._weights = network, network.run.weights
        self._model: Layered[Any] = network.model
        offered = _offered(self._weights, asked)
        across = asked.pick("across", verbatim("↔"), offered)
        up = asked.pick("up", verbatim("↑"), {part: name for part, name in offered.items() if part != across})
        self._names = offered[across], offered[up]
        self.places: list[Place] = [it for part in (across, up) if (it := find_weight(self._weights, part))]
        self.path = path_of(network, self.places)
        size = max(self._model.size, 150)  # below this, a row costs the same
        self._side = _FINE if size * _FEWEST_ROWS * _FINE**2 <= _WORK else _COARSE
        self._rows = sample(network.run.examples, max(_FEWEST_ROWS, int(_WORK / (size * self._side**2))))

    @property
    def notes(self) -> list[Text]:
        return sample_note(len(self._rows[0]), self._network.run.examples.training)

    def _errors(self, weights: Arrays, xs: Floats, ys: Floats) -> Floats:
        """By the training loop's own error pass."""
        twin, model, (inputs, targets) = self._network.run.copy(), self._model, self._rows
        model.write(twin.state, weights)
        rows = twin.rows._replace(inputs=inputs, targets=targets, answers=np.empty_like(targets))
        machine, errors = twin.machine, np.empty((len(ys), len(xs)))
        across, up = (model.layout.positions[array][index] for array, index in self.places)
        for (row, y), (column, x) in itertools.product(enumerate(ys), enumerate(xs)):
            machine.weights[across], machine.weights[up] = x, y
            errors[row, column] = model.measure(machine, rows, 0, len(inputs))
        return errors / len(inputs)

    def chart(self, centre: Floats, least_reach: float, others: Arrays, marked: list[Curve], **size: int) -> Chart:
        """Around a centre, far enough to hold the path, with the other weights as given."""
        reach = max(1.2 * float(np.abs(self.path - centre).max()), least_reach, float(np.abs(centre).max()) / 100)
        step = round_step(reach, 4)  # so that the axes stand still for most of a run
        reach = np.ceil(reach / step) * step
        spans = [(float(middle - reach), float(middle + reach)) for middle in centre]
        errors = self._errors(others, *(np.linspace(*span, self._side) for span in spans))
        curves = [
            Curve.through("path", _("path"), self.path, "trail", INK),
            Curve.through("now", _("now"), self.path[-1:], "here", ORANGE),
            *marked,
        ]
        across, up = map(Scale, self._names, spans, strict=True)
        return Chart(_("Error surface"), across, up, curves, Field(_("error"), errors), None, **size)


def _slice(network: Network, asked: Asked) -> Report:
    surface = Surface(network, asked)
    centre = np.round((surface.path.min(axis=0) + surface.path.max(axis=0)) / 2)
    chart = surface.chart(centre, 4, network.run.weights, [], width=420, height=236)
    assert chart.field
    readings = [
        Reading("error", _("error now"), network.run.errors["training"]),
        Reading("least_error", _("least in this slice"), float(chart.field.values.min())),
        Reading("greatest_error", _("greatest in this slice"), float(chart.field.values.max())),
    ]
    meaning = _(
        "The error if only these two weights moved; stronger blue is lower. Look for plateaus, where learning crawls,"
        " and narrow valleys. The other weights are as they are now, so the ground shifts under the path."
    )
    return Report(meaning, [chart], readings, surface.notes)


ERROR_SLICE = Analysis(_("Slice of the error surface"), _slice)
