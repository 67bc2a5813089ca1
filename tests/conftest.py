import pytest
from fastapi.testclient import TestClient

from app.engine.registry import MODELS
from app.main import create_app
from app.settings import ServerSettings
from tests.client import Api
from tests.server import Server


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    with TestClient(create_app(ServerSettings(data_dir=tmp_path_factory.mktemp("data")))) as client:
        yield client


@pytest.fixture
def api(client):
    """The API, in a workspace of its own."""
    client.cookies.clear()
    return Api(client)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real server whose kernels are compiled, so that no test waits for them."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        with running.client() as client:
            caller = Api(client)
            for name, model in MODELS.items():
                caller.create(model=name, **model.example)
        yield running
