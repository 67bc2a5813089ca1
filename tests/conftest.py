import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import ServerSettings
from tests.client import Api


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    with TestClient(create_app(ServerSettings(data_dir=tmp_path_factory.mktemp("data")))) as client:
        yield client


@pytest.fixture
def api(client):
    """The API, in a workspace of its own."""
    client.cookies.clear()
    return Api(client)
