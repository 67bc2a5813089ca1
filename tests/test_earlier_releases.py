"""What each release stored still opens whole, and goes on training. `python -m tools.fixtures` adds a release."""

import json
import zipfile
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient

from app.engine.registry import MODELS
from app.main import create_app
from app.settings import ServerSettings
from app.store.backups import restore
from app.store.database import connect
from app.web.access import COOKIE
from tests.client import Api
from tools.fixtures import FOLDER

WORDING = {"diagnoses", "asks", "measured", "notes"}  # ours to improve, unlike the user's data


@pytest.fixture(scope="module", params=sorted(FOLDER.glob("*.zip")), ids=lambda path: path.stem)
def release(request, tmp_path_factory):
    """A lab on that release's database: the very file with SQLite, and restored from it with PostgreSQL."""
    folder = tmp_path_factory.mktemp("release")
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(folder)
    settings = ServerSettings(data_dir=folder, lessons_dir=folder / "lessons")
    database = connect(settings.prepare_database_url())
    if database.dialect.name != "sqlite":
        restore(database, folder / "somalab.db", may_delete=False)
    database.dispose()
    with TestClient(create_app(settings)) as client:
        yield SimpleNamespace(folder=folder, api=Api(client), **json.loads((folder / "expected.json").read_bytes()))


def assert_holds(now, then, place, close=1e-9):
    """All that was there is still there. Fields may have been added, and another processor rounds differently."""
    if isinstance(then, dict):
        for name in then.keys() - WORDING:
            assert_holds(now[name], then[name], f"{place}.{name}", close)
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for at, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}[{at}]", close)
    else:
        assert now == (pytest.approx(then, rel=close, abs=close) if isinstance(then, float) else then), place


def assert_goes_on(api, network, later, name):
    """Past the newest step: from where it was kept, and again from the start through every change made by hand."""
    for _ in range(2):
        steps = later["step"] - api.get(network)["step"]
        assert_holds(api.post(network, "step", count=steps), later, name, close=1e-5)
        assert api.post(network, "rewind", step=0)["step"] == 0


def test_this_release_has_its_fixture_with_every_model():
    with zipfile.ZipFile(FOLDER / f"{version('somalab')}.zip") as archive:
        files = [json.loads(archive.read(name)) for name in archive.namelist() if name.startswith("networks/")]
    assert {file["recipe"]["model"] for file in files} == MODELS.keys()


def test_the_database_answers_as_it_did_and_its_networks_go_on(release):
    api = release.api
    for noted in release.answers:
        api.token = noted["token"]
        assert_holds(api.call("GET", noted["path"]), noted["answer"], noted["path"])
    api.token = release.token
    for name, network in release.networks.items():
        page = api.client.get(f"/networks/{network['id']}", headers={"Cookie": f"{COOKIE}={api.token}"})
        assert page.status_code == 200
        assert_goes_on(api, network, network["later"], name)
    for experiment in api.call("GET", "/experiments"):
        path = f"/experiments/{experiment['id']}/trials/1"
        assert api.call("POST", f"{path}/open")["epoch"] == api.call("GET", path)["epoch"]


def test_the_network_files_import_and_go_on(release):
    api, states = Api(release.api.client), {noted["path"]: noted["answer"] for noted in release.answers}
    for name, network in release.networks.items():
        copy = api.call("POST", "/networks/import", content=(release.folder / f"networks/{name}.json").read_bytes())
        then = states[f"/networks/{network['id']}"]
        assert_holds(copy | {"id": then["id"], "dataset": then["dataset"]}, then, name)
        assert_goes_on(api, copy, network["later"], name)
