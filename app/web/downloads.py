"""Files that users take away: tables as CSV or xlsx, and the response that carries any file."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, Literal
from urllib.parse import quote

import numpy as np
from fastapi import Response

from app.courtesy import giving_way
from app.engine.messages import Message, Refusal, _
from app.figures.sheet import Proportion, Sheet
from app.web.language import Language

TableFormat = Literal["csv", "tsv", "xlsx"]
Cell = str | bool | int | float | None

MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "onnx": "application/octet-stream",
    "png": "image/png",
    "py": "text/x-python",
    "svg": "image/svg+xml",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_MOST_ROWS, _MOST_COLUMNS, _TAB_NAME_BYTES = 1_048_576, 16_384, 2 * 31  # Excel's limits; it counts in UTF-16
_FORMULA = re.compile(r"(?![+-][\d.,]+\Z)\s*[=+\-@]")


def download(content: bytes | str, name: str, extension: str) -> Response:
    """`name` may be anything that a user typed."""
    words = re.findall(r"[\w()+-]+", unicodedata.normalize("NFC", name))
    stem = " ".join(words)[:80].strip("- ") or "somalab"
    plain = re.sub(r"[^\w ()+-]", "", unicodedata.normalize("NFKD", stem), flags=re.ASCII).strip() or "somalab"
    disposition = f"attachment; filename=\"{plain}.{extension}\"; filename*=UTF-8''{quote(stem)}.{extension}"
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return Response(content, media_type=MEDIA_TYPES[extension], headers=headers)


def download_tables(sheets: Sequence[Sheet], name: str, kind: TableFormat, language: Language) -> Response:
    writers = {"csv": as_csv, "tsv": as_tsv, "xlsx": as_xlsx}
    return download(writers[kind](sheets, language), name, kind)


def _cell(value: Any, language: Language) -> Cell:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Message):
        return language.say(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)


def _lines(sheet: Sheet, language: Language) -> Iterator[list[Cell]]:
    if len(sheet.head):
        yield [language.say(name) if isinstance(name, str) else _cell(name, language) for name in sheet.head]
    for row in giving_way(sheet.rows):
        yield [_cell(value, language) for value in row]


def _csv_text(cell: Cell, language: Language) -> str | int | None:
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) else cell  # CSV has no other way to say "this is text"
    if isinstance(cell, Proportion):
        return language.exact(round(100 * cell, 12)) + "%"
    if isinstance(cell, float):
        return language.exact(cell)
    return None if cell is None else int(cell)


def _as_text(sheets: Sequence[Sheet], language: Language, delimiter: str) -> str:
    """One table is written bare, so that programs can read it. Several follow each other, each under its title."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    for number, sheet in enumerate(sheets):
        if number:
            writer.writerow([])
        if len(sheets) > 1:
            writer.writerow([_csv_text(language.say(sheet.title), language)])
        writer.writerows([_csv_text(cell, language) for cell in line] for line in _lines(sheet, language))
    return text.getvalue()


def as_csv(sheets: Sequence[Sheet], language: Language) -> bytes:
    text = _as_text(sheets, language, ";" if language.decimal_mark == "," else ",")
    return text.encode("utf-8-sig", "replace")  # without the byte order mark Excel garbles accents


def as_tsv(sheets: Sequence[Sheet], language: Language) -> bytes:
    """What a spreadsheet takes from the clipboard."""
    return _as_text(sheets, language, "\t").encode(errors="replace")


def _tab_name(title: str, taken: list[str]) -> str:
    clean = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]", " ", title).split())
    for number in range(1, len(taken) + 3):
        ending = f" ({number})" * (number > 1)
        start = clean.encode("utf-16-le", "replace")[: _TAB_NAME_BYTES - 2 * len(ending)].decode("utf-16-le", "ignore")
        name = (start.strip("' ") or "-") + ending
        if name.lower() not in ("history", *map(str.lower, taken)):  # Excel keeps "History" for itself
            break
    return name


def as_xlsx(sheets: Sequence[Sheet], language: Language) -> bytes:
    """A tab for each table. Numbers keep 16 significant digits, one more than Excel shows."""
    import xlsxwriter

    file, names = io.BytesIO(), list[str]()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        bold, percent = book.add_format({"bold": True, "bottom": 1}), book.add_format({"num_format": "0.0%"})
        for sheet in sheets:
            title, lines = language.say(sheet.title), list(_lines(sheet, language))
            if len(lines) > _MOST_ROWS or any(len(line) > _MOST_COLUMNS for line in lines):
                raise Refusal(_("“%(title)s” is too large for a spreadsheet. Download it as CSV."), title=title)
            names.append(_tab_name(title, names))
            tab, head_rows = book.add_worksheet(names[-1]), min(len(sheet.head), 1)
            for row, line in giving_way(enumerate(lines)):
                for column, cell in enumerate(line):
                    look = bold if row < head_rows else percent if isinstance(cell, Proportion) else None
                    if isinstance(cell, str):  # `write` would make formulas and links of it
                        tab.write_string(row, column, cell.encode(errors="replace").decode(), look)
                    else:
                        tab.write(row, column, cell, look)
            tab.freeze_panes(head_rows, 0)
            tab.autofit(400)
    return file.getvalue()
