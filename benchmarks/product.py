"""What a user waits for, measured over HTTP on a real server with its database on disk."""

import contextlib
import os
import random
import sqlite3
import tempfile
import time

import numpy as np

from app.lab import notebook
from benchmarks.work import ROWS, Work
from tests.client import Api
from tests.server import Server

XOR = {"model": "mlp", "dataset": "xor", "seed": 1}
SPIRAL = {
    "model": "mlp",
    "dataset": {"name": "spiral", "size": 250},
    "seed": 1,
    "settings": {"hidden": [8, 8]},
    "stop": {"max_epochs": None, "target_error": None},
}


@contextlib.contextmanager
def served():
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, server.client() as client:
        api = Api(client)
        for model in api.call("GET", "/models"):  # each waits until that model is compiled, which takes a core
            api.request("POST", "/networks", {"model": model["name"], "dataset": "xor"})
        api.post(api.create(**XOR), "train")
        for network in api.call("GET", "/networks"):
            api.call("DELETE", f"/networks/{network['id']}")
        yield server, api


def seconds(action, *arguments, **options):
    began = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - began


def spread(times):
    median, high, worst = np.percentile(times, [50, 95, 100]) * 1000
    return f"median {median:.2f} ms, p95 {high:.2f} ms, worst {worst:.2f} ms, of {len(times)}"


def write_through(file):
    file.write(bytes(4096))
    os.fsync(file.fileno())


def one_step(effort):
    count = round(1000 * effort)
    with served() as (server, api), (server.data_dir / "probe").open("wb", buffering=0) as probe:
        network = api.create(**XOR)
        print("- One step, committed:", spread([seconds(api.post, network, "step") for _ in range(count)]))
        print("- Of which HTTP alone:", spread([seconds(api.client.get, "/healthz") for _ in range(count)]))
        print("- Of which the disk's fsync:", spread([seconds(write_through, probe) for _ in range(count)]))


def kernel_seconds(recipe, epochs):
    """One call of the compiled loop, with no slices, checkpoints or saving."""
    return seconds(notebook.create(**recipe).run.advance, until_epoch=epochs)


def training(effort):
    print("| Work | Seconds | Kernel, M rows/s | REST, M rows/s | Share |\n" + "| --- " * 5 + "|")
    with served() as (_server, api):
        for work in (Work((2, 2, 1)), Work((2, 8, 8, 1)), Work((64, 32, 10))):
            recipe = work.recipe()
            kernel_seconds(recipe, 1)
            epochs = round(2 * effort * 2000 / kernel_seconds(recipe, 2000))
            rounds = [
                (kernel_seconds(recipe, epochs), seconds(api.post, api.create(**recipe), "train", max_epochs=epochs))
                for _ in range(3)
            ]
            assert {network["epoch"] for network in api.call("GET", "/networks")[:3]} == {epochs}
            (kernel, rest), millions = np.min(rounds, axis=0), epochs * ROWS / 1e6
            print(f"| {work} | {rest:.2f} | {millions / kernel:.3g} | {millions / rest:.3g} | {kernel / rest:.0%} |")


def stored_bytes(server):
    """Of the state, the checkpoints and the error curve of every network."""
    both = "length(document) + length(arrays)"
    sizes = {"networks": both, "checkpoints": both, "curves": "length(arrays)", "change_logs": "length(document)"}
    with contextlib.closing(sqlite3.connect(server.data_dir / "somalab.db")) as database:
        return sum(database.execute(f"SELECT sum({size}) FROM {table}").fetchone()[0] for table, size in sizes.items())


def rewinding(effort):
    with served() as (server, api):
        state = api.post(api.create(**XOR), "train", max_epochs=100_000, target_error=None)
        assert state["epoch"] == 100_000
        steps = random.Random(0).sample(range(state["step"]), round(500 * effort))
        times = [seconds(api.post, state, "rewind", step=step) for step in steps]
        print("- Rewind to a random step of a 100,000-epoch XOR run:", spread(times))
        print(f"- Its stored history afterwards: {stored_bytes(server) / 1000:.0f} kB")
