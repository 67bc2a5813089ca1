"""Real processes, on loopback, killed in mid-experiment."""

import contextlib
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed import Client

from tests.client import Api
from tests.experiments.doing import finish, run, start, untimed
from tests.server import Server, free_port, until

# The first cell ends at once, and the others take long enough to be caught.
WORK = {"stop": {"target_error": None}, "repeats": 2, "vary": {"max_epochs": [10, 600_000, 600_001, 600_002]}}


@pytest.fixture(scope="module")
def on_threads(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("threads"), processes=0) as server, server.client() as client:
        yield Api(client)


@pytest.fixture(scope="module")
def undisturbed(on_threads):
    return untimed(on_threads, run(on_threads, **WORK))


def under_way(api):
    path = start(api, **WORK)
    until(lambda: api.call("GET", path)["done"])
    return path


def test_after_kill_9_and_a_restart_no_trial_is_lost_or_doubled(tmp_path, undisturbed):
    with Server(tmp_path) as server, server.client() as client:
        api = Api(client)
        path = under_way(api)
        server.kill()
        assert 0 < len(server.query("SELECT number FROM trials")) < len(undisturbed)
        server.start()
        finish(api, path)
        assert untimed(api, path) == undisturbed
        assert server.query("SELECT done FROM experiments") == [(len(undisturbed),)]


def test_of_two_servers_only_the_one_with_the_lease_adds_trials(tmp_path, undisturbed):
    with Server(tmp_path) as first, Server(tmp_path) as other, first.client() as one, other.client() as two:
        api = Api(one)
        path = under_way(api)
        first.query("UPDATE experiments SET lease_holder = 'gone', lease_until = 0")
        api.client = two
        finish(api, path)
        assert untimed(api, path) == undisturbed
        assert other.query("SELECT done FROM experiments") == [(len(undisturbed),)]


def processes_of(server, api):
    """Gives the server cause to start them, and waits until they have taken over."""
    run(api, stop={"target_error": None, "max_epochs": 2_000_000}, repeats=4)
    until(lambda: "2 of 2 processes" in server.log.read_text())
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if child.nice() > psutil.Process().nice()]


def test_a_process_that_is_killed_changes_no_result(tmp_path, undisturbed):
    with Server(tmp_path, processes=2) as server, server.client() as client:
        api = Api(client)
        doomed = processes_of(server, api)[0]
        path = under_way(api)
        doomed.kill()
        finish(api, path)
        assert untimed(api, path) == undisturbed
        assert "A process for experiments has ended" in server.log.read_text()


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_no_process_outlives_its_server(tmp_path, ending):
    with Server(tmp_path, processes=2) as server, server.client() as client:
        api = Api(client)
        processes = processes_of(server, api)
        under_way(api)
        getattr(server.process, ending)()
        server.process.wait(60)
        assert len(processes) == 2
        assert until(lambda: not any(it.is_running() and it.status() != psutil.STATUS_ZOMBIE for it in processes))
        assert "Traceback" not in server.log.read_text()


@contextlib.contextmanager
def dask(program, *arguments):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", "--host", "127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address", "127.0.0.1:0", *arguments]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2]) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_dask_worker_that_is_killed_changes_no_result(tmp_path, undisturbed):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    worker = ("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path))
    with (
        dask("scheduler", "--port", str(port)),
        dask(*worker) as doomed,
        Server(tmp_path, dask_scheduler=address) as server,
        server.client() as client,
        Client(address, timeout=120, set_as_default=False) as cluster,
    ):
        api = Api(client)
        path = under_way(api)
        until(lambda: any(cluster.processing().values()))
        doomed.kill()
        assert api.call("GET", path)["status"] == "running"
        with dask(*worker):
            finish(api, path)
        assert untimed(api, path) == undisturbed
