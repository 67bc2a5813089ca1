"""What stands between the cells of a text table: whichever separator gives the most even rows of clean numbers."""

import csv
import re
from collections.abc import Sequence

from app.data.reading.numbers import is_number
from app.data.reading.overrides import Overrides, Question, Separator
from app.engine.messages import Message, _

CHARACTERS: dict[Separator, str] = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_BY_PREFERENCE: tuple[Separator, ...] = (*CHARACTERS, "spaces", "wide_spaces")
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _CELLS_LOOKED_AT = 150, 60_000, 12
_WORD = re.compile(r'"([^"]*)"|((?:\S|(?<=\d)[\u00a0\u202f](?=\d{3}\b))+)')
_REMARK = re.compile(r"(?<=\d)\s{1,80}#\s.*")
_INNER_SEMICOLON = re.compile(r"\S;\S")
_TWO_KINDS_OF_COMMA = re.compile(r"\s*-?\d+(,\d+)?(, +-?\d+(,\d+)?)+(, +[^\d,][^,]*)?\s*")
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_UNSPLIT = re.compile(r"[\t;|]|^[-+\d.eE]*[\s,][-+\d.eE\s,]*$")


def split_on_spaces(line: str, separator: Separator) -> list[str]:
    if "#" in line:
        line = _REMARK.sub("", line)
    if separator == "wide_spaces":
        return _WIDE_GAP.split(line.strip())
    if separator == "comma_space":
        return re.split(r",\s+", line.strip().removesuffix(","))
    if line.isascii() and '"' not in line:
        return line.split()
    return [quoted or bare for quoted, bare in _WORD.findall(line)]


def _split(line: str, separator: Separator) -> list[str]:
    if separator not in CHARACTERS:
        return split_on_spaces(line, separator)
    return next(csv.reader([line], delimiter=CHARACTERS[separator], skipinitialspace=True))


def _worth(row: Sequence[str], separator: Separator) -> float:
    cells = [cell.strip() for cell in (*row[:_CELLS_LOOKED_AT], *row[-1:])]
    words = [cell for cell in cells if not is_number(cell)]
    if len(row) == 1 and (words or separator != "spaces"):
        return 0
    unsplit = any(_UNSPLIT.search(word) or (separator not in CHARACTERS and "," in word) for word in words)
    # Semicolons inside a cell tell more against a separator than the lack of numbers does.
    doubt = 0.05 if separator != "semicolon" and any(_INNER_SEMICOLON.search(word) for word in words) else 0.3
    return (1 if len(words) < len(cells) else 0.1) * (doubt if unsplit else 1)


def _score(rows: Sequence[Sequence[str]], separator: Separator) -> float:
    # Like a neighbour, not like all: a file may hold tables of several widths.
    widths = [0, *map(len, rows), 0]
    even = (len(row) in (widths[at], widths[at + 2]) for at, row in enumerate(rows))
    return sum(_worth(row, separator) * (1 if fits else 0.5) for row, fits in zip(rows, even, strict=True))


def _sample(lines: Sequence[str]) -> list[str]:
    used = [line for line in lines[: 20 * _SAMPLE_LINES] if line.strip()]
    used = [line for line in used if line[0] not in "#%"] or used
    count = min(_SAMPLE_LINES, max(5, _SAMPLE_CHARACTERS // max(map(len, used), default=1)))
    return [line[:_SAMPLE_CHARACTERS] for line in used[:count]]


def _one_number_or_two(text: str, if_one: Separator) -> Question:
    return Question(_("Is “%(text)s” one number with a decimal comma, or two numbers?"), text=text[:40]).offering(
        [(Message(_("One number")), {"separator": if_one}), (Message(_("Two numbers")), {"separator": "comma"})]
    )


def _comma_or_spaces(by_comma: list[list[str]], by_spaces: list[list[str]], overrides: Overrides) -> Separator:
    """0,5 is one number or two."""
    if overrides.decimal:
        return "spaces" if overrides.decimal == "comma" else "comma"
    first = next((at for at, row in enumerate(by_spaces) if any(map(is_number, row))), 0)
    if first and len(by_comma[first - 1]) == len(by_comma[first]):
        return "comma"
    if first and len(by_spaces[first - 1]) == len(by_spaces[first]):
        return "spaces"
    if any(re.match(r"0\d", cell) for row in by_comma for cell in row[1:]):
        return "spaces"  # nobody writes 05 for five
    example = next((cell for row in by_spaces[first:] for cell in row if "," in cell), ",")
    raise _one_number_or_two(example, "spaces")


def find_separator(lines: Sequence[str], overrides: Overrides) -> Separator:
    sample = _sample(lines)
    spaced_out = [line for line in sample if _TWO_KINDS_OF_COMMA.fullmatch(line)]  # 0,5, 1,25
    if 2 * len(spaced_out) > len(sample) and (tight := re.search(r"(?<!\d)\d+,\d+", " ".join(spaced_out))):
        raise _one_number_or_two(tight[0], "comma_space")
    rows = {separator: [_split(line, separator) for line in sample] for separator in _BY_PREFERENCE}
    scores = {separator: _score(rows[separator], separator) for separator in _BY_PREFERENCE}
    best = max(scores.values())
    good = [separator for separator, score in scores.items() if score >= 0.85 * best]
    if not best:
        return "wide_spaces"
    numbers_by_spaces = any("," in cell and is_number(cell) for row in rows["spaces"] for cell in row)
    if good[0] == "comma" and "spaces" in good and numbers_by_spaces:
        return _comma_or_spaces(rows["comma"], rows["spaces"], overrides)
    return good[0]
