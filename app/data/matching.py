"""A separate test table, read as the training set was: which columns are which, and their cells as numbers."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.data.building import table_of
from app.data.categories import InputColumn, cell_text, folded
from app.data.dataset import Dataset
from app.data.layout import Layout, Role
from app.data.split import Split
from app.data.suggestion import suggest
from app.data.table import Cell, Column, Table
from app.data.targets import Targets
from app.engine.arrays import Floats, Integers
from app.engine.messages import Message, Refusal, _

_NAMED = 10


@dataclass(frozen=True, eq=False)
class Matched:
    inputs: Floats  # of a series, its rows before they are windowed
    wanted: Floats | None  # None where the table has no labels
    layout: Layout  # the roles that the table's columns were given
    notes: list[Message]


def _key(name: str) -> str:
    """x₁, X1 and "x 1" are one name."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _listed(names: Sequence[str]) -> str:
    shown = names if len(names) <= _NAMED else [*names[: _NAMED - 3], "…", *names[-2:]]
    return ", ".join(name[:30] for name in shown) or "—"


def _is_whole(column: Column) -> bool:
    return not np.any(column.values % 1)


def _aside(table: Table) -> list[int]:
    """Columns that only count rows, give a bias or a split, or hold remarks."""
    return [at for at, role in enumerate(suggest(table)[0].roles) if role in ("ignore", "split")]


class _Pairing:
    """Pairs map a column of the training table to one of the test table."""

    def __init__(self, test: Table, dataset: Dataset) -> None:
        self.test, (self.training, layout) = test, table_of(dataset)
        self.roles, self.inputs, self.targets = layout.roles, layout.having("input"), layout.having("target")
        if layout.class_ranges:  # a test table gives such classes in a last column
            self.training = Table((*self.training.columns, Column.of_texts("d", ["?"])), self.training.has_header)
            self.roles, self.targets = [*self.roles, "target"], [len(self.roles)]
        if layout.series:
            self.inputs, self.targets = self.targets + self.inputs, []
        self.named = self._same_names()

    def _same_names(self) -> dict[int, int]:
        own, other = list(map(_key, self.training.names)), list(map(_key, self.test.names))
        if not (self.test.has_header and self.training.has_header) or any(
            len(set(it)) < len(it) for it in (own, other)
        ):
            return {}
        return {at: other.index(key) for at, key in enumerate(own) if key in other}

    def _strays(self) -> list[int]:
        """The test table's counter or bias column, and the like."""
        used = sorted(self.inputs + self.targets)
        whole = [at for at in used if _is_whole(self.training.columns[at])]
        # In a short table, an input of whole numbers can look like either.
        strays = [at for at in _aside(self.test) if at not in whole or len(self.test.columns) > len(used)]
        # A counter need not start at 1, if the training table begins with one too.
        leads = used[0] == 1 and 1 not in whole and _is_whole(self.training.columns[0])
        first = self.test.columns[0]
        # However short the table, 1, 2, ... is no input that had fractions in training.
        counts = (
            used[0] not in whole and not first.texts and np.array_equal(first.values, np.arange(len(first.values)) + 1)
        )
        return [0, *strays] if self.test.row_count > 1 and (counts or (leads and _is_whole(first))) else strays

    def by_position(self) -> dict[int, int] | None:
        every, width, strays = list(range(len(self.roles))), len(self.test.columns), self._strays()
        used, inputs = sorted(self.inputs + self.targets), sorted(self.inputs)
        unlabelled = [at for at in every if at not in self.targets]
        kept = [at for at in range(width) if at not in strays]
        # If the training table's ignored columns are of a kind that shows, `kept` is already without them.
        plain = set(every) - set(used) <= set(_aside(self.training))
        offers = [(own, kept) for own in (used, inputs)]
        if not (plain and any(len(own) == len(kept) for own, _kept in offers)):
            offers += [(own, list(range(width))) for own in (every, unlabelled)]
        found = [dict(zip(own, other, strict=True)) for own, other in offers if len(own) == len(other)]
        found = [{at: pairs[at] for at in used if at in pairs} for pairs in found]
        found = [it for it in found if all(self.named.get(at, to) == to for at, to in it.items())]
        return found[0] if found and all(pairs == found[0] for pairs in found) else None

    def pairs(self) -> tuple[dict[int, int], bool]:
        """And whether names decided."""
        has = [at in self.named for at in self.targets]
        by_name = all(at in self.named for at in self.inputs) and (all(has) or not any(has))
        if by_name and all(has):
            return self.named, True
        pairs = self.by_position()
        if pairs is None and not by_name:
            raise self._mismatch()
        return (self.named, True) if pairs is None else (pairs, by_name and len(pairs) == len(self.inputs))

    def _mismatch(self) -> Refusal:
        names = self.training.names
        refusal = Refusal(
            _(
                "The test data have %(width)s columns (%(test)s), but the network was trained on %(count)s inputs "
                "(%(inputs)s) and %(outputs)s targets (%(targets)s). Give the inputs, with all targets or none, "
                "under the same names or in the same order."
            ),
            width=len(self.test.columns),
            test=_listed(self.test.names),
            count=len(self.inputs),
            inputs=_listed([names[at] for at in self.inputs]),
            outputs=len(self.targets),
            targets=_listed([names[at] for at in self.targets]),
        )
        refusal.details |= {"test_columns": self.test.names, "training_columns": names}
        return refusal


