"""Kohonen's self-organising map: the winner and its neighbours on a grid move towards each row."""

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, get_args

import numpy as np

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.terms import HALF, Term, cases, compare, exp, quantity, setting
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.compiling import inlined
from app.engine.exponential import exp_plus
from app.engine.lanes import LANES, Lanes, if_above, load, magnitude, multiply_add, spread, store
from app.engine.loop import Lesson, Loop, Rows, compile_loop
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Task
from app.engine.prototypes import explaining
from app.engine.prototypes.grid import Grid, grid_of
from app.engine.prototypes.kohonen_settings import MAX_MAP_UNITS, KohonenSettings, Neighbourhood
from app.engine.prototypes.layer import RADIUS, RATE, WINNER, Layer, compete, quantisation_error
from app.engine.prototypes.model import Prototypes
from app.engine.prototypes.schedule import EXPONENTIAL, INVERSE, LINEAR, Schedule, has_ended, radius_at, rate_at
from app.engine.prototypes.winner import as_columns, assign, move, per_unit

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Run

GAUSSIAN, BUBBLE, BOX, HALVED = range(4)
_SLACK = 1e-9  # a hexagonal grid's distances are not exact
_FAINTEST = -200.0  # an exponent below which h counts as 0, lest products become subnormal and slow


class Map(NamedTuple):
    layer: Layer
    schedule: Schedule
    places: Floats  # in columns, like the weights
    around: float
    neighbourhood: int
    radius: float
    final_radius: float
    gaps: Floats  # each unit's squared distance from the winner, on the grid
    pulls: Floats  # and its h


@inlined
def _grid_gaps(net: Map, winner: int, first: int) -> Lanes:
    width = net.places.shape[1]
    across = magnitude(load(net.places, first) - spread(net.places, winner))
    across = if_above(across, net.around / 2, net.around - across, across)
    down = load(net.places, width + first) - spread(net.places, width + winner)
    if net.neighbourhood == BOX:
        return if_above(across, magnitude(down), across * across, down * down)
    return across * across + down * down


@inlined
def _neighbourhood(net: Map, winner: int, radius: float) -> None:
    steepness = -0.5 / max(radius**2, 1e-100)
    for first in range(0, len(net.pulls), LANES):
        gaps = _grid_gaps(net, winner, first)
        if net.neighbourhood == GAUSSIAN:
            pulls = if_above(gaps * steepness, _FAINTEST, exp_plus(gaps * steepness, 0.0), 0.0)
        else:
            pulls = if_above(gaps, radius**2 + _SLACK, 0.0, 0.5 if net.neighbourhood == HALVED else 1.0)
        store(net.gaps, first, gaps)
        store(net.pulls, first, if_above(gaps, 0.0, pulls, 1.0))


