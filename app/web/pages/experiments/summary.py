"""What the runs come to, cell by cell."""

from collections.abc import Callable

import numpy as np

from app.engine.messages import Message, _
from app.figures.chart import BLUE, Curve, Scale, Text
from app.figures.many_runs import BoxPlot, HeatMap, RunCurves, quartile_curves
from app.figures.scene import Figure
from app.lab.experiments.planning import can_converge
from app.lab.experiments.results import Group
from app.web.pages.experiments.runs import COLOURS, drawn_curve
from app.web.pages.experiments.showing import Showing, Table, bracketed, figure_name, in_units, joined

_MOST_CURVES, _MOST_FAINT, _MOST_BOXES = 1000, 20, 40
_SIDE_BY_SIDE = 6, 30  # cells and repeats


def is_judged(showing: Showing) -> bool:
    """Where no run could converge, to say that none did would mislead."""
    results = showing.results
    return bool(
        results.success.figure or can_converge(showing.first) or (results.whole.rate and results.whole.rate.count)
    )


def _mean(group: Group, figure: str) -> float | None:
    return spread.mean if (spread := group.spread(figure)) else None


def _ended(showing: Showing) -> list[Group]:
    return [cell for cell in showing.results.cells if cell.trials]


def _once(showing: Showing) -> bool:
    """Each cell has one run, so there is no spread to tell of."""
    return showing.results.plan.repeats == 1


def means_table(showing: Showing) -> Table:
    figures = [it for it in showing.results.figures if not it.endswith("variance")]
    judged = [_("Successes"), _("Success (%%)"), _("From (%%)"), _("To (%%)")] if is_judged(showing) else []
    judged = judged[:1] if _once(showing) else judged
    rows = []
    for cell in _ended(showing):
        rate = cell.rate
        success = [rate.count, 100 * rate.rate, 100 * rate.low, 100 * rate.high][: len(judged)] if rate else []
        means = [in_units(figure, _mean(cell, figure)) for figure in figures]
        rows.append([*showing.cells_for(cell.varied), len(cell.trials), *success, *means])
    head: list[Text] = [*showing.varied_names, _("Runs"), *map(Message, judged), *map(figure_name, figures)]
    notes = [_("From and To are the ends of Wilson's 95%% interval for the success rate.")] if judged[1:] else []
    if {"accuracy", "hit_rate"} <= set(figures):
        notes.append(_("Accuracy is on the training rows, and the hit rate on the test set."))
    note = joined(*map(Message, notes), by=" ") if notes else ""
    return Table(_("Means of the runs"), head, rows, "means", note=note, naming=len(showing.varied))


def side_by_side(showing: Showing) -> list[Table]:
    """A row for each seed and columns for each cell, as assignments lay it out."""
    results, plan = showing.results, showing.results.plan
    if not (plan.vary and len(plan.cells) <= _SIDE_BY_SIDE[0] and 1 < plan.repeats <= _SIDE_BY_SIDE[1]):
        return []
    numbers = {trial.number: trial.numbers for trial in results.trials}
    figures = dict.fromkeys(it for it in ("error", "epoch", showing.figure) if it in results.figures)
    head = [bracketed(figure_name(it), showing.cell_name(cell.varied)) for cell in plan.cells for it in figures]
    rows = [
        [repeat + 1, plan.seed_of(repeat + 1)]
        + [
            in_units(figure, numbers.get(plan.numbers_in(cell)[repeat], {}).get(figure))
            for cell in range(len(plan.cells))
            for figure in figures
        ]
        for repeat in range(plan.repeats)
    ]
    return [
        Table(showing.over_cells(_("Side by side")), [_("Repeat"), _("Seed"), *head], rows, "grid", span=len(figures))
    ]


def spread_table(showing: Showing) -> Table:
    figure, rows = showing.figure, []
    for cell in _ended(showing):
        if spread := cell.spread(figure):
            count, *values = vars(spread).values()
            rows.append([*showing.cells_for(cell.varied), count, *(in_units(figure, it) for it in values)])
    head = [_("Runs"), _("Mean"), _("Standard deviation"), _("Least"), _("Lower quartile"), _("Median")]
    head += [_("Upper quartile"), _("Greatest")]
    return Table(
        joined(_("Spread"), figure_name(figure)),
        [*showing.varied_names, *head],
        rows,
        "spread",
        naming=len(showing.varied),
    )


def _some(cells: list[Group], most: int) -> list[Group]:
    return [cells[at] for at in np.linspace(0, len(cells) - 1, min(len(cells), most)).round().astype(int)]


def _titled(showing: Showing, title: Text, shown: int) -> Text:
    total = len(_ended(showing))
    some = [Message(_("%(shown)s of %(total)s"), {"shown": shown, "total": total})] if shown < total else []
    return joined(showing.over_cells(title), *some)


def median_curves(showing: Showing) -> list[Figure]:
    cells, medians, ribbons, faint = _some(_ended(showing), len(COLOURS)), [], [], []
    for cell, colour in zip(cells, COLOURS, strict=False):
        numbers = [trial.number for trial in cell.trials[: _MOST_CURVES // len(cells)]]
        if curves := list(showing.results.curves(numbers).values()):
            epochs, lower, median, upper = quartile_curves(curves)
            medians.append(Curve("median", showing.cell_name(cell.varied), epochs, median, "line", colour))
            ribbons.append(Curve("band", "", np.r_[epochs, epochs[::-1]], np.r_[lower, upper[::-1]], "line", colour))
            faint = [drawn_curve("", it, 1, "line", BLUE) for it in curves[:_MOST_FAINT] if len(cells) == 1]
    title = _titled(showing, _("Error") if _once(showing) else _("Median error, and the middle half"), len(cells))
    return [RunCurves.of(title, medians, faint, ribbons)] if medians else []


def box_plot(showing: Showing) -> list[Figure]:
    figure = showing.figure
    cells = _some([cell for cell in _ended(showing) if cell.values(figure)], _MOST_BOXES)
    samples = [[in_units(figure, it) or 0 for it in cell.values(figure)] for cell in cells]
    names = [showing.cell_name(cell.varied) for cell in cells]
    title = _titled(showing, figure_name(figure) if _once(showing) else _("Box plot"), len(cells))
    return [BoxPlot.of(title, figure_name(figure), names, samples)] if cells else []


def heat_maps(showing: Showing) -> list[Figure]:
    plan, figure = showing.results.plan, showing.figure
    if len(plan.vary) < 2 or plan.paired:
        return []
    up, across = (
        Scale(showing.varied[name].label, names=tuple(showing.text(name, it) for it in values))
        for name, values in plan.vary.items()
    )

    def heat(title: Text, value: Callable[[Group], float | None], span: tuple[float, float] | None) -> list[Figure]:
        values = np.array([value(cell) for cell in showing.results.cells], np.float64).reshape(len(up.names), -1)
        return [] if np.isnan(values).all() else [HeatMap(title, across, up, values, span)]

    maps = heat(joined(_("Mean"), figure_name(figure)), lambda cell: in_units(figure, _mean(cell, figure)), None)
    if is_judged(showing):
        maps += heat(Message(_("Success (%%)")), lambda cell: 100 * cell.rate.rate if cell.rate else None, (0, 100))
    return maps


def summary(showing: Showing) -> list[Table | Figure]:
    figures = [*heat_maps(showing), *median_curves(showing), *box_plot(showing)]
    spread = [] if _once(showing) else [spread_table(showing)]
    return [*figures, *side_by_side(showing), means_table(showing), *spread]
