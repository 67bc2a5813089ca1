"""A column that says which rows are for training, validation and test."""

from collections.abc import Mapping

import numpy as np

from app.data.categories import cell_text
from app.data.layout import PARTS, Part
from app.data.table import Column
from app.engine.arrays import Integers
from app.engine.messages import Refusal, _

_WORDS: dict[Part, str] = {
    "training": "tr trn train training treino treinamento",
    "validation": "v va vl val valid validation validação validacao dev",
    "test": "te ts tt tst test testing teste",
}
_USUAL = {word: part for part, words in _WORDS.items() for word in words.split()}


def meanings(column: Column, given: Mapping[str, Part]) -> dict[str, Part | None]:
    """Each of the column's values, and its part if that is known."""
    return {text: given.get(text) or _USUAL.get(text.lower()) for text in map(cell_text, column.distinct())}


def part_of_row(column: Column, given: Mapping[str, Part]) -> Integers:
    """0 for training, 1 for validation and 2 for test."""
    numbers = []
    for text, part in meanings(column, given).items():
        if part is None:
            raise Refusal(
                _("The split column %(name)s has “%(value)s”. Say whether that means training, validation or test."),
                name=column.name,
                value=text[:40],
            )
        numbers.append(list(PARTS).index(part))
    if 0 not in numbers:
        raise Refusal(_("The split column %(name)s leaves no row for training."), name=column.name)
    return np.array(numbers)[np.unique(column.values, return_inverse=True)[1]]
