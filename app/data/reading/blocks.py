"""Which rows of a grid are data, and where one table ends and another begins."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from app.courtesy import giving_way
from app.data.reading.grid import Grid, Row, extent, filled, sampled
from app.data.reading.numbers import is_missing, is_number, is_word

COMMENT = re.compile(r"\s*(#|%|//|```)")
_SUMMARY = re.compile(
    r"\s*((sub|grand )?tota(l|is|ls)( geral)?|soma|sum|m[ée]dia|mean|average|mediana?|vari[âa]nc(e|ia)"
    r"|desvio([ -]padr[ãa]o)?|std|standard deviation|m([áa]x|[íi]n)(imo|imum)?)\s*:?\s*",
    re.IGNORECASE,
)
_OCTAVE_VARIABLE = re.compile("# name: ")
_LONGEST_ASIDE = 5


@dataclass
class Block:
    """Rows by their place in the grid."""

    above: list[int]  # titles, comments and the header
    data: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)  # within and below
    has_numbers: bool = True


def some_rows(rows: Sequence[Row], places: Sequence[int]) -> list[Row]:
    return [rows[at] for at in sampled(places)]


def usual(widths: Iterable[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def is_comment(row: Row) -> bool:
    return isinstance(row[0], str) and COMMENT.match(row[0]) is not None and not is_missing(row[0])


def _words(row: Row) -> list[str]:
    return [str(cell).strip() for cell in row if cell != ""]


class _Shape:
    """What the grid's usual data row is like."""

    def __init__(self, sample: list[Row]) -> None:
        with_numbers = [row for row in sample if any(map(is_number, row))]
        self.width = usual(map(extent, with_numbers))
        full = [row for row in with_numbers if extent(row) == self.width]
        # A title or two with a year in it does not make a table of words numeric.
        words_width = usual(map(extent, sample))
        if words_width > 1 and 4 * len(full) < sum(extent(row) == words_width for row in sample) > 8:
            self.width, full = words_width, []
        self.numeric = [at for at in range(self.width) if 2 * sum(is_number(row[at]) for row in full) >= len(full) > 0]

    def is_data(self, row: Row, follows_data: bool) -> bool:
        if not self.numeric:
            return filled(row) > 1 and (follows_data or 2 * filled(row) > self.width)
        if follows_data and self._is_more_data(row):
            return True
        numbers, words = sum(map(is_number, row)), sum(map(is_word, row))
        if all(at < len(row) and is_number(row[at]) for at in self.numeric) and len(self.numeric) > 1:
            return True
        if extent(row) != self.width:
            return numbers > words or (numbers > 0 and is_number(row[0]) and extent(row) < self.width)
        expected = [row[at] for at in self.numeric]
        return numbers > 0 and sum(map(is_number, expected)) >= sum(map(is_word, expected))

    def _is_more_data(self, row: Row) -> bool:
        """In doubt, yes: a row is better named as damaged than skipped as a remark."""
        if is_number(row[0]):
            return True
        if any(is_number(row[at]) for at in self.numeric if at < len(row)):
            return self.numeric[0] > 0 or extent(row) == self.width
        return all(map(is_missing, row)) or (extent(row) == self.width and filled(row) == self.width)


def _runs(grid: Grid) -> tuple[list[Block], list[int]]:
    """Unbroken runs of data rows, and the other rows that come after the last."""
    rows = grid.rows
    used = [at for at, row in enumerate(rows) if row and (row[0] != "" or filled(row))]
    comments = {at for at in used if is_comment(rows[at])}
    if len(comments) >= len(used) - 1 and all(any(map(is_number, rows[at][1:])) for at in comments) and len(used) > 2:
        comments = set()  # rows labelled #1, #2, …
    shape = _Shape(some_rows(rows, [at for at in used if at not in comments]))
    runs: list[Block] = []
    others: list[int] = []
    headings: list[list[str]] = []
    openings: set[str] = set()  # their first cells, for a quick look
    last = -2
    for at in giving_way(used):
        row, follows = rows[at], at == last + 1
        repeated = str(row[0]).strip() in openings and _words(row) in headings
        if at in comments or repeated or not shape.is_data(row, follows):
            others.append(at)
            continue
        if not runs:
            above = [rows[place] for place in others[-_LONGEST_ASIDE:]]
            headings, openings = list(map(_words, above)), {str(it[0]).strip() for it in above}
        if not follows:
            runs.append(Block(others, has_numbers=bool(shape.numeric)))
            others = []
        runs[-1].data.append(last := at)
    return runs, others


def _continues(rows: list[Row], block: Block, run: Block) -> bool:
    """Blank lines, comments and a repeated header do not end a table; a new title or width does."""
    known = [_words(rows[at]) for at in (*block.above[-_LONGEST_ASIDE:], block.data[0])]
    titles = [at for at in run.above if not is_comment(rows[at]) or _OCTAVE_VARIABLE.match(" ".join(_words(rows[at])))]
    if any(_words(rows[at]) not in known for at in titles):
        return False
    if usual(map(extent, some_rows(rows, block.data[-20:]))) == usual(map(extent, some_rows(rows, run.data))):
        return True
    return any(len(it.data) == 1 and is_number(rows[it.data[0]][0]) for it in (block, run))


def _is_aside(rows: list[Row], block: Block, longest: int) -> bool:
    """A few labelled figures beside the real table, such as an export's details."""
    few = len(block.data) <= _LONGEST_ASIDE and 2 * len(block.data) < longest
    return few and all(is_word(rows[at][0]) and filled(rows[at]) <= 2 for at in block.data)


def _drop_summaries(rows: list[Row], block: Block) -> None:
    while len(block.data) > 2:
        last = rows[block.data[-1]]
        labels = [(at, cell) for at, cell in enumerate(last) if isinstance(cell, str) and _SUMMARY.fullmatch(cell)]
        # "média" may be a class, between "baixa" and "alta".
        if not labels or any(cell in rows[row][at : at + 1] for at, cell in labels for row in block.data[:-1]):
            return
        block.skipped.append(block.data.pop())


def _is_even(rows: list[Row], block: Block) -> bool:
    """What tells a table of words from prose."""
    widths = list(map(len, some_rows(rows, block.data)))
    return len(widths) > 1 and widths.count(usual(widths)) >= 0.8 * len(widths)


def find_blocks(grid: Grid) -> list[Block]:
    rows = grid.rows
    if grid.names is not None:
        return [Block([], list(range(len(rows))))] if rows else []
    runs, footer = _runs(grid)
    longest = max((len(run.data) for run in runs), default=0)
    blocks: list[Block] = []
    aside: list[int] = []
    for run in runs:
        if blocks and not aside and _continues(rows, blocks[-1], run):
            blocks[-1].data += run.data
            blocks[-1].skipped += run.above
        elif _is_aside(rows, run, longest):
            aside += run.above + run.data
        else:
            run.above, aside = aside + run.above, []
            blocks.append(run)
    for block in blocks:
        _drop_summaries(rows, block)
    if blocks:
        blocks[-1].skipped += aside + footer
    return [block for block in blocks if block.has_numbers or _is_even(rows, block)]
