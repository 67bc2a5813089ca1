"""Everything that can be done to a workspace's own data sets. A set never changes: new roles make a new set."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

from app.data.building import build
from app.data.layout import Layout
from app.data.reading.columns import tidy
from app.data.reading.overrides import Overrides
from app.data.reading.reader import Reading, read
from app.data.suggestion import suggest
from app.data.table import Cell, Table
from app.engine.messages import Conflict, Message, NotFound, _
from app.lab.dataset_records import StoredSet, new_dataset, stored_table
from app.lab.threads import Threads
from app.lab.validation import refusing
from app.store.database import new_id
from app.store.datasets import DatasetStore, InUse

_MOST_TO_PICK = 100


def not_found(dataset_id: str) -> NotFound:
    return NotFound(_("Your workspace has no data set %(id)s."), id=dataset_id[:40])


def name_for(filename: str | None) -> str:
    return tidy(PureWindowsPath(filename or "").stem)[:100] or "—"


class Datasets:
    def __init__(self, store: DatasetStore, threads: Threads) -> None:
        self._store, self._threads = store, threads
        self._readers = asyncio.Semaphore(2)  # a file at the limits takes hundreds of megabytes while it is read

    async def in_turn[T](self, reading: Callable[[], T]) -> T:
        """For work on an uploaded file."""
        async with self._readers:
            return await self._threads.answer(reading)

    async def read(self, content: bytes, overrides: Overrides) -> Reading:
        """Stores nothing."""
        return await self.in_turn(partial(read, content, overrides))

    async def create(
        self, workspace: str, name: str, table: Table, layout: Layout | None = None, notes: Sequence[Message] = ()
    ) -> StoredSet:
        """Without a layout, it gets the suggested one."""
        dataset_id = new_id()

        def add() -> None:
            chosen, reasons = (layout, []) if layout else suggest(table)
            self._store.add(workspace, dataset_id, new_dataset(build(table, chosen), name, [*notes, *reasons]))

        await self._threads.answer(add)
        return await self.get(workspace, dataset_id)

    async def keep(self, workspace: str, name: str, reading: Reading) -> StoredSet:
        table = reading.whole_table()
        drawn = Layout(roles=["input"] * len(table.columns), picture=reading.picture) if reading.picture else None
        return await self.create(workspace, name, table, drawn, reading.notes)

    async def get(self, workspace: str, dataset_id: str) -> StoredSet:
        row = await self._threads.answer(partial(self._store.entry, workspace, dataset_id))
        if row is None:
            raise not_found(dataset_id)
        return StoredSet.of_row(row)

    async def newest(self, workspace: str, offset: int = 0, limit: int = 1000) -> list[StoredSet]:
        """Without those that came inside a network's recipe."""
        return await self._threads.answer(
            lambda: [StoredSet.of_row(row) for row in self._store.newest(workspace, offset, limit)]
        )

    async def names(self, workspace: str | None) -> tuple[tuple[str, str], ...]:
        """The id and name of each of the newest sets, for a list to pick from."""
        return await self._threads.answer(partial(self._store.names, workspace, _MOST_TO_PICK)) if workspace else ()

    async def table(self, workspace: str, dataset_id: str) -> Table:
        def fetch() -> Table:
            record = self._store.entry(workspace, dataset_id) and self._store.read(dataset_id)
            if not record:
                raise not_found(dataset_id)
            return stored_table(record)

        return await self._threads.answer(fetch)

    async def rows(self, workspace: str, dataset_id: str, offset: int, limit: int) -> list[list[Cell]]:
        table = await self.table(workspace, dataset_id)
        return await self._threads.answer(partial(table.rows, offset, limit))

    async def rename(self, workspace: str, dataset_id: str, name: str) -> StoredSet:
        await self._threads.answer(partial(self._store.rename, workspace, dataset_id, name))
        return await self.get(workspace, dataset_id)

    async def derive(
        self, workspace: str, dataset_id: str, changes: dict[str, Any], name: str | None = None
    ) -> StoredSet:
        """A new set of the same table, with these fields of its layout changed."""
        old = await self.get(workspace, dataset_id)
        with refusing():
            layout = Layout(**old.layout.model_dump() | changes)
        table = await self.table(workspace, dataset_id)
        # What reading skipped or dropped is still so; the reasons for the first roles are not.
        _first, reasons = await self._threads.answer(partial(suggest, table))
        notes = [note for note in old.notes if note not in reasons]
        return await self.create(workspace, name or old.name, table, layout, notes)

    async def delete(self, workspace: str, dataset_id: str) -> None:
        stored = await self.get(workspace, dataset_id)
        try:
            await self._threads.answer(partial(self._store.delete, workspace, dataset_id))
        except InUse:
            refusal = Conflict(
                _("“%(name)s” is in use. First delete the networks and experiments that train on it."), name=stored.name
            )
            refusal.details["networks"] = await self._threads.answer(partial(self._store.users, dataset_id))
            raise refusal from None
