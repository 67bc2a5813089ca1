"""A spiking neuron beside the threshold unit that abstracts it."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from app.engine.biology.integrate_and_fire import REST, TICK, Cell
from app.engine.layered.machine import Activation, Neurons
from app.engine.messages import _
from app.engine.settings import Shown, Strict
from app.figures.chart import INK, ORANGE, Chart, Curve, Scale
from app.lab.analyses.report import Reading, Report
from app.lab.explorers.activations import lone_neuron

_TICKS, _MOST_CURRENT, _HEIGHT = 2000, 6, 250
Current = Annotated[float, Field(ge=0, le=_MOST_CURRENT)]


class NeuronKnobs(Strict):
    inputs: Annotated[
        Literal["steady", "pulses"],
        Shown(
            _("Inputs arrive as"),
            _("Pulses are spikes of other neurons, at random times, that bring the same current on average."),
            {"steady": _("Steady current"), "pulses": _("Random pulses")},
        ),
    ] = "steady"
    excitation: Annotated[
        Current, Shown(_("Excitation (nA)"), _("It raises the potential, like a positive weight."))
    ] = 2.5
    inhibition: Annotated[
        Current, Shown(_("Inhibition (nA)"), _("It lowers the potential, like a negative weight."))
    ] = 0.5
    threshold: Annotated[
        float, Field(ge=-65, le=-40), Shown(_("Threshold (mV)"), _("The potential at which the cell fires."))
    ] = -55.0
    time_constant: Annotated[
        float, Field(ge=5, le=50), Shown(_("Time constant τ (ms)"), _("How slowly the membrane charges and leaks."))
    ] = 15.0
    refractory: Annotated[
        float,
        Field(ge=1, le=20),
        Shown(_("Refractory period (ms)"), _("How long the cell ignores input after a spike.")),
    ] = 3.0


def _membrane(cell: Cell, knobs: NeuronKnobs) -> tuple[Chart, int]:
    """And the number of spikes."""
    if knobs.inputs == "steady":
        potentials, spikes = cell.simulate(knobs.excitation - knobs.inhibition, np.zeros(_TICKS))
    else:
        jumps = cell.pulses(knobs.excitation, _TICKS, seed=1) - cell.pulses(knobs.inhibition, _TICKS, seed=2)
        potentials, spikes = cell.simulate(0, jumps)
    times = np.arange(_TICKS + 1) * TICK
    curves = [
        Curve("potential", "", times, potentials, "line"),
        Curve("spikes", _("spikes"), spikes, np.full(len(spikes), cell.threshold), "spikes", ORANGE),
        Curve("threshold", _("threshold"), times[[0, -1]], [cell.threshold] * 2, "dashed", INK),
    ]
    across, up = (
        Scale(_("time (ms)"), (0, times[-1])),
        Scale(_("potential (mV)"), (min(REST, potentials.min()) - 5, -30)),
    )
    return Chart(_("Membrane potential"), across, up, curves, width=440, height=_HEIGHT), len(spikes)


def explore_neuron(knobs: NeuronKnobs) -> Report:
    cell = Cell(knobs.threshold, knobs.time_constant, knobs.refractory)
    current, least = round(knobs.excitation - knobs.inhibition, 12), cell.least_current
    membrane, spikes = _membrane(cell, knobs)
    span = min(0, np.floor(current)), _MOST_CURRENT
    # Closer together where the rate takes off.
    currents = np.union1d(np.linspace(*span, 61), least + np.array([-1e-6, 0, 1e-4, 1e-3, 0.01, 0.03, 0.06]))
    rates, rate = [cell.firing_rate(it) for it in currents.tolist()], cell.firing_rate(current)
    steps = lone_neuron(Neurons(output=Activation.STEP.value), np.append(currents, current) - least)[0]
    across = Scale(_("excitation − inhibition (nA)"), span)
    rising = [Curve("rate", "", currents, rates, "line"), Curve("now", _("now"), [current], [rate], "here", ORANGE)]
    jumping = [
        Curve("output", "", currents, steps[:-1], "line"),
        Curve("now", _("now"), [current], steps[-1:], "here", ORANGE),
    ]
    charts = [
        membrane,
        Chart(
            _("Firing rate"),
            across,
            Scale(_("steady rate (Hz)"), (0, 1.05 * rates[-1])),
            rising,
            width=290,
            height=_HEIGHT,
        ),
        Chart(_("Threshold unit"), across, Scale(_("output"), (0, 1.05), "whole"), jumping, width=290, height=_HEIGHT),
    ]
    readings = [
        Reading("spikes", _("spikes in 200 ms"), spikes),
        Reading("rate", _("steady rate (Hz)"), rate),
        Reading("least_current", _("threshold current θ (nA)"), least),
        Reading("unit_output", _("the unit's output"), int(steps[-1])),
    ]
    meaning = _(
        "The soma adds up its inputs while the charge leaks away. At the threshold it sends a spike down the axon,"
        " and starts again. The threshold unit keeps only whether the cell fires; a smooth activation stands for how"
        " often. Random pulses can fire a cell whose mean input is too weak."
    )
    return Report(meaning, charts, readings)
