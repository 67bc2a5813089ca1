"""An onlooker's session, and the only commands that it obeys."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import cast

from pydantic import TypeAdapter

from app.engine.messages import Refusal, _
from app.lab.network import Network
from app.lab.replay import Replay, Sight
from app.lab.requests import Steps
from app.web.pages.bench import Bench, Onlooking
from app.web.pages.commands import COMMANDS
from app.web.pages.session import Command, Message, Session
from app.web.pages.workbench.commands import LOOKS


@dataclass(kw_only=True)
class OnlookerSession(Session):
    """Its workspace is the onlooker's own, or none, and its network has no id: no command can reach the original."""

    replay: Replay
    sight: Sight
    address: str

    def bench(self) -> Bench:
        return replace(super().bench(), onlooking=Onlooking(self.sight, self.address, self.replay.follows))

    def command(self, name: str, commands: Mapping[str, Command]) -> Command:
        if name not in ALLOWED:
            raise Refusal(_("This network is read-only here. Make your own copy to change it."))
        return ALLOWED[name]

    async def read[T](self, reading: Callable[[Network], T]) -> T:
        await self.replay.pause()
        return await self.lab.threads.answer(lambda: reading(self.network))

    async def step(self, steps: Steps) -> None:
        await self.replay.advance(lambda network: network.goal_of(steps))

    async def catch_up(self) -> None:
        """The copy is this session's alone."""


def _moving(move: Callable[[OnlookerSession, Message], Awaitable[object]]) -> Command:
    async def command(session: Session, message: Message) -> None:
        await move(cast(OnlookerSession, session), message)

    return command


_WHOLE = TypeAdapter(int)
_MOVES: dict[str, Callable[[OnlookerSession, Message], Awaitable[object]]] = {
    "play": lambda session, message: session.replay.play(lambda: session.view.rows_per_second(session.network)),
    "pause": lambda session, message: session.replay.pause(),
    "follow": lambda session, message: session.replay.follow(),
    "restart": lambda session, message: session.replay.go_to(lambda network: 0),
    "back": lambda session, message: session.replay.go_to(lambda network: max(network.run.step - 1, 0)),
    "finish": lambda session, message: session.replay.go_to(lambda network: network.timeline.newest_step),
    "rewind": lambda session, message: session.replay.go_to(lambda it: _WHOLE.validate_python(message.get("value"))),
}
_AS_FOR_THE_OWNER = ("view", "probe", "choose", "dismiss", "step", "walk", *LOOKS)
ALLOWED = {name: COMMANDS[name] for name in _AS_FOR_THE_OWNER} | {name: _moving(it) for name, it in _MOVES.items()}
