"""From bytes to text, and from text to cells."""

import csv
import re
from typing import cast

import charset_normalizer

from app.courtesy import giving_way
from app.data.reading.grid import UNREADABLE, Grid, Row, check_size
from app.data.reading.labels import rejoin_labels
from app.data.reading.numbers import is_number
from app.data.reading.overrides import ENCODINGS, Encoding, Overrides, Separator
from app.data.reading.separators import CHARACTERS, find_separator, split_on_spaces
from app.data.table import check_cell_count
from app.engine.messages import Refusal, _

_CODECS: dict[str, Encoding] = {"utf_8": "utf-8", "utf_16": "utf-16", "cp1252": "windows-1252"}
_OTHER_FORMAT = re.compile(r"\s*(%PDF|<[?!a-zA-Z]+[^>]*>|\{\s*[\"\\]|\[[\s\[]*[{\"])")
_MATRIX = re.compile(r" *(?:\w+ *= *)?\[([^\[\]]*)\];?\s*")
_NESTED_LISTS = re.compile(r"\s*(\w+ *= *)?[\[{][-+\d.eE,;\s\[\]{}]*")
_INNER_LIST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_QUOTED_LINE = re.compile(r'"((?:[^"]|"")*+)"')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_LINES_PER_ROW = 3  # blank lines and comments do not count as rows
_HEADING_LINES = 100  # allowed for titles and names that start like a number


def decoded(content: bytes, encoding: Encoding | None) -> tuple[str, Encoding]:
    allowed = [codec for codec, name in _CODECS.items() if encoding in (None, name)]
    # Tables of numbers give the library's ranking too little prose to go on: the first that decodes is right.
    matches = charset_normalizer.from_bytes(content, cp_isolation=allowed, threshold=10)
    match = min(matches, key=lambda it: allowed.index(it.encoding), default=None)
    if match is None and encoding:
        raise Refusal(_("The file is not %(encoding)s text. Choose another encoding."), encoding=ENCODINGS[encoding])
    text = str(match or "")
    if match is None or _OTHER_FORMAT.match(text[:2000]) or len(_CONTROL.findall(text[:2000])) > len(text[:2000]) / 10:
        raise Refusal(UNREADABLE)
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\n"), _CODECS[match.encoding]


def _delimited(lines: list[str], character: str) -> Grid:
    grid = Grid([], [], joiner=character)
    reader = csv.reader((line + "\n" for line in lines), delimiter=character, skipinitialspace=True)
    line, width = 1, 2
    unclosed = _("A quotation mark on line %(line)s is never closed. Remove it or close it.")
    try:
        for row in giving_way(reader):
            if reader.line_num > line and any("\n" in cell and cell.count(character) >= width - 1 for cell in row):
                raise Refusal(unclosed, line=line)
            grid.rows.append(cast(Row, row))
            grid.lines.append(line)
            line, width = reader.line_num + 1, max(width, len(row))
    except csv.Error:
        raise Refusal(
            _("Line %(line)s has a cell that is too long, or an unclosed quotation mark."), line=line
        ) from None
    return grid


def _spaced(lines: list[str], separator: Separator) -> Grid:
    rows, count = [], 0
    for line in lines:
        rows.append(cast(Row, split_on_spaces(line, separator)))
        check_cell_count(count := count + len(rows[-1]))
    return Grid(rows, list(range(1, len(rows) + 1)), uncut=lines)


def _without_matrix_syntax(text: str) -> str:
    """MATLAB's x = [1 2; 3 4]; and Python's or C's nested lists, as plain rows."""
    if literal := _MATRIX.fullmatch(text):
        return re.sub(r";[ \t]*\n?", "\n", literal[1])
    if _NESTED_LISTS.fullmatch(text) and not re.search(r"\d", _INNER_LIST.sub("", text.rpartition("=")[2])):
        return "\n".join(row.replace("\n", " ").replace(", ", ",") for row in _INNER_LIST.findall(text))
    return text if re.search(r";[ \t]*\S|sep=;", text) else text.replace(";", "")


def _unquoted(lines: list[str]) -> list[str]:
    """A spreadsheet that failed to split a CSV saves each of its lines as one quoted cell."""
    if not all(_QUOTED_LINE.fullmatch(line) and re.search("[,;]", line) for line in lines if line):
        return lines
    bare = [line[1:-1].replace('""', '"') for line in lines]
    return lines if all(is_number(line) for line in bare[:100] if line) else bare


def _longest_run_of_rows(lines: list[str]) -> int:
    """Lines in a row that start like a number. Counting them is far quicker than cutting them."""
    starts = "".join(line.lstrip(' \t"')[:1] or " " for line in lines)
    return max(map(len, re.findall(r"[-+.\d]+", starts)), default=0)


def text_grid(text: str, overrides: Overrides) -> tuple[Grid, Separator]:
    text = _without_matrix_syntax(text)
    check_size(text.count("\n") // _LINES_PER_ROW, 1)
    lines = _unquoted([line if line.strip() else "" for line in text.split("\n")])
    check_size(_longest_run_of_rows(lines) - _HEADING_LINES, 1)
    separator = overrides.separator
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', lines[0]):  # Excel's way to name it
        separator = separator or next((name for name, it in CHARACTERS.items() if it == hint[1]), None)
        lines[0] = ""
    separator = separator or find_separator(lines, overrides)
    if separator not in CHARACTERS:
        grid = _spaced(lines, separator)
        if separator == "spaces" and not overrides.separator:
            rejoin_labels(grid)
        return grid, separator
    check_cell_count(text.count(CHARACTERS[separator]))
    return _delimited(lines, CHARACTERS[separator]), separator
