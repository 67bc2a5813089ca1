"""The import's checks refuse nothing that the lab itself can make."""

import contextlib
import os

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.lab import notebook
from tests.api.test_any_settings import some_settings
from tests.exports.recipes import RECIPES, create
from tests.exports.test_round_trip import elsewhere
from tests.test_contract import bits


@pytest.mark.parametrize("name", RECIPES)
@settings(
    derandomize=True,
    deadline=None,
    max_examples=int(os.environ.get("SETTINGS", 6)),
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(data=st.data())
def test_a_run_under_changing_settings_imports_and_goes_on(name, data):
    network = create(name)
    for restart in (True, False, False):
        with contextlib.suppress(Refusal):
            chosen = data.draw(some_settings(MODELS[network.recipe.model]))
            network = notebook.edit(network, settings=chosen, restart=restart)
        notebook.step(network, count=data.draw(st.integers(1, 30)))
    twin = elsewhere(network)
    assert bits(notebook.step(twin, count=20)) == bits(notebook.step(network, count=20))
