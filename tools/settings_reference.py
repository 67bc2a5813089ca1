"""Writes docs/settings.md from the declarations. Run it as `python -m tools.settings_reference`."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from app.data.choice import DataChoice
from app.engine.registry import MODELS
from app.engine.settings import Shown
from app.engine.stopping import StopRules

PAGE = Path(__file__).parents[1] / "docs/settings.md"
_OPENING = """# Settings

<!-- Written by `python -m tools.settings_reference`. Edit the declarations, not this page. -->

A setting that you give overrides the preset, which overrides the default. A few defaults give way to what suits
the data ([Models](models.md#defaults)); a network's state lists the values in force.
"""
_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def _code(value: Any) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _values(schema: dict[str, Any], empty: str) -> str:
    if "anyOf" in schema:
        return "; ".join(_values(option, empty) for option in schema["anyOf"])
    if "const" in schema:
        return _code(schema["const"])
    if "enum" in schema:
        return ", ".join(map(_code, schema["enum"]))
    if schema["type"] == "null":
        return f"`null`: {empty}" if empty else "`null`"
    if schema["type"] == "array":
        most = f" of up to {schema['maxItems']}" if "maxItems" in schema else ""
        return f"list{most}: {_values(schema.get('items', {'type': 'any'}), empty)}"
    bounds = ", ".join(f"{sign} {schema[key]:,.16g}" for key, sign in _BOUNDS.items() if key in schema)
    return f"{schema['type']} {bounds}".strip()


def _meaning(shown: Shown) -> str:
    conditions = [f"`{name}` {' or '.join(map(_code, values))}" for name, values in shown.only_when.items()]
    only = f" Only with {', or '.join(conditions)}." if conditions else ""
    return f"{shown.label}. {shown.help}{only}{' Starts a new run.' * shown.new_run}"


def _table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def _fields(declared: type[BaseModel]) -> str:
    schemas = declared.model_json_schema()["properties"]
    rows = [
        [_code(name), _code(field.default), _values(schemas[name], shown.empty), _meaning(shown)]
        for name, field in declared.model_fields.items()
        for shown in field.metadata
        if isinstance(shown, Shown)
    ]
    return _table(["Setting", "Default", "Values", "Meaning"], rows)


def page() -> str:
    parts = [_OPENING]
    for model in MODELS.values():
        parts += [f"## {model.title} (`{model.name}`)\n\n{model.summary}\n", _fields(model.settings_class)]
        presets = [
            [_code(preset), ", ".join(f"`{name}` {_code(value)}" for name, value in chosen.items())]
            for preset, chosen in model.presets.items()
        ]
        parts += [_table(["Preset", "Sets, besides no scaling and no shuffling"], presets)] if presets else []
    parts += ["## Stop rules\n\nEach model has defaults of its own ([Models](models.md#stop-rules)).\n"]
    parts += [_fields(StopRules), "## Data options\n\nThese go beside `name` in `dataset`.\n", _fields(DataChoice)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
