"""Looking at another workspace's network. Every move is made on a copy in memory, and nothing is ever saved."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from app.lab.copying import detached
from app.lab.network import Filing, Goal, Network
from app.lab.networks import Networks
from app.lab.threads import Threads
from app.lab.viewers import Viewer


@dataclass(frozen=True)
class Sight:
    """Leave to look at one network."""

    workspace: str  # the one that holds it
    network_id: str
    title: str  # what the page calls it, already translated
    live: bool = False  # the page follows the network as its owner works
    may_copy: bool = True
    back: tuple[str, str] | None = None  # a link's text, and its path under the root


def unfiled(network: Network) -> Network:
    """The same state, without the ids by which it could be reached."""
    return replace(network, filing=Filing(version=network.filing.version))


class Replay:
    """`viewer` holds what the onlooker sees: the original while they follow it, and otherwise their own copy."""

    def __init__(self, networks: Networks, threads: Threads, sight: Sight, original: Network, turn: str) -> None:
        """`turn` names whose share of the training threads it uses."""
        self._networks, self._threads, self._sight, self._turn = networks, threads, sight, turn
        self._original = original
        self._left: Network | None = None  # the original as it was when they stopped following
        self._playing: asyncio.Task[None] | None = None
        self.viewer = Viewer([unfiled(original)])

    @property
    def follows(self) -> bool:
        return self._left is None

    @property
    def shown(self) -> Network:
        return self.viewer.networks[""]

    def _show(self, network: Network) -> None:
        self.viewer.networks[""] = network
        self.viewer.changed.set()

    def keep_up(self, original: Network) -> None:
        self._original = original
        if self.follows:
            self._show(unfiled(original))

    async def follow(self) -> None:
        await self.halt()
        self._left = None
        self.keep_up(self._original)

    async def halt(self) -> None:
        if self._playing:
            self._playing.cancel()
            await asyncio.wait([self._playing])
            self._playing = None
        if self.shown.status == "training" and not self.follows:
            self._show(replace(self.shown, status="stopped", stopped_by="user"))

    async def pause(self) -> Network:
        """Stop playing and following. Gives the state that was left."""
        await self.halt()
        if self._left is None:
            self._left = await self._networks.read(self._sight.workspace, self._sight.network_id, detached)
            self._show(self._left)
        return self._left

    async def _own_copy(self) -> tuple[Network, Network]:
        left = await self.pause()
        return replace(self.shown.copy(), status="ready", stopped_by=None), left

    def _arrive(self, network: Network, left: Network) -> None:
        """Where the owner stood, the state is theirs to the last bit, and so is the verdict."""
        self._show(left if network.run.step == left.run.step else network)

    async def _reach(self, network: Network, goal: Goal) -> None:
        while not await self._threads.train(self._turn, lambda seconds: network.work(goal, seconds)):
            pass

    async def go_to(self, step: Callable[[Network], int]) -> None:
        """To a step that is worked out from the state on show."""
        network, left = await self._own_copy()
        await self._reach(network, await self._threads.answer(lambda: network.head_for(step(network))))
        self._arrive(network, left)

    async def advance(self, goal_of: Callable[[Network], Goal]) -> None:
        """Never past the newest step."""
        network, left = await self._own_copy()
        goal = goal_of(network)
        await self._reach(network, goal._replace(until_step=min(goal.until_step, network.timeline.newest_step)))
        self._arrive(network, left)

    async def play(self, rows_per_second: Callable[[], float | None]) -> None:
        """From the start, if it stands at the end."""
        await self.pause()
        if not self.shown.is_in_the_past:
            await self.go_to(lambda network: 0)
        network, left = await self._own_copy()
        network.status = "training"
        self._show(network.copy())
        self._playing = asyncio.create_task(self._play(network, left, rows_per_second))

    async def _play(self, network: Network, left: Network, rows_per_second: Callable[[], float | None]) -> None:
        end, due = network.timeline.newest_step, network.run.step + 1.0

        def work(seconds: float) -> Network:
            network.work(Goal(until_step=int(min(due, end))), seconds)
            return network.copy()

        while network.run.step < end and network.status == "training":
            began, rate = time.monotonic(), rows_per_second()
            due = due if rate else end
            if int(due) > network.run.step:
                wanted = (due - network.run.step) * network.model.step_seconds
                self._show(await self._threads.train(self._turn, work, wanted))
            if rate:
                await asyncio.sleep(began + self._threads.beat - time.monotonic())
            due = min(due, network.run.step + 1) + (rate or 0) * (time.monotonic() - began)
        self._arrive(replace(network, status="ready") if network.status == "training" else network, left)