def _places(column: Column, known: Sequence[Cell]) -> Integers:
    index = {cell_text(cell): place for place, cell in enumerate(known)}
    texts = list(map(cell_text, column.cells()))
    alike = {folded(text): text for text in index}
    if len(alike) == len(index):  # unless training told A from a
        spelled = {text: alike.get(folded(text), text) for text in column.texts}
        texts = [spelled.get(text, text) for text in texts]
    for row, text in enumerate(texts, 1):
        if text not in index:
            raise Refusal(
                _("Row %(row)s of the test data has “%(value)s” in column %(name)s, but training knew only %(known)s."),
                row=row,
                value=text[:40],
                name=column.name,
                known=_listed(list(index)),
            )
    return np.array([index[text] for text in texts])


def _numbers(column: Column) -> Floats:
    if column.texts:
        raise Refusal(_("Column %(name)s of the test data holds text, where training had numbers."), name=column.name)
    return column.values


def _wanted(columns: list[Column], targets: Targets) -> Floats:
    if targets.names:
        places = _places(columns[0], targets.names)
        return np.eye(len(targets.low))[places] if targets.kind == "one_hot" else places[:, None].astype(np.float64)
    for column, *levels in zip(columns, targets.low.tolist(), targets.high.tolist(), strict=True):
        if targets.are_classes:
            _places(column, levels)
    return np.column_stack([_numbers(column) for column in columns])


def match(test: Table, split: Split) -> Matched:
    """By name if the inputs' names are all there, else by position."""
    dataset = split.dataset
    pairing = _Pairing(test, dataset)
    pairs, by_name = pairing.pairs()
    inputs = [pairs[at] for at in pairing.inputs]
    targets = [pairs[at] for at in pairing.targets if at in pairs]
    blocks = [
        kind.code(_places(test.columns[at], kind.categories)) if kind.categories else _numbers(test.columns[at])
        for at, kind in zip(inputs, dataset.input_columns or [InputColumn("")] * len(inputs), strict=True)
    ]
    wanted = _wanted([test.columns[at] for at in targets], split.targets) if targets else None

    roles: list[Role] = ["ignore"] * len(test.columns)
    for own, at in pairs.items():
        roles[at] = pairing.roles[own] if at in inputs + targets else "ignore"
    notes = [Message(_("Columns were matched by name.") if by_name else _("Columns were matched by position."))]
    if unused := [name for name, role in zip(test.names, roles, strict=True) if role == "ignore"]:
        notes.append(Message(_("Columns not used: %(names)s."), {"names": _listed(unused)}))
    layout = Layout(roles=roles, picture=dataset.picture, series=dataset.series and test.row_count > 1)
    return Matched(np.column_stack(blocks), wanted, layout, notes)
