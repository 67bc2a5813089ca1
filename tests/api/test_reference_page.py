"""/docs"""

import re

import pytest
from bs4 import BeautifulSoup

from app.main import app
from tests.api.openapi import operations

XOR, MEMORY = {"model": "mlp", "dataset": "xor"}, {"model": "hopfield", "dataset": "six_units"}
ON_NETWORKS = [call for call in operations(app.openapi()) if call.path.startswith("/api/networks")]


@pytest.mark.parametrize(("call", "body"), [(call, body) for call in ON_NETWORKS for body in call.examples], ids=str)
def test_every_example_runs(api, call, body):
    network = api.post(api.create(**MEMORY if call.path.endswith(("/patterns", "/recall")) else XOR, seed=1), "step")
    response = call.send(api, network, body)
    assert response.is_success, response.text


def test_the_page_loads_only_our_own_files(client):
    response = client.get("/docs")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert not re.search(r"https?://|['\"]//", response.text)
    files = [
        tag.get("src") or tag["href"] for tag in BeautifulSoup(response.text, "html.parser").select("[src],[href]")
    ]
    assert {name.rpartition(".")[2] for name in files} >= {"js", "css"}
    for name in files:
        assert client.get(name).status_code == 200, name
