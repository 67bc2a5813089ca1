"""Runs one by one: how each ended, its weights, and its curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.engine.messages import Message, _
from app.engine.stopping import StopReason
from app.figures.chart import Curve, Look, Text
from app.figures.error_curve import PART_NAMES
from app.figures.many_runs import RunCurves, epochs_to_draw
from app.figures.scene import Figure
from app.lab.analyses.report import verbatim
from app.lab.experiments.results import succeeds
from app.lab.experiments.trial import Trial
from app.lab.network import Network
from app.lab.parts import shown_sign
from app.web.pages.experiments.showing import Showing, Table, figure_name, in_units, joined
from app.web.pages.tables import WeightsTab

COLOURS = (1, 0, 2, 3, 4, 5, 6, 7)
FEW_WEIGHTS = 6  # so many fit in a run's row, twice
_ENDINGS: dict[StopReason | str, str] = {
    "target_error": _("target error"),
    "no_mistakes": _("no mistakes"),
    "stable": _("no change"),
    "min_error_change": _("least change of error"),
    "max_epochs": _("last epoch"),
    "validation": _("validation"),
    "diverged": _("diverged"),
    "failed": _("could not start"),
}


def _ending(trial: Trial) -> Message:
    stalled = (trial.stopped_by, trial.status) == ("min_error_change", "stopped")
    return Message(_("stalled") if stalled else _ENDINGS[trial.stopped_by or trial.status])


def runs(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    figures, success = showing.results.figures, showing.results.success
    judged = any(succeeds(trial, success) for trial in showing.results.trials)
    rows = [
        showing.run_cells(trial.number)
        + [in_units(figure, trial.numbers.get(figure)) for figure in figures]
        + [_ending(trial), *[succeeds(trial, success)] * judged]
        for trial in trials
    ]
    head = [*showing.run_head, *map(figure_name, figures), _("Stopped by"), *[_("Success")] * judged]
    return [Table(_("Runs"), head, rows, "runs", cut=len(trials) < len(showing.picked))]


def _named(showing: Showing, network: Network, weights: Arrays, most: int) -> dict[str, float]:
    """As the lab shows them: counted from 1, and as thresholds where the book has those."""
    lone = list(weights) == ["W1", "b1"] and len(weights["b1"]) == 1
    named: dict[str, float] = {}
    for array, values in reversed(weights.items()) if lone else weights.items():
        sign = shown_sign(network, array)
        title = "θ" + array[1:] if sign < 0 else showing.language.say(WeightsTab.titles.get(array, "")) or array
        for index, value in zip(np.ndindex(values.shape), values.flat[: most - len(named)].tolist(), strict=False):
            short = f"w{index[-1] + 1}" if array == "W1" else title[0]
            named[short if lone else f"{title}[{', '.join(str(at + 1) for at in index)}]"] = sign * value
    return named


def weights(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    outcomes = showing.results.outcomes(trials)
    total = max((sum(array.size for array in it.network.run.weights.values()) for it in outcomes), default=0)
    most, note = showing.clipped(total, 1 + 2 * len(outcomes))
    pairs = [
        [_named(showing, it.network, one, most) for one in (it.first_weights, it.network.run.weights)]
        for it in outcomes
    ]
    names = list(dict.fromkeys(name for pair in pairs for one in reversed(pair) for name in one))[:most]
    whens, head = (_("first"), _("final")), list[Text]()
    rows: list[list[Any]]
    if len(names) <= FEW_WEIGHTS:
        head = [*showing.run_head, *(joined(verbatim(name), when) for when in whens for name in names), _("Epochs")]
        rows = [
            [*showing.run_cells(it.trial.number), *(one.get(name) for one in pair for name in names), it.trial.epoch]
            for it, pair in zip(outcomes, pairs, strict=True)
        ]
    else:
        head = [_("Weight"), *(joined(showing.run_name(it.trial.number), when) for it in outcomes for when in whens)]
        rows = [[name, *(one.get(name) for pair in pairs for one in pair)] for name in names]
    if outcomes and not note and not outcomes[0].network.data.input_scaler.is_identity:
        note = _("The weights act on scaled inputs. Open a run to see the scaling.")
    return [Table(_("First and final weights"), head, rows, "weights", fixed=True, note=note, cut=most < total, span=2)]


def drawn_curve(name: Text, curve: Floats, column: int, look: Look, colour: int) -> Curve:
    epochs = epochs_to_draw(curve[:, 0])
    return Curve("run", name, epochs, np.interp(epochs, curve[:, 0], curve[:, column]), look, colour)


def _curve_table(showing: Showing, curves: dict[int, Floats]) -> Table:
    marks = np.outer(10 ** np.arange(10), [1, 2, 5]).ravel()
    longest = max(curves.values(), key=lambda curve: curve[-1, 0])[:, 0]
    epochs = np.union1d(
        longest[longest.searchsorted(marks[marks < longest[-1]])], [0, *(it[-1, 0] for it in curves.values())]
    )
    errors = [dict(curve[:, :2].tolist()) for curve in curves.values()]
    rows = [[int(epoch), *(one.get(epoch) for one in errors)] for epoch in epochs]
    return Table(_("Error by epoch"), [_("Epoch"), *map(showing.run_name, curves)], rows, "curves")


def curves(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    """Each part's curves overlaid. Two runs also get a figure each."""
    found = showing.results.curves([trial.number for trial in trials])
    if not found:
        return []
    parts = {it: list(showing.results.start_of(showing.results.plan.cell_of(it)).run.examples.parts) for it in found}
    figures: list[Table | Figure] = []
    for part, name in PART_NAMES.items():
        lines = [
            drawn_curve(
                showing.run_name(number),
                curve,
                1 + parts[number].index(part),
                "line" if at < len(COLOURS) else "dashed",
                COLOURS[at % len(COLOURS)],
            )
            for at, (number, curve) in enumerate(found.items())
            if part in parts[number]
        ]
        figures += [RunCurves.of(joined(_("Error"), name), lines)] if lines else []
    pair = {
        number: [drawn_curve(PART_NAMES[it], curve, 1 + at, "line", COLOURS[at]) for at, it in enumerate(parts[number])]
        for number, curve in (found.items() if len(found) == 2 else ())
    }
    both = [line for lines in pair.values() for line in lines]  # so that the two have the same axes
    apart = [
        replace(RunCurves.of(joined(_("Error"), showing.run_name(number)), both), curves=own)
        for number, own in pair.items()
    ]
    return [*apart, *figures, _curve_table(showing, found)]
