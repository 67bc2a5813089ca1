"""The Adaline's bowl of error, its bottom, and the rates that are sure to lead there."""

import numpy as np
import scipy

from app.engine.arrays import Arrays, Floats
from app.engine.diagnoses.facts import once_per_set
from app.engine.diagnoses.linear import stable_rate
from app.engine.layered.adaline import Adaline
from app.engine.messages import Refusal, _
from app.engine.model import part_key
from app.engine.run import Examples, Run
from app.figures.chart import GREEN, ORANGE, Band, Chart, Curve, Scale
from app.lab.analyses.report import Analysis, Asked, Reading, Report, verbatim
from app.lab.analyses.surface import Surface
from app.lab.network import Network
from app.lab.parts import part_name

MOST_INPUTS = 400
_OTHERS = {"optimum": _("at the optimum"), "now": _("as now")}


@once_per_set
def _triangle(examples: Examples) -> Floats:
    """R in [inputs, 1, targets] = Q R: a few rows that pose the same least-squares problem as all of them."""
    count = examples.training
    rows = np.column_stack([examples.inputs[:count], np.ones(count), examples.targets[:count]])
    return np.asarray(np.linalg.qr(rows, mode="r"))


def wiener_optimum(run: Run, model: Adaline) -> Arrays:
    """The weights of least squared error; of several such, the nearest. Cut and frozen ones stay as they are."""
    if model.task.inputs > MOST_INPUTS:
        raise Refusal(_("The optimum is worked out for at most %(most)s inputs."), most=MOST_INPUTS)
    machine, layout = run.new_machine(), model.layout
    positions = np.column_stack([layout.positions["W1"], layout.positions["b1"]])
    weights, free = machine.weights[positions], machine.plastic[positions] > 0
    inputs, targets = np.hsplit(_triangle(run.examples), [positions.shape[1]])
    inputs = inputs * np.append(machine.alive[layout.neurons[0]], 1)
    # Not a correction of the present weights: after a divergence they would drown it.
    wanted = targets - inputs @ np.where(free, 0, weights).T
    for movable in np.unique(free[free.any(axis=1)], axis=0):
        neurons = (free == movable).all(axis=1)
        cells, level = np.ix_(neurons, movable), scipy.linalg.null_space(inputs[:, movable], 1e-12)
        shortest = np.linalg.lstsq(inputs[:, movable], wanted[:, neurons], 1e-12)[0].T
        weights[cells] = shortest + weights[cells] @ level @ level.T
    return {"W1": weights[:, :-1], "b1": weights[:, -1]}


def _error_at(run: Run, weights: Arrays) -> float:
    twin, count = run.copy(), run.examples.training
    twin.model.write(twin.state, weights)
    return twin.model.measure(twin.machine, twin.rows, 0, count) / count


def _stable_range(rate: float, limit: float) -> Chart:
    """A correction multiplies the longest row's error by 1 − η c ‖x‖², which is 1 − 2 η / limit."""
    rates = np.union1d(np.geomspace(min(rate, limit / 100) / 10, max(rate, 2 * limit), 120), [limit / 2, limit])
    now = abs(1 - 2 * rate / limit)
    curves = [
        Curve("left", "", rates, np.abs(1 - 2 * rates / limit), "line"),
        Curve("now", _("now"), [rate], [now], "here", ORANGE),
    ]
    across = Scale(_("learning rate η"), (min(rate, limit / 100), max(rate, 2 * limit)), "log")
    up = Scale(_("error left by a step"), (0, max(2, 1.1 * now)), "share" if now < 9 else "plain")
    return Chart(_("Stable range"), across, up, curves, band=Band(_("stable"), 0, limit))


def _bowl(network: Network, asked: Asked) -> Report:
    run, model = network.run, network.model
    assert isinstance(model, Adaline)
    best, surface = wiener_optimum(run, model), Surface(network, asked)
    others = asked.pick("others", _("other weights"), _OTHERS) if model.size > 2 else "optimum"
    bottom = np.array([best[array][index] for array, index in surface.places])
    marked = [Curve("optimum", _("optimum"), bottom[:1], bottom[1:], "best", GREEN)]
    rate, limit = model.settings.learning_rate, stable_rate(run, model.update_factor)
    charts = [
        surface.chart(bottom, 0.1, best if others == "optimum" else run.weights, marked),
        _stable_range(rate, limit),
    ]
    divisor = "max‖x‖²" if model.update_factor == 1 else f"({model.update_factor:.0f} max‖x‖²)"
    readings = [
        Reading("least_error", _("least error"), _error_at(run, best)),
        Reading("stable_below", verbatim(f"η < 2 / {divisor} ="), limit),
    ]
    if model.size <= 12:
        parts = {part_key(name, *at): it for name in best for at, it in np.ndenumerate(best[name])}
        readings += [Reading(part, verbatim(part_name(part) + "*"), round(float(it), 12)) for part, it in parts.items()]
    meaning = _(
        "The error is a bowl whose bottom is the Wiener optimum (*), found by least squares. In the stable range a"
        " step shrinks the error of any row, even the longest, drawn here; past it, the path may diverge."
    )
    batches = [_("Batches may stay stable at larger rates.")] if model.batch_size > 1 else []
    return Report(meaning, charts, readings, [*surface.notes, *batches])


BOWL = Analysis(_("Error surface and stable range"), _bowl)
