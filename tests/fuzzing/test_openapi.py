"""schemathesis on every call of the OpenAPI document, with real ids: no 500, no hang, and answers as documented."""

import json
import re

import pytest
import requests
import schemathesis
from hypothesis import note
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from app.main import app
from tests.api.openapi import operations
from tests.client import Api
from tests.fuzzing.belongings import TABLE, Belongings, image
from tests.fuzzing.conftest import HANG_SECONDS
from tests.fuzzing.values import spoiled

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
CALLS = list(operations(app.openapi()))
MEMORIES = ["hopfield", "bam", "hamming", "associator", "boltzmann"]
# All by the last word of a call's path.
ONLY_FOR = {
    **dict.fromkeys(("patterns", "{index}", "recall"), MEMORIES),
    **dict.fromkeys(("units", "undo"), ("kohonen", "lvq", "competitive")),
}
PREPARATIONS = {
    "forecast": Belongings.forecast_a_series,
    "compression": Belongings.compress_an_image,
    "undo": lambda own: own.api.patch(own.network, settings={"shuffle": False}),
}
SOUND_BODIES = {
    "from-rows": lambda own: {"rows": [[1, 2, "a"], [3, 4, "b"]]},
    "from-edits": lambda own: {"dataset": own.dataset_id},
    "from-truth-table": lambda own: {"outputs": [[0, 1, 1, 0]]},
    "from-points": lambda own: {"strokes": [{"path": [[0, 1]]}, {"tool": "spray", "label": 1, "path": [[1, 0]]}]},
    "from-patterns": lambda own: {"rows": 2, "columns": 2, "patterns": [{"pixels": [[1, -1], [-1, 1]]}]},
    "pixels": lambda own: {"file": image("PNG"), "rows": 4, "columns": 4},
    "from-image": lambda own: {"file": image("PNG")},
    **dict.fromkeys(("datasets", "preview"), lambda own: {"file": TABLE.encode()}),
    **dict.fromkeys(("predict", "sensitivity", "recall", "patterns"), lambda own: {"inputs": [own.row()]}),
    "answer": lambda own: {"inputs": own.row()},
    "test": lambda own: {"rows": [own.row()]},
    "classes": lambda own: {"name": "Tuesdays"},
    "join": lambda own: {"code": own.of_class["code"], "name": "Student 2"},
    "return": lambda own: {"code": own.return_code()},
    "assignments": lambda own: {"title": "First", "network": own.network_id},
}


@pytest.fixture(scope="module")
def schema():
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_dict(app.openapi(), config=config)


@pytest.fixture(scope="module")
def session():
    with requests.Session() as made:
        made.trust_env = False
        yield made


def crossed(generated, sound, own):
    """A generated body seldom names anything that exists, so most take only some of its fields."""
    chance = own.chance
    body = sound | {name: value for name, value in generated.items() if chance.random() < 0.3}
    real = {"dataset": lambda: own.dataset_id, "network": lambda: own.network_id, "lesson": lambda: own.lesson["id"]}
    return body | {name: real[name]() for name in real if name in body and chance.random() < 0.5}


def shorten_wait(values):
    """A call that was asked to wait for ten minutes is no hang."""
    if isinstance(values, dict) and re.fullmatch(r"\d{1,3}(\.\d*)?", str(values.get("wait"))):
        values["wait"] = min(float(values["wait"]), 0.2)


def asker(action, own):
    if action in ("work", "hand-ins"):
        return own.chance.choice([own.student, own.student, own.api])
    return Api(own.api.client) if action in ("join", "return", "current") else own.api


@pytest.mark.parametrize("call", CALLS, ids=str)
def test_any_request_gets_a_documented_answer(lab, caller, fuzz, schema, session, call):
    operation, action = schema[call.path][call.method], call.path.rpartition("/")[2]
    cases = st.one_of(operation.as_strategy(mode) for mode in schemathesis.GenerationMode)

    def attempt(draw, chance):
        case, sent = draw(cases), {}
        own = Belongings(caller, chance, chance.choice(ONLY_FOR.get(action, [None])))
        if action in PREPARATIONS:
            PREPARATIONS[action](own)
        for name in re.findall(r"{(\w+)}", call.path):
            if chance.random() < 0.9:
                case.path_parameters[name] = own.id_for(name)
        if isinstance(case.body, dict) and chance.random() < 0.75:
            sound = SOUND_BODIES[action](own) if action in SOUND_BODIES else chance.choice(call.examples or [{}])
            case.body = crossed(case.body, sound, own)
        if action == "train":
            case.query = {"wait": 1} | (case.query or {})
        for values in (case.query, case.body):
            shorten_wait(values)
        if case.media_type == "application/json" and isinstance(case.body, dict) and chance.random() < 0.3:
            sent = {"json": None, "data": json.dumps(spoiled(case.body, chance))}  # NaN too, as Python clients send it
        token, language = asker(action, own).token, chance.choice(["en", "pt-BR"])
        headers = {"Authorization": f"Bearer {token}", "Accept-Language": language}
        note(f"{own.model}: {case.path_parameters} {case.query} {sent or case.body!r}")
        response = case.call(lab.url, session, headers, timeout=HANG_SECONDS, allow_redirects=False, **sent)
        case.validate_response(response, CHECKS)
        own.stop()

    fuzz(attempt, cases=4)
