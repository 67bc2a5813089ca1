"""Pydantic's findings as sentences that name the field, the value and what would be right."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from app.engine.messages import Message, Refusal, _

_WHOLE, _NUMBER = _("must be a whole number"), _("must be a number")
_BOOLEAN, _OBJECT = _("must be true or false"), _("must be an object")
_RULES = {
    "greater_than": _("must be more than %(gt)s"),
    "greater_than_equal": _("must be at least %(ge)s"),
    "less_than": _("must be less than %(lt)s"),
    "less_than_equal": _("must be at most %(le)s"),
    "literal_error": _("must be one of %(expected)s"),
    "too_long": _("must have at most %(max_length)s items"),
    "too_short": _("must have at least %(min_length)s items"),
    "string_too_long": _("must have at most %(max_length)s characters"),
    "string_too_short": _("must not be empty"),
    "string_pattern_mismatch": _("must be one line of plain text"),
    "finite_number": _("must be a finite number"),
    "string_type": _("must be text"),
    "list_type": _("must be a list"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float", "int_parsing_size"), _WHOLE),
    **dict.fromkeys(("float_type", "float_parsing"), _NUMBER),
    **dict.fromkeys(("bool_type", "bool_parsing"), _BOOLEAN),
    **dict.fromkeys(("dict_type", "model_type", "model_attributes_type"), _OBJECT),
}


def _field(location: Sequence[str | int]) -> str:
    # Names in angle brackets only tell a union's members apart.
    parts = [f"[{part}]" if isinstance(part, int) else f".{part}" for part in location if str(part)[:1] != "<"]
    return "".join(parts).removeprefix(".") or "body"


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 60 else text[:57] + "..."


def refusal_for(errors: Sequence[Mapping[str, Any]], within: Sequence[str] = (), known: Sequence[str] = ()) -> Refusal:
    """The first fault. `details` has its place, for a form to point at."""
    error = errors[0]
    location = [*within, *error["loc"]]
    field, kind = _field(location), error["type"]
    if kind == "missing":
        refusal = Refusal(_("%(field)s is required."), field=field)
    elif isinstance(cause := error.get("ctx", {}).get("error"), Refusal):  # a validator's own words
        refusal = Refusal("%(field)s: %(cause)s", field=field, cause=cause.message)
    elif kind == "extra_forbidden" and known:
        refusal = Refusal(_("%(field)s is not known. Choose from %(names)s."), field=field, names=", ".join(known))
    elif kind == "extra_forbidden":
        refusal = Refusal(_("%(field)s is not a known field. /docs lists the fields."), field=field)
    else:
        limits = {name: value for name, value in error.get("ctx", {}).items() if name != "error"}
        if "expected" in limits:
            limits["expected"] = limits["expected"].replace(" or ", ", ")
        rule = Message(_RULES.get(kind, _("is not valid")), limits)
        refusal = Refusal(
            _("%(field)s is %(value)s, but %(rule)s."), field=field, value=_shown(error["input"]), rule=rule
        )
    refusal.details["field"] = field
    return refusal


@contextmanager
def refusing(*within: str, known: Sequence[str] = ()) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise refusal_for(error.errors(), within, known) from None
