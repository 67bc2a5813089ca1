"""Each column's type and decimal mark, and its values. A cell that is not what its column holds becomes NaN."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from app.courtesy import giving_way
from app.data.categories import cell_text
from app.data.reading import numbers
from app.data.reading.grid import sampled
from app.data.reading.labels import one_spelling
from app.data.reading.numbers import EITHER_WAY, OTHER_MARK, WITH_MARK
from app.data.reading.overrides import Overrides, Question
from app.data.table import Cell, Column
from app.engine.arrays import Floats
from app.engine.messages import Message, _

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_OPENS_WITH_NUMBER = re.compile(r"[-+−(\[{<>~ ]*[.,]?\d")
_DATE_OR_TIME = re.compile(r"\d+[-/.]\w+[-/.]\d+|\d+:\d\d")


def tidy(cell: Cell) -> str:
    """So that texts which look alike are alike."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", cell_text(cell)).split()))


def _holds_numbers(cells: Sequence[Cell]) -> bool:
    sample = sampled(cells)
    found = sum(map(numbers.is_number, sample))
    return found >= max(1, sum(map(numbers.is_word, sample))) and not _mostly_empty(sample)


def _mostly_empty(cells: Sequence[Cell]) -> bool:
    return 2 * cells.count("") > len(cells)


def _text_column(name: str, cells: Sequence[Cell], keep_empty: bool) -> Column:
    tidied = {cell: tidy(cell) for cell in set(cells)}
    texts = [tidied[cell] for cell in cells]
    column = Column.of_texts(name, texts)
    if not (keep_empty or _mostly_empty(texts)):
        missing = [place for place, text in enumerate(column.texts) if not text or numbers.UNKNOWN.fullmatch(text)]
        column.values[np.isin(column.values, missing)] = np.nan
    return column


def _nearly_numbers(column: Column) -> list[Message]:
    """12 kg and 1/2 would become categories without a word."""
    sample = sampled(column.texts)
    found = [text for text in sample if _OPENS_WITH_NUMBER.match(text) and not _DATE_OR_TIME.match(text)]
    told = _("Column %(name)s is read as text, because cells like “%(text)s” are not plain numbers.")
    found = [text for text in found if not numbers.is_number(text)]
    return [Message(told, {"name": column.name, "text": found[0][:40]})] if 2 * len(found) > len(sample) else []


@dataclass
class _Numbers:
    """A column of numbers, and what its own cells show about their marks."""

    name: str
    cells: Sequence[Cell]
    mark: str = ""  # the decimal mark, if some cell leaves no doubt
    groups: bool = False  # some cell has the other mark between thousands, beyond doubt
    doubtful: str = ""  # a cell like 1.234, in a column where every marked cell is like that
    values: Floats | None = None  # if it is all plain, with its one mark taken as decimal
    notes: list[Message] = field(default_factory=list)

    def __post_init__(self) -> None:
        try:
            joined = "\n".join(cast(Sequence[str], self.cells))
        except TypeError:  # a spreadsheet's own numbers
            self._look_closely()
            return
        marks = [mark for mark in OTHER_MARK if mark in joined]
        plain = joined.replace(",", ".").split("\n")
        if len(marks) < 2 and "_" not in joined and len(plain) == len(self.cells):
            self.values = numbers.plain_values(plain)
        if self.values is None:
            self._look_closely()
        elif marks:
            self._look_at_plain(marks[0])

    def _look_at_plain(self, mark: str) -> None:
        for cell in cast(Sequence[str], self.cells):
            if mark in cell and numbers.is_number(cell):
                if not EITHER_WAY.fullmatch(cell.strip()):
                    self.mark, self.doubtful = mark, ""
                    return
                self.doubtful = self.doubtful or cell.strip()

    def _look_closely(self) -> None:
        self.cells = [cell.strip() if isinstance(cell, str) else cell for cell in self.cells]
        spaced = {cell: it for cell in self.cells if isinstance(cell, str) and (it := numbers.SPACED.fullmatch(cell))}
        if any(it[1] for it in spaced.values()):
            self.cells = [str(cell).replace(" ", "\u00a0") if cell in spaced else cell for cell in self.cells]
        texts = [cell for cell in self.cells if isinstance(cell, str) and numbers.is_number(cell)]
        if texts and any(isinstance(cell, float) for cell in self.cells):
            mixed = _(
                "Column %(name)s mixes numbers with text like “%(text)s”. Check that the spreadsheet changed none."
            )
            self.notes.append(Message(mixed, {"name": self.name, "text": texts[0]}))
        if unit := numbers.common_unit(texts):
            bare = re.compile(rf"\s*{re.escape(unit)}\s*")
            self.cells = [bare.sub("", cell, 1) if isinstance(cell, str) else cell for cell in self.cells]
            texts = [bare.sub("", text, 1) for text in texts]
            self.notes.append(
                Message(_("Column %(name)s is read without its %(unit)s sign."), {"name": self.name, "unit": unit})
            )
        marked = [text for text in texts if "." in text or "," in text]
        sure = [text for text in sampled(marked, 8000) if not EITHER_WAY.fullmatch(text)]
        votes = {mark: [text for text in sure if WITH_MARK[mark].fullmatch(text)] for mark in OTHER_MARK}
        if any(votes.values()):
            self.mark = max(votes, key=lambda mark: len(votes[mark]))
            self.groups = any(OTHER_MARK[self.mark] in text for text in votes[self.mark])
        else:
            self.doubtful = next(filter(EITHER_WAY.fullmatch, marked), "")

    def read(self, mark: str, groups: bool) -> Floats:
        if self.values is not None and (self.mark or self.doubtful[-4:-3] or mark) == mark:
            return self.values

        def value(cell: Cell) -> float:
            if isinstance(cell, float):
                return cell
            # Among 0,5 and 2,7, a lone 1.234 is as likely a slip as a thousand.
            return numbers.value_of(cell.strip(), mark) if groups or OTHER_MARK[mark] not in cell else np.nan

        return numbers.within_reach(np.fromiter(map(value, self.cells), np.float64, len(self.cells)))


