"""One live page's state on the server."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from app.engine.messages import Refusal, _
from app.figures.scene import OtherCurve
from app.lab.network import Network
from app.lab.requests import Edit, Steps
from app.lab.service import Lab
from app.lab.viewers import Viewer
from app.web.language import Language
from app.web.pages.bench import Bench, Problem
from app.web.pages.testing.sets import TestSet
from app.web.pages.view import View

_UNANNOUNCED_SECONDS = 0.5


@dataclass
class Session:
    lab: Lab
    workspace: str
    viewer: Viewer
    language: Language
    root: str
    view: View = field(default_factory=View)
    problem: Problem | None = None
    other: OtherCurve | None = None
    others: tuple[tuple[str, str], ...] = ()
    test: TestSet | None = None
    own_sets: tuple[tuple[str, str], ...] = ()
    compiling: bool = False
    go_to: str | None = None  # an address that the page is to open
    on_conflict: str | None = None  # "fork" or "discard": the user's word, while a command is tried again

    @property
    def networks(self) -> tuple[Network, ...]:
        return tuple(self.viewer.networks.values())

    @property
    def network(self) -> Network:
        return self.networks[0]

    def bench(self) -> Bench:
        return Bench(
            self.networks,
            self.language,
            self.root,
            self.view,
            self.problem or (Problem(self.viewer.trouble, {}, lasting=True) if self.viewer.trouble else None),
            self.other,
            self.others,
            self.test,
            self.own_sets,
            compiling=self.compiling,
        )

    def command(self, name: str, commands: Mapping[str, Command]) -> Command:
        if name not in commands:
            raise Refusal(_("That no longer applies to this network."))
        return commands[name]

    async def until_compiled(self, model: str) -> None:
        """If that takes a while, the page says so."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.lab.warmup.ready(model), _UNANNOUNCED_SECONDS)
            return
        self.compiling = True
        self.viewer.changed.set()
        await self.lab.warmup.ready(model)
        self.compiling = False

    async def catch_up(self) -> None:
        await self.lab.networks.catch_up(self.viewer)

    async def read[T](self, reading: Callable[[Network], T]) -> T:
        return await self.lab.networks.read(self.workspace, self.network.id, reading)

    async def step(self, steps: Steps) -> None:
        for network in self.networks:
            await self.lab.networks.step(self.workspace, network.id, steps)

    async def fork(self, edit: Edit | None = None) -> Network:
        twin = await self.lab.networks.fork(self.workspace, self.network.id, edit)
        self.go_to = f"{self.root}/networks/{twin.id}?compare={self.network.id}"
        return twin

    async def edit(self, make: Callable[[Network], dict[str, Any]]) -> None:
        """Apply to each of the page's networks the edit that `make` works out from its newest state."""

        def edit_of(network: Network) -> Edit:
            return Edit.model_validate(make(network) | {"discard_future": self.on_conflict == "discard"})

        if self.on_conflict == "fork":
            await self.fork(edit_of(self.network))
            return
        for network in self.networks:
            await self.lab.networks.edit(self.workspace, network.id, edit_of)


Message = dict[str, Any]
Command = Callable[[Session, Message], Awaitable[None]]
