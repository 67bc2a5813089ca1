"""A titled table, ready to be written to a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from app.figures.chart import Text


class Proportion(float):
    """A number that is written in per cent: 0.5 as 50%."""


@dataclass(frozen=True)
class Sheet:
    """In the title and the head a plain string is marked text, and is translated. In a row it is the user's own.

    A cell may also be a Message, a number, a truth value, or None for a blank.
    """

    title: Text
    head: Sequence[Text | float]
    rows: Sequence[Sequence[Any]]
