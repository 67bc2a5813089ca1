import importlib
import os
from importlib.util import find_spec

import pytest
from fastapi.testclient import TestClient

from app.engine.registry import MODELS
from app.main import create_app
from app.settings import ServerSettings
from tests import nginx
from tests.client import Api
from tests.postgresql import PostgreSQL, programs
from tests.server import Server


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="keep every lab's data in PostgreSQL, not in SQLite")
    parser.addoption("--kills", type=int, default=3, help="how often the test of kill -9 under load kills the server")
    parser.addoption("--fuzz", type=int, default=1, help="how many times as many cases tests/fuzzing tries")


def needs(found, name):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


@pytest.fixture(scope="session")
def behind_nginx(server, tmp_path_factory):
    """Two replicas on one database, and the proxy in front of them."""
    needs(nginx.PROGRAM, "nginx")
    settings = {"root_path": nginx.PREFIX, "database_url": server.database_url, "log_requests": True}
    with (
        Server(tmp_path_factory.mktemp("replica"), **settings) as one,
        Server(tmp_path_factory.mktemp("replica"), **settings) as other,
        nginx.Nginx(tmp_path_factory.mktemp("nginx"), [one, other]) as proxy,
    ):
        yield proxy


@pytest.fixture(scope="session")
def onnxruntime():
    needs(find_spec("onnxruntime"), "onnxruntime")
    return importlib.import_module("onnxruntime")


@pytest.fixture(scope="session")
def postgresql():
    needs(programs(), "PostgreSQL")
    with PostgreSQL() as running:
        yield running


@pytest.fixture(scope="session", autouse=True)
def _databases(request):
    """No test sees the settings of a real lab. With --postgresql, each data folder stands for a database there."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SOMALAB_")]:
            patch.delenv(name)
        if request.config.getoption("--postgresql"):
            running, usual = request.getfixturevalue("postgresql"), ServerSettings.prepare_database_url
            patch.setattr(
                ServerSettings,
                "prepare_database_url",
                lambda settings: usual(settings) if settings.database_url else running.url_for(settings.data_dir),
            )
        yield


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
