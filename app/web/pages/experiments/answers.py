"""Rows against runs: each run's answers, its forecasts, and the groups that its units make."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from app.data.census import Census
from app.data.dataset import numbered
from app.data.relative_error import summarised
from app.data.targets import OneOfMany
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.figures.chart import INK, Chart, Curve, Scale, Text
from app.figures.confusion import MOST_CLASSES
from app.figures.error_curve import PART_NAMES
from app.figures.many_runs import HEIGHT, WIDTH
from app.figures.scene import Figure
from app.lab.analyses.report import verbatim
from app.lab.experiments.trial import Trial
from app.lab.forecasting import Forecast, Horizon, forecast
from app.lab.testing import Answers
from app.web.pages.experiments.runs import COLOURS
from app.web.pages.experiments.showing import Exact, Showing, Table, figure_name, joined
from app.web.pages.tables import MOST_COLUMNS
from app.web.pages.testing.tabs import ForecastTab
from app.web.ranges import in_ranges

_MOST_OUTPUTS = 12
_HITS, _MEAN, _VARIANCE = figure_name("hit_rate"), figure_name("relative_error"), figure_name("relative_error_variance")


@dataclass(frozen=True)
class _Column:
    name: Text
    cells: Sequence[Any]
    totals: Mapping[str, float | None] = field(default_factory=dict)


_TOTALS = {"hits": _HITS, "mean": _MEAN, "variance": _VARIANCE}


def _table(showing: Showing, title: Text, key: str, columns: list[_Column], note: Text = "", span: int = 1) -> Table:
    count, clipping = showing.clipped(len(columns[0].cells), len(columns))
    rows = [[it.cells[row] if row < len(it.cells) else None for it in columns] for row in range(count)]
    totals = [name for name in _TOTALS if any(it.totals.get(name) is not None for it in columns)]
    rows += [[_TOTALS[name], *(it.totals.get(name) for it in columns[1:])] for name in totals]
    head = [it.name for it in columns]
    return Table(title, head, rows, key, True, len(totals), clipping or note, cut=bool(clipping), span=span)


def _label(label: Any) -> Any:
    if isinstance(label, OneOfMany):
        return f"#{label.number}"
    if isinstance(label, list | tuple):
        return " ".join(f"{it:g}" for it in label)
    return "?" if label is None else Exact(label) if isinstance(label, float) else label


def _numbers(values: Floats) -> list[Any]:
    whole = not np.any(values % 1) and np.abs(values).max(initial=0) < 1e15
    if not whole and np.isin(values, (0, 0.5, 1)).all():  # levels, with the undecided one between them
        return [*map(Exact, values.tolist())]
    return list((values.astype(np.int64) if whole else values).tolist())


def _each(letter: str, values: Floats, *before: Text, errors: Floats | None = None) -> list[_Column]:
    names, columns = numbered(letter, values.shape[1]), []
    summaries = summarised(errors) if errors is not None and len(errors) else None
    for at, name in enumerate(names[:_MOST_OUTPUTS]):
        totals = {"mean": summaries[at].mean, "variance": summaries[at].variance} if summaries else {}
        title = before[0] if before and len(names) == 1 else joined(*before, verbatim(name))
        columns.append(_Column(title, _numbers(values[:, at]), totals))
    return columns


def parts_of(showing: Showing) -> dict[str, str]:
    """The rows that can be asked about, the most telling first."""
    table = {"table": _("test table")} if showing.results.plan.test else {}
    return table | {part: PART_NAMES[part] for part in reversed(showing.first.run.examples.parts)}


def _same_rows(one: Answers, other: Answers) -> bool:
    if one.wanted is not None and other.wanted is not None and not np.array_equal(one.wanted, other.wanted):
        return False
    return np.array_equal(one.inputs, other.inputs)


def _answers(showing: Showing, trials: Sequence[Trial], part: str) -> dict[int, Answers]:
    """By run. Those whose data differ from the first's are left out, since they would not share its rows."""
    found: dict[int, Answers] = {}
    for outcome in showing.results.outcomes(trials):
        if part == "table" or part in outcome.network.run.examples.parts:
            with contextlib.suppress(Refusal):  # a diverged run's outputs may overflow
                found[outcome.trial.number] = outcome.answers(None if part == "table" else part)
    first = next(iter(found.values()), None)
    return {number: it for number, it in found.items() if first and _same_rows(it, first)}


def _confusion(found: dict[int, Answers]) -> list[Table]:
    matrices = [it.confusion for it in found.values() if it.confusion]
    if not matrices or len(classes := matrices[0].classes) > MOST_CLASSES:
        return []
    counts = np.zeros((len(classes), len(classes) + any(it.has_undecided for it in matrices)), np.int64)
    for matrix in matrices:
        counts[:, : len(matrix.counts[0])] += matrix.counts
    labels = [_label(it) for it in [*classes, None][: counts.shape[1]]]
    names = list(map(verbatim, labels))
    rows = [[label, *row] for label, row in zip(labels, counts.tolist(), strict=False)]
    return [Table(_("Confusion matrix, summed over these runs"), [_("is ↓ taken for →"), *names], rows, "confusion")]


