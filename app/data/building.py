"""From a table and its layout to a data set, and back."""

import numpy as np

from app.data.categories import InputColumn, cell_text
from app.data.dataset import Dataset, numbered
from app.data.layout import ClassRange, Layout, Role
from app.data.parts import part_of_row
from app.data.table import Column, Table, check_cell_count
from app.data.tables import MAX_COLUMNS
from app.data.targets import MAX_CLASSES, Targets
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _


def _check_fit(table: Table, layout: Layout) -> None:
    width = len(table.columns)
    if len(layout.roles) != width:
        raise Refusal(_("There are %(roles)s roles for %(width)s columns."), roles=len(layout.roles), width=width)
    if max(layout.categorical, default=0) >= width:
        raise Refusal(_("categorical takes columns from 0 to %(last)s."), last=width - 1)
    if len(layout.having("split")) > 1:
        raise Refusal(_("Only one column can give the split."))
    if layout.class_ranges and layout.having("target"):
        raise Refusal(_("Classes come from row ranges or from a target column, not from both."))
    if layout.series and not layout.having("target"):
        raise Refusal(_("A time series needs a target: the column to predict."))
    if not (layout.series or layout.having("input")):
        raise Refusal(_("At least one column must be an input."))
    for at in layout.having("input") + layout.having("target"):
        column = table.columns[at]
        if "" in column.texts[:1]:
            row = int(np.argmin(column.values)) + 1
            raise Refusal(
                _("Column %(name)s is empty in row %(row)s. Fill it in or ignore the column."),
                name=column.name,
                row=row,
            )
        if layout.series and (column.texts or at in layout.categorical):
            raise Refusal(_("A time series takes only quantities, and column %(name)s has none."), name=column.name)


def _input_column(column: Column, name: str, categorical: bool) -> InputColumn:
    categories = column.distinct() if column.texts or categorical else []
    if len(categories) > MAX_CLASSES:
        raise Refusal(
            _("Column %(name)s has %(count)s categories; the limit is %(limit)s. Ignore that column."),
            name=column.name,
            count=len(categories),
            limit=MAX_CLASSES,
        )
    # Two numbers already make one input with two levels.
    return InputColumn(name, tuple(categories) if column.texts or len(categories) > 2 else ())


def _inputs(table: Table, layout: Layout) -> tuple[Floats, list[InputColumn]]:
    chosen = (layout.having("target") if layout.series else []) + layout.having("input")
    names = [table.columns[at].name for at in chosen] if table.has_header else numbered("x", len(chosen))
    described = [
        _input_column(table.columns[at], name, at in layout.categorical) for at, name in zip(chosen, names, strict=True)
    ]
    count = sum(len(column.input_names) for column in described)
    if count > MAX_COLUMNS:
        raise Refusal(_("That makes %(count)s inputs; the limit is %(limit)s."), count=count, limit=MAX_COLUMNS)
    check_cell_count(count * table.row_count)
    blocks = [
        column.code(np.unique(values, return_inverse=True)[1]) if column.categories else values
        for column, values in zip(described, (table.columns[at].values for at in chosen), strict=True)
    ]
    return np.column_stack(blocks), described


def _labels_by_range(ranges: list[ClassRange], count: int) -> list[str]:
    labels: list[str] = []
    for span in sorted(ranges, key=lambda span: span.first):
        if not span.first <= span.last <= count:
            raise Refusal(
                _("Rows %(first)s to %(last)s are not a range within 1 to %(count)s."),
                first=span.first,
                last=span.last,
                count=count,
            )
        if span.first <= len(labels):
            raise Refusal(_("Row %(row)s is in two class ranges."), row=span.first)
        if span.first > len(labels) + 1:
            break
        labels += [span.label] * (span.last - span.first + 1)
    if len(labels) < count:
        raise Refusal(_("Row %(row)s is in no class range."), row=len(labels) + 1)
    return labels


def _targets(table: Table, layout: Layout) -> Targets:
    if layout.class_ranges:
        return Targets.of_labels(_labels_by_range(layout.class_ranges, table.row_count))
    chosen = layout.having("target")
    for at in chosen:
        column = table.columns[at]
        if column.texts or at in layout.categorical:
            if len(chosen) > 1:
                raise Refusal(_("Column %(name)s names classes, so it must be the only target."), name=column.name)
            return Targets.of_labels(column.cells())
    columns = [table.columns[at].values for at in chosen]
    return Targets.of_numbers(np.column_stack(columns) if columns else np.empty((table.row_count, 0)))


def build(table: Table, layout: Layout) -> Dataset:
    _check_fit(table, layout)
    inputs, columns = _inputs(table, layout)
    if layout.picture and (layout.series or layout.picture[0] * layout.picture[1] != inputs.shape[1]):
        raise Refusal(
            _("A picture of %(rows)s × %(columns)s does not fit %(count)s inputs."),
            rows=layout.picture[0],
            columns=layout.picture[1],
            count=inputs.shape[1],
        )
    if layout.series and table.row_count < 2:
        raise Refusal(_("A time series needs at least two rows."))
    given = layout.having("split")
    whole_image = layout.picture and layout.tiles and layout.tiles[0] * layout.tiles[1] == table.row_count
    return Dataset(
        inputs,
        _targets(table, layout),
        tuple(name for column in columns for name in column.input_names),
        layout.picture,
        input_columns=tuple(columns) if any(column.categories for column in columns) else (),
        parts=part_of_row(table.columns[given[0]], layout.parts) if given else None,
        series=layout.series,
        tiles=layout.tiles if whole_image else None,
        source=(table, layout),
    )


def table_of(dataset: Dataset) -> tuple[Table, Layout]:
    """What `build` would make this set from."""
    if dataset.source:
        return dataset.source
    targets = dataset.targets
    inputs = list(map(Column, dataset.input_names, dataset.inputs.T, strict=True))
    if targets.names:
        outputs = [Column.of_texts("d", [cell_text(targets.names[at]) for at in targets.class_of_row])]
    else:
        outputs = list(map(Column, numbered("d", len(targets.low)), targets.values.T, strict=True))
    roles: list[Role] = ["input" if at < len(inputs) else "target" for at in range(len(inputs) + len(outputs))]
    return Table((*inputs, *outputs)), Layout(roles=roles, picture=dataset.picture, tiles=dataset.tiles)
