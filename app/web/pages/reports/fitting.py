"""Cutting a wide table into slices that fit across the paper."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.web.language import Language
from app.web.pages.experiments.showing import Table
from app.web.templating import macros_of

_ACROSS, _PADDING = 102, 2  # in digits of a report's tables, on A4
_TIGHT = 120  # in the smaller type of a table that would only just not fit


def cuts(widths: Sequence[int], naming: int, span: int = 1) -> Iterator[slice]:
    """The columns of each slice, after the `naming` ones that every slice repeats.

    Groups of `span` columns, counted from the last, stay together where they can.
    """
    padded, start = [width + _PADDING for width in widths], naming
    room = _ACROSS - sum(padded[:naming])
    while start < len(padded):
        fitting = start + 1
        while fitting < len(padded) and sum(padded[start : fitting + 1]) <= room:
            fitting += 1
        between_groups = fitting - (fitting - len(padded)) % span
        end = between_groups if between_groups > start else fitting
        yield slice(start, end)
        start = end


def slices(table: Table, digits: int, language: Language) -> Iterator[Table]:
    written = macros_of("experiments/exhibits.html", language)["cell"]
    widths = [
        max(
            *map(len, re.split(" +", language.say(name))),  # a heading wraps
            *(len(written(row[at], table, digits, None)) for row in table.rows),
            1,
        )
        for at, name in enumerate(table.head)
    ]
    if _ACROSS < sum(widths) + _PADDING * len(widths) <= _TIGHT:
        yield replace(table, tight=True)
        return
    for number, cut in enumerate(cuts(widths, table.naming, table.span)):
        head, *rows = ([*line[: table.naming], *line[cut]] for line in (table.head, *table.rows))
        body = len(rows) - table.totals
        rows = [row for at, row in enumerate(rows) if at >= body or any(it is not None for it in row[table.naming :])]
        yield replace(table, head=head, rows=rows, key=f"{table.key}-{number}" if number else table.key)