def _rows_against_runs(showing: Showing, trials: Sequence[Trial]) -> list[Table]:
    parts = parts_of(showing)
    part = showing.view.part if showing.view.part in parts else next(iter(parts))
    found = _answers(showing, trials, part)
    if not found:
        return []
    first = next(iter(found.values()))
    data, split = first.network.data, first.network.data.split
    in_set = None if part == "table" else split.rows[data.examples.parts[part]] + 1
    rows = _Column(_("row"), range(1, len(first.inputs) + 1) if in_set is None else in_set.tolist())
    inputs = [_Column(name, _numbers(it)) for name, it in zip(split.feature_names, first.inputs.T, strict=False)]
    given = [rows, *(inputs if len(inputs) <= MOST_COLUMNS else [])]
    wanted = [] if first.wanted is None else _each("d", first.wanted)
    note = _("Runs that failed, or that have other rows, are left out.") if len(found) < len(trials) else ""
    tables, hits = (
        [],
        {
            number: {"hits": None if it.hit_rate is None else Exact(round(100 * it.hit_rate, 2))}
            for number, it in found.items()
        },
    )

    def add(title: str, key: str, columns: list[_Column], span: int = 1) -> None:
        tables.append(_table(showing, joined(title, parts[part]), key, columns, note, span))

    if first.labels is not None:
        desired = [_Column(_("target"), [*map(_label, first.desired_labels)])] if first.desired_labels else []
        counted = 1 if first.labels is first.units else 0  # units count from 1 on the pages
        labels = [
            _Column(
                showing.run_name(number),
                [_label(one + 1 if counted and one is not None else one) for one in it.labels or []],
                hits[number],
            )
            for number, it in found.items()
        ]
        add(_("Class of each row"), "classes", given + desired + labels)
    # Outputs in levels say no more than the class, unless there are several: then they show what a "?" was.
    telling = not data.in_levels or first.outputs.shape[1] > 1
    if first.labels is None or (split.supervised and telling and first.units is None):
        outputs = [
            column
            for number, it in found.items()
            for column in _each("y", it.outputs, showing.run_name(number), errors=it.errors)
        ]
        add(_("Outputs"), "outputs", given + wanted + outputs, len(outputs) // len(found))
        if first.rounded is not None and first.rounded.shape[1] > 1 and not data.in_levels:
            rounded = [
                column
                for number, it in found.items()
                if it.rounded is not None
                for column in _each("y", it.rounded, showing.run_name(number))
            ]
            add(_("Rounded outputs"), "rounded", [rows, *wanted, *rounded], len(rounded) // len(found))
    return [*tables, *_confusion(found)]


def answers(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    """Each gate has its own targets, and so its own tables."""
    gates = showing.results.plan.vary.get("gate")
    if not gates:
        return [*_rows_against_runs(showing, trials)]
    gate_of = {it.number: showing.results.cell_of(it.number).varied["gate"] for it in trials}
    return [
        replace(table, title=joined(showing.text("gate", gate), table.title), key=f"{table.key}-{number}")
        for number, gate in enumerate(gates, 1)
        for table in _rows_against_runs(showing, [it for it in trials if gate_of[it.number] == gate])
    ]


def _forecast_chart(showing: Showing, title: Text, made: dict[int, Forecast]) -> Chart:
    first = next(iter(made.values()))
    known = first.desired[:, 0] if len(first.desired) else first.history[-10:, 0]
    moments = first.start + np.arange(len(known)) - (0 if len(first.desired) else len(known))
    curves = [
        Curve(
            "run",
            showing.run_name(number),
            it.moments,
            it.predicted[:, 0],
            "line" if at < len(COLOURS) else "dashed",
            COLOURS[at % len(COLOURS)],
        )
        for at, (number, it) in enumerate(made.items())
    ]
    curves.append(Curve("desired", _("desired"), moments, known, "joined", INK))
    return Chart(title, Scale(_("moment t"), kind="whole"), Scale(verbatim("y")), curves, width=WIDTH, height=HEIGHT)


def forecasts(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    outcomes, charts, tables = showing.results.outcomes(trials), [], []
    for past, name in ForecastTab.pasts.items():
        made: dict[int, Forecast] = {}
        for outcome in outcomes:
            with contextlib.suppress(Refusal):  # it grows without bound
                start = next((it.start for it in made.values()), None)
                made[outcome.trial.number] = forecast(outcome.network, Horizon(past=past, start=start), outcome.test)
        first = next(iter(made.values()), None)
        if first and (past == "own" or len(first.desired)):
            columns = [
                _Column(verbatim("t"), first.moments),
                *(_each("d", first.desired) if len(first.desired) else []),
            ]
            for number, it in made.items():
                columns += _each("y", it.predicted, showing.run_name(number), errors=it.errors)
            note = _("Runs that failed, or that have other rows, are left out.") if len(made) < len(trials) else ""
            charts.append(_forecast_chart(showing, joined(_("Forecast"), name), made))
            tables.append(_table(showing, joined(_("Forecast"), name), f"forecast-{past}", columns, note))
    return [*charts, *tables]


def groups(showing: Showing, trials: Sequence[Trial]) -> list[Table | Figure]:
    by_unit, by_class, named = [], [], False
    for outcome in showing.results.outcomes(trials):
        census, run = Census(outcome.network.run, outcome.network.data), showing.run_cells(outcome.trial.number)
        named = bool(census.class_names)
        for unit in np.flatnonzero(census.hits).tolist()[: showing.most_cells // 5 // len(trials)]:
            label = [_label(census.class_name(unit))] * named
            by_unit.append([*run, unit + 1, *label, int(census.hits[unit]), in_ranges(census.rows_of(unit))])
        for at, name in enumerate(census.class_names[:MOST_CLASSES]):
            by_class.append([*run, _label(name), in_ranges((census.votes[:, at].nonzero()[0] + 1).tolist())])
    head = [*showing.run_head, _("Unit"), *[_("Class")] * named, _("Count"), _("Rows")]
    classes = Table(
        _("Units that answer to each class"), [*showing.run_head, _("Class"), _("Units")], by_class, "units"
    )
    return [*[classes] * named, Table(_("Rows that each unit wins"), head, by_unit, "groups")]
