"""Which batches go to another process, and what comes back."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from app.engine.registry import MODELS
from app.lab.data import Shelf
from app.lab.experiments.batch import Batch
from app.lab.experiments.executors import OwnMachine
from app.lab.experiments.planning import planned
from app.lab.experiments.processes import Processes
from app.lab.experiments.requests import NewExperiment
from tests.experiments.doing import XOR

INSTANT = 1e-9  # a slice in which one thing is done
ROWS = [[at % 2, at % 3] for at in range(160_000)]


def batch_of(network=XOR, **request):
    request = NewExperiment(network=network, stop={"max_epochs": 3}, **request)
    plan, _, dataset = planned(request, request.network, Shelf(), None)
    return Batch(plan.cells[0], dataset, plan.test, plan.curve_detail, deque((at, at) for at in (1, 2, 3)))


def run(main):
    with ThreadPoolExecutor(1) as thread:  # Playwright's loop may occupy the main one
        return thread.submit(asyncio.run, asyncio.wait_for(main, 280)).result()


async def in_a_process(batches):
    processes, done = Processes(1), []
    try:
        while not await processes.work(batch_of()):
            await asyncio.sleep(0.1)
        for batch in batches:
            while batch and not batch.is_done:
                batch = await processes.work(batch)
            done.append(batch)
    finally:
        await processes.close()
    return done


def untimed(batch):
    return sorted(
        (row | {"summary": row["summary"] | {"seconds": 0}} for row in batch.rows), key=lambda it: it["number"]
    )


def test_every_model_ends_alike_here_and_in_a_process_whose_libraries_print(monkeypatch):
    monkeypatch.setenv("NUMBA_DEBUG_CACHE", "1")
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    requests = [{"network": {"model": name, "seed": 1, **model.example}} for name, model in MODELS.items()]
    own = {"inputs": ROWS[:6], "targets": ["a", "b", "b", "a", "c", "a"]}
    requests.append({"network": XOR | {"dataset": own}, "test": {"rows": [[1, 1, "a"], [0, 2, "c"]]}})
    expected = [untimed(batch_of(**request).work(600)) for request in requests]
    begun = [batch_of(**request).work(INSTANT).work(INSTANT) for request in requests]
    assert all(len(rows) == 3 for rows in expected)
    assert [*map(untimed, run(in_a_process(begun)))] == expected


def test_a_batch_that_fails_in_a_process_is_left_to_the_server():
    broken = batch_of()
    broken.waiting.append(())
    assert run(in_a_process([broken])) == [None]


@pytest.mark.parametrize("has_room", [True, False])
@pytest.mark.parametrize(
    ("network", "is_light"),
    [
        ({}, True),
        ({"dataset": {"inputs": ROWS, "targets": [[row[0]] for row in ROWS]}}, False),
        ({"settings": {"hidden": [200, 200]}}, False),
    ],
)
def test_only_a_light_batch_is_sent_and_its_first_slice_waits_for_no_process(network, is_light, has_room):
    sent = []

    async def train(_whose, work):
        return work(INSTANT)

    async def send(batch):
        sent[-1] = True
        return batch

    async def two_slices(batch):
        machine = OwnMachine(SimpleNamespace(train=train), 1)
        machine._processes = SimpleNamespace(work=send, has_room=has_room)
        for _ in range(2):
            sent.append(False)
            batch = await machine.work("workspace", 0, batch)

    run(two_slices(batch_of(XOR | network)))
    assert sent == [is_light and has_room, is_light]
