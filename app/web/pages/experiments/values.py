"""The values of a varied setting, as typed: a list, or a list's beginning, three dots and its end."""

import contextlib
import math
import re
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from app.engine.messages import Refusal, _
from app.lab.experiments.planning import Variable
from app.lab.experiments.requests import Range
from app.web.language import Language, read_number, read_numbers
from app.web.pages.forms import as_text, shape_of

_DOTS = re.compile(r"[\s;,]*(?:\.{2,}|…)[\s;,]*")
_BY = re.compile(r"\s*[x×]\s*", re.IGNORECASE)


def _range(head: list[float], tail: list[float]) -> Range:
    if head and len(tail) == 1:
        first, second, *_more = (Decimal(repr(it)) for it in [*head, head[0] + math.copysign(1, tail[0] - head[0])])
        ranges = [Range(first=head[0], last=tail[0], step=float(second - first))]
        if len(head) > 2 and first * second > 0:
            ranges.append(Range(first=head[0], last=tail[0], factor=float(second / first)))
        # The last one that gives the third value is meant; with fewer than three, that is the one by steps.
        return ranges[-1] if len(head) > 2 and not math.isclose(head[2] - head[1], head[1] - head[0]) else ranges[0]
    raise Refusal(_("Write a range like 2 ... 8, or 0.1; 0.2 ... 0.9, or 1; 10; 100 ... 10000."))


def read_values(variable: Variable, given: list[str]) -> list[Any]:
    shape = shape_of(variable.owner, variable.field)
    if shape.kind in ("choice", "switch"):
        return given
    text = " ".join(given)
    if len(ends := _DOTS.split(text, maxsplit=1)) == 2:
        head = read_numbers(ends[0], shape.whole)
        values = _range(head, read_numbers(ends[1], shape.whole)).listed()
        if len(values) < len(head) or not all(map(math.isclose, head, values, strict=False)):
            raise Refusal(_("The values before the dots must grow by one step, or by one factor, towards the last."))
        return values
    if shape.kind == "numbers" and _BY.search(text):
        items = re.split(r"[;,\s]+" if shape.whole else r";|,?\s+", _BY.sub("×", text).strip())
        return [[read_number(it, shape.whole) for it in item.split("×")] for item in items if item]
    return read_numbers(text, shape.whole)


def values_text(values: list[Any], language: Language) -> str:
    items = [it if isinstance(it, list) else [it] for it in values]
    return "; ".join("×".join(as_text(it, language) for it in item) for item in items)


def suggested(variable: Variable, present: Any) -> list[Any]:
    """The present value, and others around it that the setting takes."""
    shape = shape_of(variable.owner, variable.field)

    def times(value: Any, factor: float) -> Any:
        if isinstance(value, list):
            return [times(it, factor) for it in value]
        return math.ceil(value * factor) if shape.whole else float(f"{value * factor:.6g}")

    offers = [times(present, it) for it in (0.5, 1, 2)] if present else [0, 1, 2] if shape.whole else [0, 0.5, 0.9]
    values: list[Any] = []
    for offer in offers:
        with contextlib.suppress(ValidationError):
            values += [it for it in variable.checked([offer]) if it not in values]
    return values
