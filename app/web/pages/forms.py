"""Form fields made from a pydantic model's declarations, and typed text read back for them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel

from app.engine.messages import Refusal, _
from app.engine.settings import Shown, shown
from app.web.language import Language, read_number, read_numbers

Kind = Literal["choice", "choices", "switch", "number", "numbers"]


@dataclass(frozen=True)
class Shape:
    kind: Kind
    whole: bool
    optional: bool


@dataclass(frozen=True)
class FormField:
    name: str  # with its group, as in "settings.momentum"
    shown: Shown
    kind: Kind
    value: Any
    locked: bool = False  # by an assignment


@cache
def _shapes(model: type[BaseModel]) -> Mapping[str, Shape]:
    shapes = {}
    for name, declared in model.model_json_schema()["properties"].items():
        if "const" in declared:  # nothing to choose
            continue
        schema = declared.get("anyOf", [declared])[0]
        item, many = schema.get("items", schema), "items" in schema
        kinds: tuple[Kind, Kind] = ("choice", "choices") if "enum" in item else ("number", "numbers")
        kind = "switch" if item.get("type") == "boolean" else kinds[many]
        shapes[name] = Shape(kind, item.get("type") == "integer", "anyOf" in declared)
    return shapes


def as_text(value: Any, language: Language) -> str:
    if isinstance(value, list):
        return "; ".join(as_text(item, language) for item in value)
    return "" if value is None else language.exact(value) if isinstance(value, float) else str(value)


def shape_of(model: type[BaseModel], name: str) -> Shape:
    return _shapes(model)[name]


def form_fields(group: str, values: BaseModel, language: Language, leave_out: Collection[str] = ()) -> list[FormField]:
    """Those that matter with the present values."""
    fields = []
    for name, shape in _shapes(type(values)).items():
        if name not in leave_out and (look := shown(type(values), name)).applies(values):
            value = getattr(values, name)
            typed = shape.kind in ("number", "numbers")
            fields.append(FormField(f"{group}.{name}", look, shape.kind, as_text(value, language) if typed else value))
    return fields


def read_field(model: type[BaseModel], name: str, given: Any) -> Any:
    shape = _shapes(model).get(name)
    if shape is None:
        raise Refusal(_("%(field)s is not a known field. /docs lists the fields."), field=name)
    if shape.kind == "numbers":
        return read_numbers(str(given), shape.whole)
    if shape.kind == "number":
        return None if shape.optional and not str(given).strip() else read_number(str(given), shape.whole)
    return given