def _means_thousands(column: _Numbers, columns: Sequence[_Numbers], comma_separated: bool) -> bool:
    """For a column in which every marked cell is like 1.234."""
    text, mark = column.doubtful, column.doubtful[-4]
    values = {"name": column.name, "text": text, "whole": text.replace(mark, "")}
    decimal_elsewhere = any(other.mark == mark for other in columns)
    groups_elsewhere = any(other.groups and other.mark != mark for other in columns)
    texts = [cell_text(cell).strip().lstrip("-+−–") for cell in sampled(column.cells, 2000)]
    hundreds = [int(it) for it in texts if len(it) == 3 and it.isdecimal()]
    wholes = [int(it[:-4]) for it in texts if EITHER_WAY.fullmatch(it)]
    # 820 among 2,090 and 4,977 is out of place unless those are thousands.
    stands_out = max(hundreds, default=0) > 10 * max(wholes, default=999)
    if decimal_elsewhere and not (groups_elsewhere or stands_out):
        return False
    if groups_elsewhere and not decimal_elsewhere:
        column.notes.append(Message(_("In column %(name)s, %(text)s is read as %(whole)s."), values))
        return True
    others_differ = any(other.mark for other in columns)
    if groups_elsewhere or hundreds or (mark == "," and (others_differ or comma_separated)):
        raise Question(_("In column %(name)s, is %(text)s a decimal number, or is it %(whole)s?"), **values).offering(
            [
                (Message(_("A decimal number")), {"thousands": False}),
                (Message(_("It is %(whole)s"), values), {"thousands": True}),
            ]
        )
    if others_differ:
        column.notes.append(Message(_("In column %(name)s, %(text)s is read as a decimal, not as %(whole)s."), values))
    return False


@dataclass(frozen=True)
class Typed:
    columns: list[Column]
    marks: set[str]  # the decimal marks that were met
    notes: list[Message]


def typed(
    names: Sequence[str], cells: Sequence[Sequence[Cell]], texts: dict[int, bool], overrides: Overrides, joiner: str
) -> Typed:
    """`texts` has the columns that must be text, and whether each may have empty cells."""
    by_place = giving_way(enumerate(cells))
    numeric = {at: _Numbers(names[at], own) for at, own in by_place if at not in texts and _holds_numbers(own)}
    columns, marks, notes = [], set(), []
    for at, name in giving_way(enumerate(names)):
        if (column := numeric.get(at)) is None:
            columns.append(one_spelling(_text_column(name, cells[at], texts.get(at, False)), overrides.merge_labels))
            notes += [] if at in texts else _nearly_numbers(columns[-1])
            continue
        mark, groups = column.mark or ".", column.groups
        if overrides.decimal:
            mark, groups = "," if overrides.decimal == "comma" else ".", True
        elif column.doubtful:
            told = overrides.thousands
            groups = _means_thousands(column, list(numeric.values()), joiner == ",") if told is None else told
            mark = OTHER_MARK[column.doubtful[-4]] if groups else column.doubtful[-4]
        if column.mark or column.doubtful:
            marks.add(mark)
        columns.append(Column(name, column.read(mark, groups)))
    return Typed(columns, marks, notes + [note for column in numeric.values() for note in column.notes])
