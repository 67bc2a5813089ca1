"""Labels as people type them: with spaces inside, and not always spelled alike."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import groupby

import numpy as np

from app.data.categories import folded
from app.data.reading.blocks import is_comment
from app.data.reading.grid import Grid, Row, sampled
from app.data.reading.numbers import is_number, is_word
from app.data.reading.overrides import Question
from app.data.table import Column
from app.data.targets import MAX_CLASSES
from app.engine.messages import Message, _


def _words_joined(row: Row) -> Row:
    """5.1 Iris setosa 3.5"""
    return [cell for words, run in groupby(row, is_word) for cell in ([" ".join(map(str, run))] if words else run)]


def _tail_joined(row: Row) -> Row:
    """5.1 3.5 Class 2"""
    first = next((at for at, cell in enumerate(row) if is_word(cell)), 0)
    return [*row[:first], " ".join(map(str, row[first:]))] if first else row


def _shape(row: Row) -> tuple[bool, ...]:
    return tuple(map(is_word, row))


def _fitting_shape(rows: list[Row], sample: list[Row], join: Callable[[Row], Row]) -> tuple[bool, ...]:
    """The shape of the joined rows, if the header or the rows themselves show that they are to be joined."""
    shape, count = Counter(_shape(join(row)) for row in sample).most_common(1)[0]
    cut = [row for row in sample if _shape(join(row)) == shape]
    widths = set(map(len, cut))
    if widths == {len(shape)} or 4 * count < 3 * len(sample):
        return ()
    first = next(at for at, row in enumerate(rows) if _shape(join(row)) == shape)
    names = len(rows[first - 1]) if first else 0
    # R writes no name over its row labels, which are words or whole numbers, each used once.
    row_labels = widths == {names + 1} and len({row[0] for row in cut}) == len(cut) and str(cut[0][0]).isalnum()
    same_opening = len({row[shape.index(True)] for row in cut}) == 1 < len(cut)
    if names == len(shape):
        return () if row_labels and not same_opening else shape
    return shape if names not in widths and join is _words_joined and (len(widths) > 1 or same_opening) else ()


def rejoin_labels(grid: Grid) -> None:
    """In a file that was cut at every space."""
    rows = [row for row in grid.rows if row and not is_comment(row)]
    sample = [row for row in sampled(rows, 50) if any(map(is_number, row))]
    if 2 * sum(any(map(is_word, row)) for row in sample) <= len(sample):
        return
    for join in (_words_joined, _tail_joined):
        if shape := _fitting_shape(rows, sample, join):
            for row in rows:
                if len(row) > len(shape) and _shape(joined := join(row)) == shape:
                    example = next(cell for cell in joined if cell not in row)
                    row[:] = joined
            told = _("“%(text)s” is read as one label. To cut it at its spaces, choose Spaces as the separator.")
            grid.notes.append(Message(told, {"text": str(example)[:40]}))
            return


def one_spelling(column: Column, merge: bool | None) -> Column:
    """Sim and sim are usually one class, but among letters A and a are two."""
    if merge is False or len(column.texts) > MAX_CLASSES:
        return column
    spellings = defaultdict(list)
    for place, text in enumerate(column.texts):
        spellings[folded(text)].append(place)
    alike = [places for places in spellings.values() if len(places) > 1]
    if not alike:
        return column
    if merge is None:
        first, second = (column.texts[place][:40] for place in alike[0][:2])
        asked = _("In column %(name)s, are “%(first)s” and “%(second)s” the same thing?")
        raise Question(asked, name=column.name, first=first, second=second).offering(
            [
                (Message(_("Yes: capitals and accents do not matter")), {"merge_labels": True}),
                (Message(_("No: they are different")), {"merge_labels": False}),
            ]
        )
    known, texts = ~np.isnan(column.values), list(column.texts)
    counts = np.bincount(column.values[known].astype(np.int64), minlength=len(texts))
    for places in alike:
        for place in places:
            texts[place] = column.texts[places[counts[places].argmax()]]
    merged = Column.of_texts(column.name, texts)
    values = np.where(known, merged.values[np.nan_to_num(column.values).astype(np.int64)], np.nan)
    return Column(column.name, values, merged.texts)
