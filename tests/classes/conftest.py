import itertools

import pytest

from tests.classes.room import Room

_HOSTS = itertools.count(1)


@pytest.fixture
def room(client, monkeypatch):
    """Each test's requests seem to come from an address of its own, so that wrong codes do not add up across tests."""
    client.cookies.clear()
    address = f"room {next(_HOSTS)}"
    monkeypatch.setattr("app.web.joining.address_of", lambda request: request.headers.get("x-test-address", address))
    return Room(client)
