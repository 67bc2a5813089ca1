"""Many callers, and two servers on one database, lose nothing."""

import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from fastapi.testclient import TestClient
from sqlalchemy import update

from app.main import create_app
from app.settings import ServerSettings
from app.store import tables
from app.store.database import open_database
from tests.client import Api

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}
ENDLESS = {"max_epochs": None, "target_error": None, "wait": 0}


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return ServerSettings(data_dir=tmp_path_factory.mktemp("shared"))


@pytest.fixture(scope="module")
def database(settings):
    engine = open_database(settings.prepare_database_url())
    yield engine
    engine.dispose()


@pytest.fixture(scope="module")
def replicas(settings):
    """One workspace, through two servers."""
    with TestClient(create_app(settings)) as one, TestClient(create_app(settings)) as other:
        first = Api(one)
        second = copy(first)
        second.client = other
        yield first, second


def until_the_lease_is_missed(api, network):
    """A server finds out at its next save."""
    deadline = time.monotonic() + 60
    while (state := api.get(network))["status"] == "training" and time.monotonic() < deadline:
        time.sleep(0.1)
    return state


def test_each_server_sees_the_changes_and_undos_of_the_other(replicas):
    one, other = replicas
    network = one.create(**XOR)

    def edits(network):
        mine, theirs = ([change["weights"] for change in api.get(network, "changes")] for api in replicas)
        assert mine == theirs
        return [weights["b2.0"] for weights in mine]

    assert edits(network) == []
    for api, bias in ((one, 0.25), (other, 0.5)):
        api.post(network, "step")
        api.patch(network, weights={"b2": [bias]})
    assert edits(network) == [0.25, 0.5]

    fork = one.post(network, "fork")
    other.post(network, "undo")
    other.patch(network, weights={"b2": [0.75]})  # as many changes as the first server last read
    assert (edits(network), edits(fork)) == ([0.25, 0.75], [0.25, 0.5])

    ahead = other.post(network, "step", count=3)
    one.post(network, "rewind", step=0)
    assert one.post(network, "step", count=5)["weights"] == ahead["weights"]
    one.patch(network, seed=2)
    assert edits(network) == []


@pytest.mark.parametrize("servers", [1, 2])
def test_steps_at_once_each_count_once(replicas, servers):
    api = replicas[0]
    network = api.create(**XOR)
    with ThreadPoolExecutor(8) as pool:
        steps = list(pool.map(lambda n: replicas[n % servers].post(network, "step")["step"], range(120)))
    assert sorted(steps) == list(range(1, 121))
    assert api.get(network)["weights"] == api.post(api.create(**XOR), "step", count=120)["weights"]


@pytest.mark.parametrize(("action", "status"), [("step", "ready"), ("pause", "stopped")])
def test_a_write_takes_the_lease_from_the_server_that_is_training(replicas, action, status):
    trainer, other = replicas
    network = trainer.create(**XOR)
    trainer.post(network, "train", **ENDLESS)
    assert other.get(network)["status"] == "training"
    written = other.post(network, action)
    assert written["status"] == status
    assert until_the_lease_is_missed(trainer, network) == written == other.get(network)


def test_a_server_that_has_lost_its_lease_pauses_on_what_is_stored(replicas):
    trainer, other = replicas
    network = trainer.create(**XOR)
    trainer.post(network, "train", **ENDLESS)
    written = other.post(network, "step")
    assert trainer.post(network, "pause") == written


def test_the_lease_of_a_server_that_died_runs_out(replicas, database):
    api = replicas[0]
    network = api.post(api.create(**XOR), "step", count=3)
    row = update(tables.networks).where(tables.networks.c.id == network["id"])
    summary = api.call("GET", "/networks")[0] | {"status": "training"}
    for seconds_left, status in ((3600, "training"), (-1, "ready")):
        with database.begin() as connection:
            connection.execute(row.values(summary=summary, lease_until=time.time() + seconds_left))
        assert api.get(network) == network | {"status": status}
        assert api.call("GET", "/networks")[0]["status"] == status


def test_a_server_that_is_shut_down_saves_its_training(replicas, settings):
    staying = replicas[0]
    network, leaving = staying.create(**XOR), copy(staying)
    with TestClient(create_app(settings)) as leaving.client:
        seen = leaving.post(network, "train", **ENDLESS | {"wait": 0.2})
    kept = staying.get(network)
    assert kept["status"] == "ready"
    assert kept["step"] >= seen["step"]


def test_the_migrations_make_the_tables_that_the_code_declares(database):
    with database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_an_id_that_no_database_could_hold_is_not_found(replicas):
    for path in ("/networks/a%00b", "/datasets/a%00b", f"/networks/{'a' * 500}"):
        assert replicas[0].request("GET", path).status_code == 404
