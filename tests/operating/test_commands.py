"""The operator's commands, beside a server that is running."""

import contextlib
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import MetaData
from typer.testing import CliRunner

from app.cli import cli
from app.store.database import connect, migrate
from tests.client import Api
from tests.operating.doing import ENDLESS, XOR, live, shows
from tests.server import Server, free_port, until


def somalab(url, *arguments, **settings):
    settings = {f"SOMALAB_{name.upper()}": value for name, value in {"database_url": url, **settings}.items()}
    return CliRunner().invoke(cli, list(map(str, arguments)), env=settings, catch_exceptions=False)


def new_database(request, kind, folder):
    return f"sqlite:///{folder}/lab.db" if kind == "sqlite" else request.getfixturevalue(kind).url_for(folder)


def contents(url):
    """Every row, but for what a restore renews."""
    database = connect(url)
    with database.connect() as connection:
        schema = MetaData()
        schema.reflect(connection)
        rows = {name: connection.execute(table.select()).mappings().all() for name, table in schema.tables.items()}
    database.dispose()
    renewed = {"version": 0, "lease_until": 0}
    return {name: sorted(repr(dict(row) | renewed) for row in table) for name, table in rows.items()}


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def lab(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    with Server(folder, database_url=new_database(request, request.param, folder)) as server, server.client() as client:
        server.caller = lambda: Api(client)
        yield server
    assert "Traceback" not in server.log.read_text()


def test_a_backup_taken_under_load_is_restored_under_a_running_server(lab, tmp_path):
    api, file, done = lab.caller(), tmp_path / "backup", threading.Event()
    kept = api.post(api.create(model="adaline", dataset={"inputs": [1, 2], "targets": [3, 5]}), "step", count=3)
    busy, watched = api.create(**XOR), api.create(**XOR)

    def write():
        while not done.is_set():
            api.post(busy, "step", count=20_000)  # each leaves and drops checkpoints
            api.create(**XOR)

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        before = until(lambda: api.get(busy)["step"])
        taken = lab.command("backup", file)
        done.set()
        writing.result()
    assert taken.returncode == 0, taken.stderr
    assert (list(tmp_path.iterdir()), file.stat().st_mode & 0o777) == ([file], 0o600)

    api.call("DELETE", f"/networks/{kept['id']}")
    later = lab.caller()
    api.post(busy, "train", **ENDLESS)
    with live(lab.url, api, watched) as page:
        shows(page, 'id="step-now">1<', do="step")
        assert "Add --replace" in somalab(lab.database_url, "restore", file).stderr
        assert later.call("GET", "/networks") == []
        assert somalab(lab.database_url, "restore", file, "--replace").exit_code == 0
        shows(page, 'id="step-now">0<')

    assert api.get(kept) == kept
    assert later.request("GET", "/networks").status_code == 401
    until(lambda: api.get(busy)["status"] == "ready")
    step = api.get(busy)["step"]
    assert step >= before
    assert step % 20_000 == 0
    assert api.post(busy, "rewind", step=777)["weights"] == api.post(watched, "step", count=777)["weights"]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_backup_moves_a_lab_to_either_database(request, lab, tmp_path, kind):
    api = lab.caller()
    network = api.post(api.create(**XOR), "train")
    api.patch(network, name="ação ✓")
    api.call("POST", f"/networks/{network['id']}/shares")
    api.call("POST", "/datasets", files={"file": ("t.csv", "x;y\n0,1;sim\n0,7;não\n")})
    target = new_database(request, kind, tmp_path)
    assert somalab(lab.database_url, "backup", tmp_path / "backup").exit_code == 0
    assert somalab(target, "restore", tmp_path / "backup").exit_code == 0
    assert contents(target) == contents(lab.database_url)


def test_a_file_that_cannot_be_restored_changes_nothing(lab, tmp_path):
    lab.caller().create(**XOR)
    good, bad, before = tmp_path / "good", tmp_path / "bad", contents(lab.database_url)
    somalab(lab.database_url, "backup", good)
    assert "exists already" in somalab(lab.database_url, "backup", good).stderr
    whole = good.read_bytes()
    for content in (b"", b"x,y\n1,2\n" * 100, whole[: len(whole) // 2]):
        bad.write_bytes(content)
        assert "is damaged" in somalab(lab.database_url, "restore", bad, "--replace").stderr
    with contextlib.closing(sqlite3.connect(good, isolation_level=None)) as newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in somalab(lab.database_url, "restore", good, "--replace").stderr
    assert contents(lab.database_url) == before


def test_an_older_database_is_backed_up_as_it_is_and_restored_up_to_date(tmp_path):
    old, new = f"sqlite:///{tmp_path}/old.db", f"sqlite:///{tmp_path}/new.db"
    with connect(old).begin() as connection:
        migrate(connection, "0001")
        connection.exec_driver_sql("INSERT INTO workspaces VALUES ('first', 1)")
    before = contents(old)
    assert somalab(old, "backup", tmp_path / "backup").stdout.startswith("1 workspaces")
    assert contents(old) == before
    somalab(new, "restore", tmp_path / "backup")
    assert contents(new)["workspaces"] == before["workspaces"]
    assert contents(new).keys() > before.keys()


def test_only_the_workspace_that_the_operator_names_is_deleted(lab):
    lab.caller().create(**XOR)
    before, api = contents(lab.database_url), lab.caller()
    network = api.create(model="adaline", dataset={"inputs": list(range(50_000)), "targets": [1.5] * 50_000})
    api.call("POST", f"/networks/{network['id']}/shares")
    room = api.call("POST", "/classes", {"name": "Tuesdays"})
    api.call("POST", f"/classes/{room['id']}/assignments", {"title": "Lines", "network": network["id"]})
    api.call("GET", f"/experiments/{api.call('POST', '/experiments', {'network': XOR})['id']}?wait=200")
    workspace = api.call("POST", "/tokens")["workspace"]
    listed = [line.split("\t") for line in somalab(lab.database_url, "workspaces").stdout.splitlines()]
    assert dict(row[:2] for row in listed)[workspace] == f"{api.call('GET', '/storage')['used_bytes'] / 1e6:.2f}"
    assert somalab(lab.database_url, "workspaces", "--idle-days", 1).stdout == ""

    assert somalab(lab.database_url, "delete", workspace).exit_code == 1  # nobody said yes
    assert somalab(lab.database_url, "delete", workspace, "mistyped", "--yes").exit_code == 2
    assert api.get(network) == network
    assert somalab(lab.database_url, "delete", workspace, "--yes").exit_code == 0
    assert contents(lab.database_url) == before


def test_a_server_without_its_database_says_so_in_words():
    refused = somalab(f"postgresql://lab:secret@127.0.0.1:{free_port()}/lab", "serve")
    assert (refused.exit_code, "cannot reach its database" in refused.stderr) == (1, True)
    assert "secret" not in refused.stderr


@pytest.mark.parametrize(
    "setting",
    [{"root_path": "soma"}, {"access_code": "secret"}, {"total_mb": "0"}, {"database_url": "lab:secret@host"}],
    ids=str,
)
def test_a_wrong_setting_is_named_and_not_repeated(setting):
    (name,) = setting
    refused = somalab("", "serve", **setting)
    assert (refused.exit_code, refused.stderr.partition(":")[0]) == (1, f"SOMALAB_{name.upper()}")
    assert "secret" not in refused.stderr
