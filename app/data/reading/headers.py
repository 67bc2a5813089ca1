"""Which row names the columns."""

import re
from dataclasses import dataclass
from itertools import pairwise

from app.data.reading.blocks import COMMENT, Block, is_comment, some_rows, usual
from app.data.reading.columns import tidy
from app.data.reading.grid import Grid, Row, extent, filled
from app.data.reading.numbers import is_number
from app.data.reading.overrides import Question
from app.data.reading.separators import split_on_spaces
from app.engine.messages import Message, _

_UNIT = re.compile(r"[(\[].*[)\]]|[-%]|°.|[kmcµ]?[gmsl]|\w{1,3}/\w{1,3}|units?|un\.?", re.IGNORECASE)
_ANSWER = re.compile(r"[yd](?![^\W\d])|classe?\b|sa[íi]da\b|output\b", re.IGNORECASE)
_HEADER_ROWS = 3


@dataclass(frozen=True)
class Header:
    at: int
    names: list[str]


def _rejoined(words: list[str]) -> list[str]:
    """Names that spaces cut apart: "7 horas", "input 1", "mass (kg)"."""
    numbers = [at for at, word in enumerate(words) if is_number(word)]
    before, after = ({tuple(words[at + side : at + side + 1]) for at in numbers} for side in (-1, 1))
    number_leads = len(after) < len(before) or numbers[:1] == [0]
    names = words[:1]
    for previous, word in pairwise(words):
        if word.startswith(("(", "[")) or is_number(previous if number_leads else word):
            names[-1] += " " + word
        else:
            names.append(word)
    return names


def _names(row: Row, width: int, uncut: str) -> list[str] | None:
    """The row as names for so many columns, if it can be that."""
    names = [tidy(cell) for cell in row[: extent(row)]]
    if COMMENT.match(names[0]) and not (len(names) == width and names[0] in ("#", "%")):
        names[0] = names[0].lstrip("#%/` ")
        names = names[1:] if uncut and not names[0] else names
        return names if len(names) == width > 1 and not any(name.endswith(":") for name in names) else None
    if uncut and len(names) > width:
        ways = (list(map(tidy, split_on_spaces(uncut, "wide_spaces"))), _rejoined(names))
        # A handout's table has columns left blank for the answers.
        unanswered = ways[1] if ways[1][width:] and all(map(_ANSWER.match, ways[1][width:])) else None
        return next((way for way in ways if len(way) == width), unanswered)
    if len(row) == width - 1 > 1:
        return ["", *names]  # R leaves out the name over its row labels
    return names if len(row) >= width and (filled(row) > 1 or width <= 2) and 2 * filled(row) >= width else None


def _merit(header: Header, width: int) -> int:
    """Above the names there may be a row of groups, and below them one of units."""
    telling = {name for name in header.names[:width] if name and not (_UNIT.fullmatch(name) or is_number(name))}
    return len(telling) if width > 1 else 0


def _first_row_is_header(grid: Grid, block: Block) -> bool:
    first, rest = grid.rows[block.data[0]], some_rows(grid.rows, block.data[1:])
    if not block.has_numbers:
        return not any(cell == other for row in rest if row != first for cell, other in zip(first, row, strict=False))
    if len(rest) >= 4 and _counts_up(first) and not _counts_up(rest[0]):
        raise Question(_("Does “%(text)s” name the columns, or is it data?"), text=grid.quote(block.data[0])).offering(
            [(Message(_("It names the columns")), {"header": True}), (Message(_("It is data")), {"header": False})]
        )
    return False


def _counts_up(row: Row) -> bool:
    """Like 0, 1, 2 as pandas names columns, or like years."""
    texts = [tidy(cell) for cell in row if is_number(cell)]
    if len(texts) < 2 or not all(text.isdecimal() and len(text) <= 4 for text in texts):
        return False
    enough = 2 if int(texts[0]) >= 1900 else 3 if texts[0] == "0" else 4
    return len(texts) >= enough and all(int(b) - int(a) == 1 for a, b in pairwise(texts))


def _check_commas(grid: Grid, block: Block, width: int) -> None:
    """Fewer names than whole numbers: decimal commas may have been taken for separators."""
    if grid.joiner != "," or not block.above or is_comment(grid.rows[at := block.above[-1]]):
        return
    count, cells = len(grid.rows[at]), [cell for row in some_rows(grid.rows, block.data) for cell in row]
    if 1 < count < width <= 2 * count and not any("." in str(cell) and is_number(cell) for cell in cells):
        doubt = _(
            "Line %(line)s has %(names)s names for %(width)s columns. If decimal commas were taken for separators, "
            "save the file again with semicolons between its cells."
        )
        choice = (Message(_("That line is a title")), {"header": False})
        raise Question(doubt, line=grid.lines[at], names=count, width=width).offering([choice])


def find_header(grid: Grid, block: Block, told: bool | None) -> Header | None:
    width = usual(map(extent, some_rows(grid.rows, block.data)))
    if told is None:
        _check_commas(grid, block, width)
    candidates = []
    for at in reversed(block.above[-_HEADER_ROWS:]):
        if names := _names(grid.rows[at], width, grid.uncut[at] if grid.uncut else ""):
            candidates.append(Header(at, names))
    if candidates and block.has_numbers:
        return max(candidates, key=lambda header: _merit(header, width))
    if told or (told is None and _first_row_is_header(grid, block)):
        first = grid.rows[block.data[0]]
        return Header(block.data[0], [tidy(cell) for cell in first[: extent(first)]])
    return None
