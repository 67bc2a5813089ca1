"""Every state of a small Hopfield net, by the basin that it lies in."""

from typing import Any

import numpy as np

from app.engine.arrays import Floats
from app.engine.memories.recall import Rest
from app.engine.memories.states import all_states, numbers_of
from app.engine.messages import Message, _
from app.figures.chart import Chart, Curve, Scale
from app.figures.patterns import Picture, Strip, outcome_name
from app.lab.analyses.report import Analysis, Asked, Reading, Report
from app.lab.network import Network
from app.lab.patterns import as_picture
from app.lab.recalling import Tester

MOST_UNITS = 10
_COLOURED = 7  # basins; the smaller ones share the last colour
_CYCLES = -1


def _valley(states: Any, energies: Floats) -> Any:
    """The lowest in the middle, the others outwards on both sides."""
    rising = states[np.argsort(energies[states], kind="stable")]
    return np.concatenate([rising[1::2][::-1], rising[::2]])


def _strip(tester: Tester, rest: Rest, size: int, colour: int) -> Strip:
    model, held = tester.model, tester.held
    text = _("%(name)s: basin of %(size)s, E = %(energy)s") if rest.period == 1 else _("%(name)s: basin of %(size)s")
    name, energy = outcome_name(model.outcome(held, rest)), round(model.energy(held, rest.state), 4)
    picture = Picture("rest", _("recovered"), as_picture(tester.network, model.pattern_in(held, rest.state)))
    return Strip(Message(text, {"name": name, "size": size, "energy": energy}), [picture], colour=colour)


def _state_space(network: Network, asked: Asked) -> Report:
    tester = Tester(network)
    model, held, units = tester.model, tester.held, tester.model.width
    states = all_states(units)
    rests = model.rests(held, states, tester.options)
    ends = numbers_of(np.array([rest.state for rest in rests]))
    ends[[rest.period != 1 for rest in rests]] = _CYCLES
    energies = np.array([model.energy(held, state) for state in model.states_of(states)])
    basins = sorted((np.flatnonzero(ends == end) for end in np.unique(ends)), key=len, reverse=True)
    strips = [_strip(tester, rests[it[0]], len(it), colour) for colour, it in enumerate(basins[:_COLOURED])]
    valleys = [_valley(basin, energies) for basin in basins]
    groups = valleys[:_COLOURED] + ([np.concatenate(valleys[_COLOURED:])] if valleys[_COLOURED:] else [])
    starts, low_bits = np.cumsum([0, *map(len, groups)]), units // 2
    landscape, chart_map = [], []
    for colour, group in enumerate(groups):
        key, places = f"basin_{colour}" if colour < _COLOURED else "others", starts[colour] + np.arange(len(group))
        landscape.append(Curve(key, "", places, energies[group], "rows", colour))
        chart_map.append(Curve(key, "", group >> low_bits, group % 2**low_bits, "rows", colour))
    across = Scale(_("first units, read in binary"), (-0.5, 2 ** (units - low_bits) - 0.5), "whole")
    charts = [
        Chart(_("Valleys"), Scale(_("states, basin by basin"), kind="whole"), Scale(_("energy")), landscape),
        Chart(_("Basins"), across, Scale(_("last units"), (-0.5, 2**low_bits - 0.5), "whole"), chart_map),
    ]
    readings = [
        Reading("states", _("states"), len(states)),
        Reading("attractors", _("states of rest"), len(set(ends.tolist()) - {_CYCLES})),
        Reading("cycling", _("states that end in a cycle"), int((ends == _CYCLES).sum())),
    ]
    return Report(_("Each dot is a state, coloured by where recall takes it."), charts, readings, strips=strips)


STATE_SPACE = Analysis(_("State space"), _state_space, lambda network: network.model.task.inputs <= MOST_UNITS)