@inlined
def kohonen_rule(net: Map, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """w += α h (x − w)"""
    layer = net.layer
    winner = compete(layer, rows.inputs, rows.order[first])
    rate, radius = rate_at(net.schedule, step), radius_at(net.schedule, step, net.radius, net.final_radius)
    layer.noted[WINNER], layer.noted[RATE], layer.noted[RADIUS] = winner, rate, radius
    if rate == 0:
        return Lesson.NOTHING_TO_LEARN
    if radius == 0:
        move(layer.columns, winner, layer.x, 0, rate)
        return Lesson.LEARNED
    _neighbourhood(net, winner, radius)
    size, width = layer.columns.shape
    # Backwards, so that it starts on the units that the search has just left in the cache.
    for unit in range(width - LANES, -1, -LANES):
        pull = rate * load(net.pulls, unit)
        for i in range(size):
            w = load(layer.columns, i * width + unit)
            store(layer.columns, i * width + unit, multiply_add(pull, spread(layer.x, i) - w, w))
    return Lesson.LEARNED


_LOOP = compile_loop(kohonen_rule, quantisation_error)
_MESH = {"dataset": "square", "settings": {"start": "anywhere", "learning_rate": 0.1, "decay_epochs": 150}}


class Kohonen(Prototypes[KohonenSettings]):
    name = "kohonen"
    title = _("Kohonen map")
    summary = _("A grid of units spreads over the data, so that alike rows fall on neighbouring units.")
    settings_class = KohonenSettings
    figures = ("lattice", "mesh", "curve")
    quiet_epoch = "stable"
    named_by_classes = True
    presets: ClassVar = {
        "notes": {"radius": 0.0, "decay": "none", "normalise": True},
        "hagan": {"neighbourhood": "halved", "radius": 1.0, "decay": "none", "learning_rate": 0.1},
        "fausett": {"neighbourhood": "box", "radius": 0.0, "learning_rate": 0.6, "decay": "halving", "decay_epochs": 1},
        "silva": {"neighbourhood": "halved", "radius": 1.0, "decay": "none", "learning_rate": 0.001},
    }
    example: ClassVar = _MESH
    examples: ClassVar = {
        _("Mesh"): _MESH,
        _("Colours"): {"dataset": "colours", "settings": {"grid": [16, 20], "start": "anywhere", "learning_rate": 0.1}},
        _("Tour of cities"): {
            "dataset": "cities",
            "settings": {"grid": [1, 90], "topology": "ring", "radius": 12, "learning_rate": 0.8, "decay_epochs": 200},
        },
        _("Iris"): {"dataset": "iris", "settings": {"grid": [8, 10], "topology": "hexagonal"}},
    }

    @classmethod
    def suited(cls, settings: KohonenSettings, task: Task) -> dict[str, Any]:
        rows, columns = settings.grid
        if rows * columns > MAX_MAP_UNITS:
            raise Refusal(
                _("A grid of %(rows)s × %(columns)s has more than %(limit)s units, which is the limit."),
                rows=rows,
                columns=columns,
                limit=MAX_MAP_UNITS,
            )
        if "radius" in settings.model_fields_set:
            return {}
        shrinks = settings.decay in ("linear", "exponential", "inverse")
        return {"radius": max(rows, columns) / 2 if shrinks else 1.0}

    @property
    def grid(self) -> Grid:
        return grid_of(*self.settings.grid, self.settings.topology)

    @property
    def units(self) -> int:
        return self.grid.rows * self.grid.columns

    @property
    def step_seconds(self) -> float:
        return super().step_seconds + 1e-9 * self.units

    @property
    def loop(self) -> Loop:
        return _LOOP

    def u_matrix(self, prototypes: Floats) -> Floats:
        return self.grid.u_matrix(prototypes)

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Map:
        chosen, grid = self.settings, self.grid
        return Map(
            self.layer(state),
            chosen.schedule(self.task.rows),
            as_columns(grid.places),
            grid.around,
            get_args(Neighbourhood).index(chosen.neighbourhood),
            float(chosen.radius),
            float(chosen.final_radius),
            per_unit(self.units),
            per_unit(self.units),
        )

    def unit_outputs(self, machine: Any, winners: Integers) -> Floats:
        """The winner's row and column on the grid."""
        return np.column_stack(np.divmod(winners, self.grid.columns)).astype(np.float64)

    def warm_up(self, run: Run) -> None:
        """Naming a map's units by class looks for nearest units."""
        assign(run.examples.inputs[:1], run.examples.inputs[:1])

    def explain(self, step: Step) -> Explanation:
        net, phases, rate = step.after.machine, explaining.competition_in(step), explaining.rate_line(step)
        radius = _radius_line(step)
        if not (rate.result.value and radius.result.value):
            changes = explaining.winner_changes(step, lambda w, x: w + rate.result * (x - w))
            return Explanation([*phases, explaining.changes_phase(rate, changes)])
        moved = np.flatnonzero(net.pulls[: self.units])
        moved = moved[np.argsort(net.gaps[moved], kind="stable")].tolist()

        def pull(j: int) -> Line:
            gap, r = quantity("g", np.sqrt(net.gaps[j]), j), radius.result
            if net.neighbourhood == GAUSSIAN and net.gaps[j]:
                formula = exp(-(gap**2 / (2 * r**2)))
            elif net.neighbourhood == HALVED:
                formula = cases((1, compare(gap, "=", 0)), (HALF, compare(gap, "≤", r, 1e-4)), otherwise=0)
            else:
                formula = cases((1, compare(gap, "≤", r, 1e-4)), otherwise=0)
            return Line(quantity("h", net.pulls[j], j), formula, (explaining.unit_key(j),))

        def changes_of(j: int) -> Each:
            def new(w: Term, i: int) -> Term:
                x = explaining.shown_input(net.layer, i, net.layer.x[0, i])
                return w + rate.result * quantity("h", net.pulls[j], j) * (x - w)

            return Each(
                f"W.{j}",
                step.inputs.shape,
                lambda i: [explaining.weight_line(step, "W", "w", (j, i), lambda w: new(w, i))],
            )

        note = Message(_("g is a unit's distance from the winner on the grid. Units that stay put are left out."))
        near = Phase("neighbourhood", Message(_("Neighbourhood")), [radius, *map(pull, moved)], note)
        return Explanation([*phases, near, explaining.changes_phase(rate, *map(changes_of, moved))])


def _radius_line(step: Step) -> Line:
    net = step.after.machine
    now, done = net.layer.noted[RADIUS], explaining.progress_in(step)
    if now == net.radius or has_ended(net.schedule, step.after.step):
        return Line(setting("r", now))
    first, last = setting("r", net.radius, "0"), setting("r", net.final_radius, "T")
    formulas = {
        LINEAR: first + (last - first) * done,
        EXPONENTIAL: first * (last / first) ** done,
        INVERSE: first / (1 + 2 * done),
    }
    return Line(quantity("r", now), formulas[net.schedule.decay])
