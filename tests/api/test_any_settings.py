"""Whatever a model's schema allows is either refused with a cause or answered in finite numbers."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.engine.registry import MODELS


def allowed_by(schema):
    """Values over the whole range, ends included; but small counts, to keep it quick."""
    if "anyOf" in schema:
        return st.one_of(*map(allowed_by, schema["anyOf"]))
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    low = schema.get("minimum", schema.get("exclusiveMinimum", 0))
    high = schema.get("maximum", schema.get("exclusiveMaximum", 1e300))
    if schema["type"] == "array":
        shortest = schema.get("minItems", 0)
        return st.lists(allowed_by(schema.get("items", {"type": "integer"})), min_size=shortest, max_size=shortest + 2)
    if schema["type"] == "integer":
        return st.integers(low, min(high, low + 9))
    if schema["type"] == "number":
        return st.floats(low, high, exclude_min="exclusiveMinimum" in schema, exclude_max="exclusiveMaximum" in schema)
    return {"boolean": st.booleans(), "null": st.none(), "string": st.text(max_size=5)}[schema["type"]]


def some_settings(model):
    schemas = model.settings_class.model_json_schema()["properties"]
    names = st.lists(st.sampled_from(list(schemas)), min_size=1, max_size=5, unique=True)
    return names.flatmap(lambda chosen: st.fixed_dictionaries({name: allowed_by(schemas[name]) for name in chosen}))


def answer(api, method, path, body=None):
    response = api.request(method, path, body)
    assert response.is_success or response.status_code in (409, 422), response.text
    document = response.json()
    json.dumps(document, allow_nan=False)
    if response.is_success:  # pydantic writes NaN as null
        assert "null" not in json.dumps([document.get(name, 0) for name in ("weights", "metrics", "error")])
    return document


@pytest.mark.parametrize("name", MODELS)
@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_setting_breaks_the_server(api, name, data):
    model = MODELS[name]
    chosen = model.example.get("settings", {}) | data.draw(some_settings(model))
    state = answer(api, "POST", "/networks", {**model.example, "model": name, "seed": 1, "settings": chosen})
    if "id" in state:
        path = f"/networks/{state['id']}"
        answer(api, "POST", f"{path}/step", {"count": 50})
        answer(api, "PATCH", path, {"settings": data.draw(some_settings(model))})
        answer(api, "POST", f"{path}/step", {"count": 50})
        answer(api, "GET", f"{path}/history")
        answer(api, "GET", f"{path}/trace")
