"""A first layout for a table, which its owner can change. Whatever it leaves out, it says why."""

import re

import numpy as np

from app.data.layout import Layout, Role
from app.data.parts import meanings
from app.data.table import Column, Table
from app.data.targets import MAX_CLASSES
from app.engine.messages import Message, _

_INPUT_NAME = re.compile(r"(x|in|input|entrada|pixel)[ _]?\d+", re.IGNORECASE)
_TARGET_NAME = re.compile(
    r"(d|y|class|classe|label|r[óo]tulo|target|alvo|out|output|sa[íi]da|desired|desejad[oa])[ _]?\d*", re.IGNORECASE
)
_SIGNS = [(sign,) for sign in ("->", "=>", "→", "=", ":", "&", "\\\\")]
_PATTERN_PIXELS = 15  # a 5 × 3 digit; narrower tables of 0 and ±1 are truth tables

_BIAS = _("Column %(name)s is always −1, a bias input. It is ignored, since every neuron has its own bias.")
_COUNTER = _("Column %(name)s only numbers the rows, so it is ignored.")
_FREE_TEXT = _("Column %(name)s holds text that does not name categories, so it is ignored.")
_SPLIT = _("Column %(name)s says which rows are for training, validation and test.")
_NUMBERED_CLASSES = _(
    "Column %(name)s has only %(count)s whole values, and is learned as a quantity. "
    "If they name classes, give it the role “Target, classes”."
)
_MOST_NUMBERED_CLASSES = 12
_SERIES = _("A lone column of numbers is taken as a time series.")


def _is_levels(column: Column) -> bool:
    return not column.texts and bool(np.isin(column.values, (-1, 0, 1)).all())


def _counts_rows(table: Table) -> bool:
    first = table.columns[0]
    if first.texts or table.row_count < 5 or first.values[0] not in (0, 1) or np.any(np.diff(first.values) != 1):
        return False
    # Beside one other column, an unnamed 1, 2, 3 may well be a function's argument.
    return not re.fullmatch(r"x\d*", first.name, re.IGNORECASE) if table.has_header else len(table.columns) > 2


def _set_aside(table: Table, at: int, patterns: bool) -> tuple[Role, str] | None:
    column, count = table.columns[at], table.row_count
    if column.texts:
        parts = set(meanings(column, {}).values()) if len(column.texts) <= MAX_CLASSES else {None}
        if None not in parts and "training" in parts:
            return "split", _SPLIT
        names_rows = len(column.texts) == count > 4 and not (patterns or _TARGET_NAME.fullmatch(column.name))
        is_sign = column.texts in _SIGNS  # as in 0 1 -> 1
        useless = names_rows or is_sign or "" in column.texts[:1] or len(column.texts) > MAX_CLASSES
        return ("ignore", _FREE_TEXT) if useless else None
    at_an_end = at in (0, len(table.columns) - 2) and len(table.columns) > 2
    if at_an_end and count > 1 and not patterns and np.all(column.values == -1):
        return "ignore", _BIAS
    return ("ignore", _COUNTER) if at == 0 and len(table.columns) > 1 and _counts_rows(table) else None


def _one_hot_tail(columns: list[Column]) -> int:
    """How many of the last columns have exactly one 1 in every row, or 0."""
    high = np.zeros(len(columns[0].values))
    for count, column in enumerate(reversed(columns[1:]), 1):
        high += column.values == 1
        if not _is_levels(column) or high.max() > 1 or column.values.max() < 1:
            break
        if high.min() == 1:
            return count if count > 2 or not all(map(_is_levels, columns)) else 0
    return 0


def _targets(table: Table, usable: list[int], patterns: bool) -> list[int]:
    columns = [table.columns[at] for at in usable]
    stems = {at: found[1].lower() for at in usable if (found := _TARGET_NAME.fullmatch(table.columns[at].name))}
    # A y in the middle is a coordinate.
    named = [at for at, stem in stems.items() if stem == stems[max(stems)] and (stem != "y" or usable[-1] in stems)]
    if 0 < len(named) < len(usable):
        return named[-1:] if any(table.columns[at].texts for at in named) else named
    if _INPUT_NAME.fullmatch(columns[-1].name):
        return []
    texts = [at for at in usable if table.columns[at].texts]
    if len(texts) == 1 and (patterns or not table.has_header):
        return texts
    tail = _one_hot_tail(columns)
    return usable[-tail:] if tail else [] if patterns else usable[-1:]


def _numbered_classes(table: Table, targets: list[int]) -> list[Message]:
    if len(targets) != 1 or (column := table.columns[targets[0]]).texts or np.any(column.values % 1):
        return []
    count = len(column.distinct())
    few = 2 < count <= min(_MOST_NUMBERED_CLASSES, table.row_count // 2)
    return [Message(_NUMBERED_CLASSES, {"name": column.name, "count": count})] if few else []


def suggest(table: Table) -> tuple[Layout, list[Message]]:
    numbers = [column for column in table.columns if not column.texts]
    patterns = len(numbers) >= _PATTERN_PIXELS and all(map(_is_levels, numbers))
    roles: list[Role] = ["input"] * len(table.columns)
    notes = []
    for at, column in enumerate(table.columns):
        if (aside := _set_aside(table, at, patterns)) and (aside[0] != "split" or "split" not in roles):
            roles[at] = aside[0]
            notes.append(Message(aside[1], {"name": column.name}))
    usable = [at for at, role in enumerate(roles) if role == "input"]
    series = len(usable) == 1 and not table.columns[usable[0]].texts and table.row_count > 1
    for at in usable if series else _targets(table, usable, patterns) if len(usable) > 1 else []:
        roles[at] = "target"
    layout = Layout(roles=roles, series=series)
    return layout, notes + ([Message(_SERIES)] if series else _numbered_classes(table, layout.having("target")))
