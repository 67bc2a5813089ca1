"""A memory's figures of merit: a sheet of trials, and recall against noise, load and damage."""

from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.figures.chart import BLUE, GREEN, ORANGE, Band, Chart, Curve, Scale
from app.figures.patterns import Picture, Strip, outcome_name
from app.lab.analyses.report import Analysis, Asked, Reading, Report, verbatim
from app.lab.network import Network
from app.lab.patterns import as_picture
from app.lab.recalling import Tester, Trials

NOISES = tuple(range(0, 55, 5))  # per cent
_MOST_STRIPS = 60
_POINTS = 11
_RECALLED = Scale(_("recalled"), (0, 1), "share")


def _number(asked: Asked, name: str, label: str, options: tuple[int, ...], default: int, unit: str = "") -> int:
    return int(asked.pick(name, label, {str(it): verbatim(f"{it}{unit}") for it in options}, str(default)))


def _noise(asked: Asked, default: int) -> float:
    return _number(asked, "noise", _("Noise"), NOISES, default, "%") / 100


def _tester(network: Network) -> Tester:
    tester = Tester(network)
    tester.check_not_empty()
    return tester


def _curve(key: str, name: str, xs: Floats, ys: Any, colour: int = BLUE) -> Curve:
    return Curve(key, name, xs, np.array(list(ys)), colour=colour)


def _strip(tester: Tester, trials: Trials, row: int) -> Strip:
    def picture(key: str, name: str, values: Floats, side: slice) -> Picture:
        return Picture(key, name, as_picture(tester.network, values), tester.levels(side))

    pictures = [
        picture("sent", _("sent"), trials.sent[row, tester.asked], tester.asked),
        picture("noisy", _("noisy"), trials.probes[row], tester.asked),
        picture("recovered", _("recovered"), trials.recovered[row], tester.answered),
    ]
    return Strip(outcome_name(trials.outcomes[row]), pictures, bool(trials.right[row] == 1))


def _sheet(network: Network, asked: Asked) -> Report:
    noise, each = _noise(asked, 20), _number(asked, "each", _("Trials of each"), (1, 2, 3, 5, 10), 3)
    draw, tester = _number(asked, "draw", _("Draw"), tuple(range(1, 11)), 1), _tester(network)
    sent = np.repeat(tester.held.patterns, each, axis=0)
    trials = tester.trials(sent[:_MOST_STRIPS], noise, draw)
    readings = [
        Reading("recalled", _("recalled exactly"), trials.exact, is_share=True),
        Reading("trials", _("trials"), len(trials.sent)),
        Reading("updates", _("mean updates to recall"), float(np.mean(trials.updates))),
    ]
    left_out = Message(_("These are the first %(count)s trials."), {"count": _MOST_STRIPS})
    return Report(
        _("Each trial shows the pattern sent, the same with noise, and what the memory recovered."),
        [],
        readings,
        [left_out] if len(sent) > _MOST_STRIPS else [],
        strips=[_strip(tester, trials, row) for row in range(len(trials.sent))],
    )


def _against_noise(network: Network, asked: Asked) -> Report:
    wanted, tester = _number(asked, "trials", _("Trials at each level"), (20, 100, 500), 100), _tester(network)
    levels, count = np.array(NOISES) / 100, tester.affordable(wanted, len(NOISES))
    made = tester.against_noise(levels, count)
    curves = [
        _curve("exact", _("whole patterns"), levels, (it.exact for it in made)),
        _curve("units", _("single units"), levels, (it.right.mean() for it in made), GREEN),
    ]
    chart = Chart(_("Noise immunity"), Scale(_("units flipped"), (0, 0.5), "share"), _RECALLED, curves, width=400)
    readings = [
        Reading("trials", _("trials"), count * len(levels)),
        Reading("recalled", _("recalled with no noise"), made[0].exact, is_share=True),
        Reading("weights", _("weights"), tester.held.weights.size),
    ]
    meaning = _("The stored patterns, with more and more units flipped. With half flipped, nothing of them is left.")
    return Report(meaning, [chart], readings)


def _against_load(network: Network, asked: Asked) -> Report:
    noise, tester = _noise(asked, 0), Tester(network)
    model, units = tester.model, network.model.task.inputs
    most = max(min(2.2 * model.capacity, 1.2 * units), 4)
    loads = np.unique(np.linspace(most / _POINTS, most, _POINTS).round().clip(1)).astype(int)
    made = [tester.against_load(load, noise, tester.affordable(100, 3 * len(loads))) for load in loads.tolist()]
    curves = [
        _curve("nearly", _("within 3 in 100"), loads / units, (it.nearly for it in made)),
        _curve("exact", _("exactly"), loads / units, (it.exact for it in made), ORANGE),
    ]
    across = Scale(_("patterns stored, for each input"), (0, loads[-1] / units))
    chart = Chart(
        _("Capacity"), across, _RECALLED, curves, band=Band(_("limit in theory"), 0, model.capacity / units), width=400
    )
    readings = [
        Reading("capacity", _("most patterns, in theory"), round(model.capacity)),
        Reading("stored", _("stored now"), len(tester.held.patterns)),
    ]
    meaning = _(
        "Fresh memories like this one, filled with random patterns. Past its capacity, crosstalk drowns them all."
    )
    return Report(meaning, [chart], readings)


def _against_damage(network: Network, asked: Asked) -> Report:
    noise, tester, shares = _noise(asked, 10), _tester(network), np.linspace(0, 1, _POINTS)
    count = tester.affordable(60, 2 * _POINTS)
    links, units = (tester.against_damage(shares, noise, count, whole) for whole in (False, True))
    curves = [
        _curve("links", _("links"), shares, (it.exact for it in links)),
        _curve("neurons", _("neurons"), shares, (it.exact for it in units), ORANGE),
    ]
    chart = Chart(_("Plasticity"), Scale(_("share removed"), (0, 1), "share"), _RECALLED, curves, width=400)
    meaning = _("A pattern is spread over all the weights, so recall outlives the loss of many of them.")
    return Report(meaning, [chart], [Reading("trials", _("trials"), sum(len(it.sent) for it in links + units))])


TRIALS = Analysis(_("Sheet of trials"), _sheet)
NOISE = Analysis(_("Recall against noise"), _against_noise)
LOAD = Analysis(_("Recall against load"), _against_load)
DAMAGE = Analysis(_("Recall against damage"), _against_damage)
