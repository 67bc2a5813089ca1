"""Patterns come as 0/1 or as ±1. Rules work on ±1, and answers go back to the form that came in."""

import numpy as np

from app.engine.arrays import Floats
from app.engine.messages import Refusal, _


def check_levels(rows: Floats, field: str, allowed: tuple[float, ...]) -> None:
    for row, column in np.argwhere(~np.isin(rows, allowed))[:1]:
        raise Refusal(
            _("%(field)s: row %(row)s, column %(column)s is %(value)s. Patterns are made of 0 and 1, or of −1 and 1."),
            field=field,
            row=int(row) + 1,
            column=int(column) + 1,
            value=float(rows[row, column]),
        )


def low_of(rows: Floats) -> float:
    return -1.0 if rows.min(initial=0) < 0 else 0.0


def check_patterns(rows: Floats, field: str) -> None:
    check_levels(rows, field, (low_of(rows), 1.0))


def signed(rows: Floats, low: float) -> Floats:
    """As ±1. A value half-way between the levels is unknown, and becomes 0."""
    return rows + 0.0 if low < 0 else 2 * rows - 1


def in_form(rows: Floats, low: float) -> Floats:
    """Back from ±1. An undecided unit is silent, so it reads 0 in either form."""
    return rows + 0.0 if low < 0 else (rows > 0).astype(np.float64)
