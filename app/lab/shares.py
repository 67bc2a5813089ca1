"""Share links: each shows a network as it was when the link was made, until its owner revokes it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, Self

from sqlalchemy import Row

from app.engine.messages import NotFound, Refusal, _
from app.lab.copying import copy_network
from app.lab.data import Shelf
from app.lab.networks import Networks
from app.lab.records import summary
from app.lab.threads import Threads
from app.store.shares import ShareStore
from app.store.workspaces import WorkspaceStore

MOST_SHARES = 50  # for a workspace: each holds a whole copy


@dataclass(frozen=True)
class Share:
    id: str
    network: str
    created_at: float
    name: str
    summary: dict[str, Any]

    @property
    def made(self) -> str:
        return f"{datetime.fromtimestamp(self.created_at, UTC):%Y-%m-%d %H:%M} UTC"

    @classmethod
    def of_row(cls, row: Row[Any]) -> Self:
        return cls(row.id, row.source_id, row.created_at, row.name, row.summary)


class Shares:
    def __init__(
        self, store: ShareStore, workspaces: WorkspaceStore, networks: Networks, shelf: Shelf, threads: Threads
    ) -> None:
        self._store, self._workspaces, self._threads = store, workspaces, threads
        self._networks, self._shelf = networks, shelf

    async def create(self, workspace: str, network_id: str) -> tuple[Share, str]:
        """The share and its token, which cannot be had again."""
        await self._networks.get(workspace, network_id)
        if await self._threads.answer(partial(self._store.count, workspace)) >= MOST_SHARES:
            raise Refusal(_("A workspace may have %(most)s share links. Revoke one first."), most=MOST_SHARES)
        kept = await self._threads.answer(self._workspaces.create)
        try:
            frozen = await copy_network(self._networks, self._shelf, workspace, network_id, kept)
        except Refusal:
            await self._threads.answer(partial(self._store.discard, kept))
            raise
        places = {"source_id": network_id, "kept_workspace_id": kept, "kept_network_id": frozen.id}
        add = partial(self._store.add, workspace_id=workspace, name=frozen.name, summary=summary(frozen), **places)
        row, token = await self._threads.answer(add)
        return Share.of_row(row), token

    async def newest(
        self, workspace: str, network_id: str | None = None, offset: int = 0, limit: int = MOST_SHARES
    ) -> list[Share]:
        rows = await self._threads.answer(partial(self._store.newest, workspace, network_id, offset, limit))
        return [Share.of_row(row) for row in rows]

    async def opened_by(self, token: str) -> tuple[str, str]:
        """The workspace and the id of the frozen copy."""
        row = await self._threads.answer(partial(self._store.opened_by, token))
        if row is None:
            raise NotFound(_("This share link does not exist, or its owner has revoked it."))
        return row.kept_workspace_id, row.kept_network_id

    async def revoke(self, workspace: str, share_id: str) -> None:
        kept = await self._threads.answer(partial(self._store.kept_workspace, workspace, share_id))
        if kept is None:
            raise NotFound(_("Your workspace has no share link %(id)s."), id=share_id[:40])
        await self._threads.answer(partial(self._store.discard, kept))
