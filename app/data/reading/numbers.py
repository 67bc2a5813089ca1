"""Numbers as people write them."""

import re
from collections.abc import Sequence

import numpy as np

from app.data.table import Cell
from app.data.tables import LARGEST_VALUE
from app.engine.arrays import Floats

_THIN = "\u00a0\u202f\u2009'"
_FOR_PYTHON = str.maketrans("−–dD", "--ee")


def _written_with(mark: str, groupers: str) -> str:
    return (
        rf"[-+−–]?(?:(?:[1-9]\d{{0,2}}(?:[{groupers}]\d{{3}})+|\d+)(?:[{mark}]\d+|\.(?<=[{mark}]))?|[{mark}]\d+)"
        r"(?:(?:[eE][-+−]?|[dD][-+])\d+)?"  # Fortran writes 1.0D+00
    )


OTHER_MARK = {".": ",", ",": "."}
WITH_MARK = {mark: re.compile(_written_with(mark, other + _THIN)) for mark, other in OTHER_MARK.items()}
EITHER_WAY = re.compile(r"[-+−–]?[1-9]\d{0,2}[.,]\d{3}")  # 1.234 and 1,234
_ANY = "|".join(pattern.pattern for pattern in WITH_MARK.values())
SPACED = re.compile(r"[-+−]?[1-9]\d{0,2}(?: \d{3})+([.,]\d+)?")  # without decimals, it may be a damaged 1.234
_CURRENCY = r"(?:R\$|US\$|[$€£])"
# Also what is plainly meant as a number, though it may not be read as one: (1.5), 1.5- and 12%.
_MEANT = re.compile(rf"\s*\(?-?(?:{_CURRENCY}\s*)?(?:{_ANY}|[1-9]\d{{0,2}}(?: \d{{3}})+[.,]\d+)(?:\s?[-%€)])?\s*")
_UNIT = re.compile(rf"{_CURRENCY}|%")
_MISSING = re.compile(
    r"\s*(|[-–—?.*]+|n/?[ad]|[-+]?(nan|inf|infinity)|null|none|#[\w/]+[!?]|#N/[AD])\s*", re.IGNORECASE
)
UNKNOWN = re.compile(r"\?|NA|[Nn]/[AaDd]|NaN|nan|#[\w/]+[!?]|#N/[AD]")  # no one names a class so, unlike "-" and "none"


def is_number(cell: Cell) -> bool:
    return isinstance(cell, float) or _MEANT.fullmatch(cell) is not None


def is_missing(cell: Cell) -> bool:
    """Empty, or what programs write where they have no number."""
    return isinstance(cell, str) and _MISSING.fullmatch(cell) is not None


def is_placeholder(cell: Cell) -> bool:
    """Missing in a way that no rule or unit is written."""
    return is_missing(cell) and bool(str(cell).strip(" -–—.*"))


def is_word(cell: Cell) -> bool:
    return not (is_number(cell) or is_missing(cell))


def common_unit(texts: Sequence[str]) -> str:
    """The % or currency sign that every one of these carries."""
    found = _UNIT.search(texts[0]) if texts else None
    return found[0] if found and all(found[0] in text for text in texts) else ""


def value_of(text: str, mark: str) -> float:
    """NaN if it is not a number with that decimal mark."""
    if not WITH_MARK[mark].fullmatch(text):
        return np.nan
    return float(re.sub(f"[{OTHER_MARK[mark]}{_THIN}]", "", text).replace(",", ".").translate(_FOR_PYTHON))


def _float_or_nan(cell: Cell) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def within_reach(values: Floats) -> Floats:
    return np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)


def plain_values(cells: Sequence[Cell]) -> Floats | None:
    """The quick way, for a column in which Python itself reads every cell that is a number at all."""
    try:
        values = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        values = np.fromiter(map(_float_or_nan, cells), np.float64, len(cells))
    return (
        None if any(is_number(cells[at]) for at in np.flatnonzero(np.isnan(values)).tolist()) else within_reach(values)
    )
