"""Bounds on what is stored."""

import time

import numpy as np
import pytest
from fastapi.testclient import TestClient
from sqlalchemy import Column, ForeignKey, LargeBinary, MetaData, String, Table, insert, inspect

from app.main import create_app
from app.settings import ServerSettings
from app.store.database import open_database
from app.store.faults import NoRoom
from app.store.quota import GRACE, Quota, Quotas
from app.store.usage import Usage
from app.store.workspaces import WorkspaceStore
from tests.client import Api

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}
WIDE = XOR | {"settings": {"hidden": [64, 64]}}


def lab(folder, **settings):
    return TestClient(create_app(ServerSettings(data_dir=folder, **settings)))


def fill(api):
    for _ in range(200):
        if (answer := api.request("POST", "/networks", WIDE)).status_code != 201:
            return answer
    raise AssertionError("nothing was refused")


@pytest.fixture
def database(tmp_path):
    engine = open_database(ServerSettings(data_dir=tmp_path).prepare_database_url())
    yield engine
    engine.dispose()


def test_a_full_workspace_keeps_its_work_and_holds_nobody_else_up(tmp_path):
    with lab(tmp_path, workspace_mb=1) as client:
        api = Api(client)
        first = api.create(**XOR)
        refused = fill(api)
        assert (refused.status_code, "may hold 1 MB" in refused.json()["detail"]) == (507, True)
        storage = api.call("GET", "/storage")
        assert 0.7e6 < storage["used_bytes"] < GRACE * storage["allowed_bytes"] == 1.25e6

        assert api.post(first, "train")["status"] == "converged"
        api.call("POST", "/tokens")
        Api(client).create(**WIDE)
        for network in api.call("GET", "/networks")[:3]:
            api.call("DELETE", f"/networks/{network['id']}")
        api.create(**WIDE)


def test_new_workspaces_do_not_get_round_the_bound_on_all(tmp_path):
    with lab(tmp_path, workspace_mb=1, total_mb=2.5) as client:
        callers = [Api(client) for _ in range(4)]
        details = [fill(api).json()["detail"] for api in callers]
        assert "Your workspace" in details[0]
        assert "This server holds" in details[-1]
        assert sum(api.call("GET", "/storage")["used_bytes"] for api in callers) < GRACE * 2.5e6


def test_a_network_cannot_be_made_small_and_then_grown_past_the_quota(tmp_path):
    with lab(tmp_path, workspace_mb=1) as client:
        api = Api(client)
        network = api.create(**XOR)
        assert (
            api.request("PATCH", f"/networks/{network['id']}", {"settings": {"hidden": [500, 500]}}).status_code == 507
        )
        assert api.get(network) == network


def test_a_training_that_outgrows_the_quota_waits_for_room(tmp_path):
    with lab(tmp_path, workspace_mb=1) as client:
        api = Api(client)
        network = api.create(**XOR | {"settings": {"hidden": [128, 128]}})
        path, endless = f"/networks/{network['id']}", {"max_epochs": None, "target_error": None, "wait": 120}
        assert api.request("POST", f"{path}/train", endless).status_code == 507
        waiting = api.get(network)
        time.sleep(0.1)
        assert api.get(network)["step"] == waiting["step"] > 0
        api.call("DELETE", path)
        assert api.call("GET", "/networks") == []


def test_a_table_that_is_added_later_counts_unasked(database):
    schema = MetaData()
    schema.reflect(database)
    own = Column("workspace_id", String(32), ForeignKey("workspaces.id"), nullable=False)
    albums = Table("albums", schema, Column("id", String(32), primary_key=True), own)
    album = Column("album_id", String(32), ForeignKey("albums.id"), nullable=False)
    photos = Table("photos", schema, album, Column("picture", LargeBinary))
    schema.create_all(database)
    quota, workspace = Quota(database, Quotas(1, 100)), WorkspaceStore(database).create()
    photo = {"album_id": "a", "picture": np.random.default_rng(1).bytes(700_000)}
    with database.begin() as connection:
        connection.execute(insert(albums), {"id": "a", "workspace_id": workspace})
        connection.execute(insert(photos), photo)
    assert quota.used_by(workspace) == pytest.approx(700_000, rel=0.01)
    with pytest.raises(NoRoom), database.begin() as connection:
        connection.execute(insert(photos), photo)


def test_every_table_of_users_work_has_an_owner(database):
    with database.connect() as connection:
        unowned = set(inspect(connection).get_table_names()) - Usage(connection).ways.keys()
    assert unowned <= {"alembic_version", "wrong_codes"}
