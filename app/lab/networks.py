"""Everything that can be done to a workspace's networks. When a call returns, its write is committed."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from app.engine.messages import Conflict, NotFound, Refusal, _
from app.lab import editing
from app.lab.data import Shelf
from app.lab.network import Filing, Goal, Network
from app.lab.records import Records, not_found
from app.lab.requests import Edit, NewNetwork, Steps
from app.lab.threads import LONGEST_SLICE, Locks, Threads
from app.lab.training import Order, Training, reach
from app.lab.viewers import Viewer, Viewers
from app.lab.warmup import Warmup
from app.store.faults import Unavailable
from app.store.networks import Stale

MAX_STEP_SECONDS = 60
_ATTEMPTS = 50

# Takes the stored network; gives the network to store, and how far to move it first.
Action = Callable[[Network], tuple[Network, Goal | None]]


async def _halt_all(trainings: list[Training], by_user: bool) -> None:
    async def halt(training: Training) -> None:
        with contextlib.suppress(Unavailable):  # nobody is left to tell
            await training.halt(by_user)

    await asyncio.gather(*map(halt, trainings))


class Networks:
    def __init__(self, records: Records, shelf: Shelf, threads: Threads, warmup: Warmup) -> None:
        self._records, self._shelf, self._threads, self._warmup = records, shelf, threads, warmup
        self._trainings: dict[str, Training] = {}
        self._locks = Locks()
        self.viewers = Viewers()

    async def draft(self, request: NewNetwork, workspace: str | None, opened: bool = False) -> Network:
        """A network that is not stored. If `opened`, it is trained as far as a page first shows it."""
        await self._warmup.ready(request.model)
        network = await self._threads.answer(partial(editing.start, request, self._shelf, workspace), workspace)
        network.filing = Filing(workspace=workspace or "")
        return await self._threads.answer(network.opened) if opened else network

    async def keep(self, network: Network) -> Network:
        await self._threads.answer(partial(self._records.save, network))
        return network

    async def create(self, workspace: str, request: NewNetwork, opened: bool = False) -> Network:
        return await self.keep(await self.draft(request, workspace, opened))

    def _training(self, workspace: str, network_id: str) -> Training | None:
        training = self._trainings.get(network_id)
        alive = training and not training.task.done() and training.latest.filing.workspace == workspace
        return training if alive else None

    async def get(self, workspace: str, network_id: str, compiled: bool = True) -> Network:
        """For reading only: others may hold the same object. Unless `compiled`, its kernels must not be called."""
        if training := self._training(workspace, network_id):
            return training.latest
        network = await self._threads.answer(partial(self._records.load, workspace, network_id))
        if compiled:
            await self._warmup.ready(network.recipe.model)
        return network

    async def newest(self, workspace: str, offset: int, limit: int) -> list[dict[str, Any]]:
        return await self._threads.answer(partial(self._records.newest, workspace, offset, limit))

    async def _write(self, workspace: str, network_id: str, action: Action) -> Network:
        """Call with the network's lock held and its training halted."""

        def attempt() -> tuple[Network, Goal | None]:
            network = self._records.load(workspace, network_id)
            if network.status == "training":
                network.status = "ready"
            network, goal = action(network)
            if goal is None or network.work(goal, LONGEST_SLICE):
                self._records.save(network)
                return network, None
            return network, goal

        if not self._warmup.is_done:
            await self.get(workspace, network_id)  # waits for its kernels
        for _attempt in range(_ATTEMPTS):
            with contextlib.suppress(Stale):
                network, unfinished = await self._threads.answer(attempt, workspace)
                if unfinished:
                    await reach(self._threads, network, unfinished)
                    await self.keep(network)
                self.viewers.show(network)
                return network
        raise Conflict(_("This network is being changed from elsewhere. Try again."))

    async def _change(
        self, workspace: str, network_id: str, action: Action, then: Order | None = None, resume: bool = False
    ) -> Network:
        """Halt any training, write, and train again under `then`, or as before if `resume` or if refused."""
        async with self._locks[f"{workspace}/{network_id}"]:
            interrupted = self._training(workspace, network_id)
            if interrupted:
                await interrupted.halt()
            before = interrupted.order if interrupted and interrupted.latest.status == "ready" else None
            try:
                return await self._write_and_train(workspace, network_id, action, before if resume else then)
            except Refusal:
                if before:
                    await self._write_and_train(workspace, network_id, lambda network: (network, None), before)
                raise

    async def _write_and_train(self, workspace: str, network_id: str, action: Action, order: Order | None) -> Network:
        def act(network: Network) -> tuple[Network, Goal | None]:
            network, goal = action(network)
            if order:
                network.status, network.stopped_by = "training", None
            return network, goal

        network = await self._write(workspace, network_id, act)
        if order:
            training = Training(network, order, self._threads, self._records, self.viewers)
            self._trainings[network_id] = training
            training.task.add_done_callback(lambda _task: self._forget(training))
        return network

    def _forget(self, training: Training) -> None:
        if self._trainings.get(training.latest.id) is training:
            del self._trainings[training.latest.id]

    async def _move(self, workspace: str, network_id: str, head_for: Callable[[Network], Goal]) -> Network:
        def action(network: Network) -> tuple[Network, Goal]:
            network.status, network.stopped_by = "ready", None
            return network, head_for(network)

        return await self._change(workspace, network_id, action)

    async def step(self, workspace: str, network_id: str, steps: Steps) -> Network:
        def goal(network: Network) -> Goal:
            rows = 1 if steps.unit == "row" else network.run.examples.training * (1 + network.model.max_repeats)
            most = max(1, int(MAX_STEP_SECONDS / (network.model.step_seconds * rows)))
            if steps.count > most:
                raise Refusal(
                    _("count is %(count)s, but this network takes at most %(most)s at once. Use train for long runs."),
                    count=steps.count,
                    most=most,
                )
            return network.goal_of(steps)

        return await self._move(workspace, network_id, goal)

    async def rewind(self, workspace: str, network_id: str, step: int) -> Network:
        return await self._move(workspace, network_id, lambda network: network.head_for(step))

    async def step_back(self, workspace: str, network_id: str) -> Network:
        return await self._move(workspace, network_id, lambda network: network.head_for(max(network.run.step - 1, 0)))

    async def undo(self, workspace: str, network_id: str, discard_future: bool) -> Network:
        return await self._move(workspace, network_id, lambda network: editing.head_for_undo(network, discard_future))

    async def edit(self, workspace: str, network_id: str, edit: Edit | Callable[[Network], Edit]) -> Network:
        """Training goes on afterwards. An edit that depends on the network's state comes as a function of it."""
        if isinstance(edit, Edit) and edit.model:
            await self._warmup.ready(edit.model)
        if not isinstance(edit, Edit) or edit.model_fields_set - {"name"}:

            def action(network: Network) -> tuple[Network, None]:
                return editing.edited(network, edit if isinstance(edit, Edit) else edit(network), self._shelf), None

            network = await self._change(workspace, network_id, action, resume=True)
            if not (isinstance(edit, Edit) and edit.name):
                return network
        if edit.name:
            await self._threads.answer(partial(self._records.store.rename, workspace, network_id, edit.name))
        network = await self.get(workspace, network_id)
        network.name = edit.name or network.name
        self.viewers.show(network)
        return network

    async def fork(self, workspace: str, network_id: str, edit: Edit | None = None) -> Network:
        def branch(network: Network) -> Network:
            twin = editing.edited(network.fork(), edit, self._shelf) if edit else network.fork()
            twin.name = (edit and edit.name) or twin.name
            return twin

        if edit and edit.model:
            await self._warmup.ready(edit.model)
        return await self.keep(await self.read(workspace, network_id, branch))

    async def read[T](self, workspace: str, network_id: str, reading: Callable[[Network], T]) -> T:
        """Work out something from a network that may need its checkpoints, which a writer may drop meanwhile."""
        for _attempt in range(_ATTEMPTS):
            with contextlib.suppress(Stale):
                return await self._threads.answer(partial(reading, await self.get(workspace, network_id)), workspace)
        raise Conflict(_("This network is being changed from elsewhere. Try again."))

    async def train(self, workspace: str, network_id: str, order: Order, wait: float = 0) -> Network:
        """The state when training ends, or after `wait` seconds."""
        network = await self._change(workspace, network_id, lambda network: (network, None), then=order)
        if not wait:
            return network
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(wait):
                training = self._trainings.get(network_id)
                while training:
                    await training.end()
                    if training.latest.status not in ("ready", "training"):
                        return training.latest
                    # An edit halts a training and starts another, with the lock held.
                    async with self._locks[f"{workspace}/{network_id}"]:
                        training = self._training(workspace, network_id)
        return await self.get(workspace, network_id)

    def set_speed(self, workspace: str, network_id: str, rows_per_second: float | None) -> None:
        if training := self._training(workspace, network_id):
            training.order = replace(training.order, rows_per_second=rows_per_second)

    async def pause(self, workspace: str, network_id: str) -> Network:
        def stop(network: Network) -> tuple[Network, None]:
            network.status, network.stopped_by = "stopped", "user"
            return network, None

        async with self._locks[f"{workspace}/{network_id}"]:
            if training := self._training(workspace, network_id):
                await training.halt(by_user=True)
            network = await self.get(workspace, network_id)
            # Still training means that another server has it; a write takes its lease away.
            return await self._write(workspace, network_id, stop) if network.status == "training" else network

    async def delete(self, workspace: str, network_id: str) -> None:
        async with self._locks[f"{workspace}/{network_id}"]:
            if training := self._training(workspace, network_id):
                await _halt_all([training], by_user=False)  # a full workspace must not stop a deletion
            if not await self._threads.answer(partial(self._records.store.delete, workspace, network_id)):
                raise not_found(network_id)
        self.viewers.show_deleted(network_id)

    async def let_go(self, workspace: str, network_ids: list[str]) -> None:
        """Of networks that have moved to another workspace."""
        await _halt_all([it for key in network_ids if (it := self._training(workspace, key))], by_user=False)
        for network_id in network_ids:
            self.viewers.show_deleted(network_id)

    @contextlib.asynccontextmanager
    async def watch(self, workspace: str, network_ids: list[str]) -> AsyncIterator[Viewer]:
        viewer = Viewer([await self.get(workspace, network_id) for network_id in network_ids])
        self.viewers.add(viewer)
        try:
            yield viewer
        finally:
            self.viewers.remove(viewer)
            left = [self._training(workspace, key) for key in network_ids if key not in self.viewers]
            await _halt_all([it for it in left if it and it.order.needs_viewer], by_user=True)

    @contextlib.asynccontextmanager
    async def look_on(self, workspace: str, network_id: str) -> AsyncIterator[Viewer]:
        """Like `watch`, but coming and going makes no difference to a run."""
        viewer = Viewer([await self.get(workspace, network_id)], onlooker=True)
        self.viewers.add(viewer)
        try:
            yield viewer
        finally:
            self.viewers.remove(viewer)

    async def catch_up(self, viewer: Viewer) -> None:
        """Show a viewer what other servers have written."""
        for seen in list(viewer.networks.values()):
            if self._training(seen.filing.workspace, seen.id):
                continue
            try:
                await self._catch_up_with(seen)
            except Unavailable as fault:
                self.viewers.show_trouble(seen.id, fault.message)
            except NotFound:  # it has moved to another workspace
                viewer.deleted = True
                viewer.changed.set()
            else:
                self.viewers.show_trouble(seen.id, None)

    async def _catch_up_with(self, seen: Network) -> None:
        version = await self._threads.answer(partial(self._records.store.version, seen.id))
        if version is None:
            self.viewers.show_deleted(seen.id)
        elif version > seen.filing.version or seen.status == "training":
            async with self._locks[f"{seen.filing.workspace}/{seen.id}"]:
                self.viewers.show(await self.get(seen.filing.workspace, seen.id))

    @property
    def training_count(self) -> int:
        return len(self._trainings)

    async def close(self) -> None:
        await _halt_all(list(self._trainings.values()), by_user=False)
