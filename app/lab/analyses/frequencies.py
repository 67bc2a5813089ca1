"""How often a Boltzmann machine visits each pattern, against how often it should."""

import numpy as np

from app.engine.arrays import Floats
from app.engine.memories.boltzmann import Boltzmann
from app.engine.memories.kernels.sampling import MOST_ENUMERATED
from app.engine.memories.recall import Held
from app.engine.memories.states import exact_frequencies, numbers_of, sampled_states, wanted_frequencies
from app.engine.messages import Message, _
from app.figures.chart import GREEN, ORANGE, Chart, Curve, Scale, Text
from app.lab.analyses.report import Analysis, Asked, Reading, Report, verbatim
from app.lab.network import Network

_MOST_BARS = 8
_TEMPERATURES = ("0.5", "1", "2", "5")
_UPDATES = 400_000  # of single units, in a sampling


def _with_rest(shares: Floats) -> Floats:
    return np.append(shares, max(1 - shares.sum(), 0))


def _sampled(model: Boltzmann, held: Held, temperature: float, updates: int) -> Floats:
    sweeps = 50
    runs = max(updates // (model.units * (sweeps + len(model.annealing))), 2)
    seen = sampled_states(model, held, temperature, runs, sweeps)
    return np.array([(seen == pattern).all(axis=1).mean() for pattern in held.patterns[:_MOST_BARS]])


def frequency_chart(network: Network, temperature: float = 1.0, sample: bool = False, width: int = 320) -> Chart:
    """Learned frequencies are exact where the states can be counted, and sampled otherwise."""
    model = network.model
    assert isinstance(model, Boltzmann)
    held, small = model.held(network.run), model.units <= MOST_ENUMERATED
    patterns = held.patterns[:_MOST_BARS]
    places = np.arange(len(patterns) + 1)
    if small:
        learned = exact_frequencies(model, held, temperature)[numbers_of(patterns)]
    else:
        learned = _sampled(model, held, temperature, _UPDATES // (1 if sample else 20))
    wanted = wanted_frequencies(model, model.rows_of(network.run), patterns)
    curves = [
        Curve("learned", _("learned"), _with_rest(learned), places, "bars"),
        Curve("wanted", _("wanted"), _with_rest(wanted), places, "rows", ORANGE),
    ]
    if sample and small:
        counted = _with_rest(_sampled(model, held, temperature, _UPDATES))
        curves.append(Curve("sampled", _("sampled"), counted, places + 0.38, "rows", GREEN))
    names: list[Text] = [Message(_("Pattern %(number)s"), {"number": it + 1}) for it in range(len(patterns))]
    across = Scale(_("share of the time"), (0, 1.3 * max(float(it.xs.max()) for it in curves)), "share")
    up = Scale(_("state"), names=(*names, _("all others")))
    return Chart(_("Frequencies"), across, up, curves, width=width)


def _frequencies(network: Network, asked: Asked) -> Report:
    temperature = asked.pick("temperature", _("Temperature"), {it: verbatim(float(it)) for it in _TEMPERATURES}, "1")
    epochs, errors = network.run.curve_until_now()
    learning = Chart(
        _("Error"),
        Scale(_("epoch"), (0, max(int(epochs[-1]), 10)), "whole"),
        Scale(_("error"), (0, 1.05 * float(errors["training"].max()) or 1)),
        [Curve("error", _("error"), epochs, errors["training"], "line")],
    )
    meaning = _(
        "Running free at T = 1, a trained machine visits each pattern as often as it was clamped, noise included."
        " Heat spreads it over all states; cold keeps it in the deepest."
    )
    charts = [frequency_chart(network, float(temperature), sample=True), learning]
    return Report(meaning, charts, [Reading("error", _("error"), network.run.errors["training"])])


FREQUENCIES = Analysis(_("Frequencies"), _frequencies)
