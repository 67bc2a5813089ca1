"""A network training in the background: slice after slice, shown and saved as it goes."""

import asyncio
import contextlib
import time
from dataclasses import dataclass
from functools import partial
from typing import Any

from app.engine.messages import Message, _
from app.engine.stopping import StopRules
from app.lab.network import Goal, Network
from app.lab.records import Records
from app.lab.threads import Threads
from app.lab.viewers import Viewers
from app.store.faults import Unavailable
from app.store.networks import Stale

_SAVE_SECONDS, _LONGEST_UNSAVED = 1.5, 4.0
_RETRY_SECONDS, _RETRIES = 1.0, 600


@dataclass(frozen=True)
class Order:
    """How to train."""

    rules: StopRules | None = None  # None: the network's own
    rows_per_second: float | None = None  # None: flat out
    needs_viewer: bool = False


async def reach(threads: Threads, network: Network, goal: Goal) -> None:
    while not await threads.train(network.filing.workspace, partial(network.work, goal)):
        pass


class Training:
    def __init__(self, network: Network, order: Order, threads: Threads, records: Records, viewers: Viewers) -> None:
        self.order = order
        self.latest = network  # safe to read from any thread
        self._threads, self._records, self._viewers = threads, records, viewers
        self._halt = asyncio.Event()
        self._by_user = False
        self._failed_save: asyncio.Future[Unavailable] = asyncio.Future()
        self.task = asyncio.create_task(self._train())

    async def halt(self, by_user: bool = False) -> None:
        """Returns once the state is saved. If it cannot be, the network is back at its last save."""
        self._by_user |= by_user
        self._halt.set()
        await asyncio.shield(self.task)
        if self._failed_save.done():
            raise self._failed_save.result()

    async def end(self) -> None:
        """Raises as soon as a save fails, though the training goes on when one succeeds."""
        failed = self._failed_save
        either: list[asyncio.Future[Any]] = [self.task, failed]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if failed.done():
            raise failed.result()
        self.task.result()

    async def _save(self, network: Network) -> None:
        """Nothing more is trained until it succeeds, so a fault puts at most one save's work at risk."""
        for retries_left in reversed(range(_RETRIES)):
            try:
                await self._threads.save(partial(self._records.save, network))
            except Unavailable as fault:
                if not self._failed_save.done():
                    self._failed_save.set_result(fault)
                if self._halt.is_set() or not retries_left:
                    raise
                waiting = Message(_("Training waits until it can be saved. %(cause)s"), {"cause": fault.message})
                self._viewers.show_trouble(network.id, waiting)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._halt.wait(), _RETRY_SECONDS)
            else:
                if self._failed_save.done():
                    self._failed_save = asyncio.Future()
                return

    def _show(self, network: Network) -> None:
        network.name = self.latest.name
        self.latest = network
        self._viewers.show(network)

    async def _train(self) -> None:
        network = await self._threads.answer(self.latest.copy)
        rules = network.rules(self.order.rules)
        # Stale: another write has taken the lease.
        with contextlib.suppress(Stale, Unavailable):
            await self._slices(network, rules)
            if network.status == "training":
                network.status, network.stopped_by = ("stopped", "user") if self._by_user else ("ready", None)
            elif (best := network.best_step(rules)) is not None:
                await reach(self._threads, network, await self._threads.answer(partial(network.head_for, best)))
            await self._save(network)
            self._show(network)

    async def _slices(self, network: Network, rules: StopRules) -> None:
        ticked = time.monotonic()
        next_save = ticked + _SAVE_SECONDS
        due = network.run.step + 1.0

        def work(goal: Goal, seconds: float) -> Network:
            network.work(goal, seconds)
            return network.copy()

        while not self._halt.is_set():
            goal, rate = Goal(rules=rules), self.order.rows_per_second
            if rate:
                goal = goal._replace(until_step=int(due))
            if goal.until_step > network.run.step:
                wanted = (goal.until_step - network.run.step) * network.model.step_seconds
                snapshot = await self._threads.train(network.filing.workspace, partial(work, goal), wanted)
                if network.status != "training":
                    return
                self._show(snapshot)
                if (began := time.monotonic()) >= next_save:
                    await self._save(network)
                    saved = time.monotonic()
                    # On an overloaded server, everybody's saves together must leave time for frames.
                    spacing = 3 * (saved - began) * self._threads.players
                    next_save = saved + min(max(spacing, _SAVE_SECONDS), _LONGEST_UNSAVED)
                    ticked = saved if saved - ticked > _RETRY_SECONDS else ticked  # a wait is not made up for
            if rate and network.run.step >= goal.until_step:
                await asyncio.sleep(max(0, self._threads.beat - (time.monotonic() - ticked)))
            now, step = time.monotonic(), network.run.step
            # Rows that could not be done in time are let go, so that slowing down takes effect at once.
            due, ticked = min(max(due, step), step + 1) + (rate or 0) * (now - ticked), now
