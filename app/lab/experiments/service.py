"""Everything that can be done to a workspace's experiments."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from app.data.built_in import BUILT_IN
from app.engine.layered.descent import Descending
from app.engine.messages import Conflict, NotFound, _
from app.engine.registry import MODELS
from app.lab.data import Shelf
from app.lab.dataset_records import new_dataset
from app.lab.experiments.executors import Workers
from app.lab.experiments.plan import Plan
from app.lab.experiments.planning import planned, recipe_of
from app.lab.experiments.requests import ExperimentEdit, NewExperiment
from app.lab.experiments.results import Results
from app.lab.experiments.running import Running
from app.lab.experiments.trial import Trial
from app.lab.network import Filing, Network
from app.lab.networks import Networks
from app.lab.requests import NewNetwork
from app.lab.threads import Locks, Threads
from app.lab.training import Order
from app.lab.warmup import FLOCK, Warmup
from app.store.database import new_id
from app.store.experiments import ExperimentStore
from app.store.faults import Unavailable

MAX_RUNNING = 5  # in a workspace
_ADOPT_SECONDS, _POLL_SECONDS = 2.0, 0.25
_CACHED_TRIALS, _CACHED_NUMBERS = 30_000, 5_000_000
_log = logging.getLogger(__name__)


def not_found(experiment_id: str) -> NotFound:
    return NotFound(_("Your workspace has no experiment %(id)s."), id=experiment_id[:40])


def _plan_size(plan: Plan) -> int:
    return 1000 * (10 + len(plan.cells)) + (plan.test.row_count * len(plan.test.columns) if plan.test else 0)


class Experiments:
    def __init__(
        self,
        store: ExperimentStore,
        networks: Networks,
        shelf: Shelf,
        threads: Threads,
        warmup: Warmup,
        workers: Workers,
    ) -> None:
        self._store, self._networks, self._shelf = store, networks, shelf
        self._threads, self._warmup, self._workers = threads, warmup, workers
        self._running: dict[str, tuple[Running, asyncio.Task[None]]] = {}
        self._creating = Locks()
        self._is_closing = False
        # A plan never changes, and trials are only ever added.
        self._plan = cached(LRUCache(_CACHED_NUMBERS, _plan_size), lock=Lock())(self._read_plan)
        self._trials = cached(LRUCache(_CACHED_TRIALS, lambda it: len(it) + 1), lock=Lock())(self._read_trials)
        self._adopting = asyncio.create_task(self._adopt())

    def _read_plan(self, experiment_id: str) -> Plan:
        record = self._store.plan(experiment_id)
        if record is None:
            raise not_found(experiment_id)
        return Plan.of_record(record)

    def _read_trials(self, experiment_id: str, _done: int) -> list[Trial]:
        return [Trial.of_row(row) for row in self._store.trials(experiment_id, "summary")]

    def _row(self, workspace: str, experiment_id: str) -> Any:
        row = self._store.read(workspace, experiment_id)
        if row is None:
            raise not_found(experiment_id)
        return row

    def _run(self, row: Any, plan: Plan) -> None:
        running = Running(row, plan, self._store, self._threads)
        task = asyncio.create_task(running.run(self._shelf, self._workers))
        self._running[row.id] = running, task
        task.add_done_callback(lambda _task: self._running.pop(row.id))

    async def _adopt(self) -> None:
        """Take up the experiments of a server that has stopped, this one before a restart included."""
        while True:
            try:
                for row in await self._threads.answer(self._store.abandoned):
                    await self._kernels_for(row.summary["model"])
                    if row.id not in self._running:
                        with contextlib.suppress(NotFound):
                            plan = await self._threads.answer(partial(self._plan, row.id))
                            if claimed := await self._threads.answer(partial(self._store.claim, row.id)):
                                self._run(claimed, plan)
            except Unavailable:
                _log.warning("The database did not say which experiments are unfinished.")
            await asyncio.sleep(_ADOPT_SECONDS)

    async def _kernels_for(self, model: str) -> None:
        await self._warmup.ready(model)
        if issubclass(MODELS[model], Descending):
            await self._warmup.ready(FLOCK)

    async def recipe(self, workspace: str, network_id: str) -> NewNetwork:
        return await self._networks.read(workspace, network_id, recipe_of)

    async def create(self, workspace: str, request: NewExperiment) -> str:
        given = request.network
        network = await self.recipe(workspace, given) if isinstance(given, str) else given
        await self._kernels_for(network.model)

        def store() -> tuple[Any, Plan]:
            if self._store.count_running(workspace) >= MAX_RUNNING:
                raise Conflict(
                    _("You have %(limit)s experiments running, which is the limit. Wait for one, or cancel it."),
                    limit=MAX_RUNNING,
                )
            plan, success, inline = planned(request, network, self._shelf, workspace)
            data = plan.cells[0].recipe.dataset.name
            row = {
                "id": new_id(),
                "workspace_id": workspace,
                "dataset_id": None if data in BUILT_IN else data,
                "name": request.name or "",
                "success": success.model_dump(),
                "summary": {"model": network.model, "dataset": data, "varied": list(plan.vary), "total": plan.total},
            }
            return self._store.add(row, plan.record(), new_dataset(inline) if inline else None), plan

        async with self._creating[workspace]:
            row, plan = await self._threads.answer(store, workspace)
        self._run(row, plan)
        return str(row.id)

    async def status(self, workspace: str, experiment_id: str, wait: float = 0) -> str:
        """Once it has ended, or after `wait` seconds, or when the server stops."""
        deadline = asyncio.get_running_loop().time() + wait
        while True:
            status: str = (await self._threads.answer(partial(self._row, workspace, experiment_id))).status
            left = deadline - asyncio.get_running_loop().time()
            if status != "running" or left <= 0 or self._is_closing:
                return status
            if here := self._running.get(experiment_id):
                await asyncio.wait([here[1]], timeout=left)
            else:
                await asyncio.sleep(min(left, _POLL_SECONDS))

    async def read[T](self, workspace: str, experiment_id: str, reading: Callable[[Results], T]) -> T:
        def work() -> T:
            row = self._row(workspace, experiment_id)
            return reading(Results(row, self._plan(row.id), self._trials(row.id, row.done), self._store, self._shelf))

        return await self._threads.answer(work, workspace)

    async def newest(self, workspace: str, offset: int, limit: int) -> Sequence[Any]:
        return await self._threads.answer(partial(self._store.newest, workspace, offset, limit))

    async def edit(self, workspace: str, experiment_id: str, edit: ExperimentEdit) -> None:
        await self.status(workspace, experiment_id)
        if values := {name: value for name, value in edit.model_dump().items() if value is not None}:
            await self._threads.answer(partial(self._store.edit, workspace, experiment_id, values))

    async def cancel(self, workspace: str, experiment_id: str) -> None:
        """The trials that have been stored stay. Whoever runs it finds out at the next report."""
        await self.status(workspace, experiment_id)
        await self._threads.answer(partial(self._store.cancel, workspace, experiment_id))

    async def delete(self, workspace: str, experiment_id: str) -> None:
        if not await self._threads.answer(partial(self._store.delete, workspace, experiment_id)):
            raise not_found(experiment_id)

    async def open_trial(self, workspace: str, experiment_id: str, number: int, name: str, wait: float) -> Network:
        """A new network with the trial's recipe, which trains again to the same end."""

        def start(results: Results) -> Network:
            seed = results.plan.seed_of(results.trial(number).number)
            network = results.cell_of(number).start(self._shelf, seed)
            network.filing, network.name = Filing(workspace=workspace), f"{results.row.name[:70]} {name}".strip()
            return network

        network = await self._networks.keep(await self.read(workspace, experiment_id, start))
        return await self._networks.train(workspace, network.id, Order(), wait)

    async def close(self) -> None:
        self._is_closing = True
        self._adopting.cancel()
        running = list(self._running.values())
        for one, _task in running:
            one.halting = True
        await asyncio.wait([self._adopting, *(task for _one, task in running)])
        await self._workers.close()
