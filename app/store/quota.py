"""Bounds on what is stored. They watch every insert, so that no table's code has to remember them."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import Connection, Engine, event

from app.engine.messages import _
from app.store.faults import NoRoom
from app.store.usage import KEPT, ROW_BYTES, Usage

MEGABYTE = 1_000_000
# At a quota nothing new can be started. What is under way may go on, and tokens be made, up to this many times it.
GRACE = 1.25
_SMALL_BYTES = 1000
_TRUSTED_SECONDS, _TRUSTED_WHEN_NEARLY_EMPTY = 10, 60
_QUICK_SECONDS = 0.5
_ALL = "all"


@dataclass(frozen=True)
class Quotas:
    workspace_mb: float
    total_mb: float


@dataclass
class _Tally:
    """A measurement, with this server's inserts since then added to it."""

    size: int
    measured_at: float
    cost: float

    def holds(self, room: float) -> bool:
        age = time.monotonic() - self.measured_at
        if self.size > room:  # something may have been deleted; but a full server must not spend its time measuring
            return self.cost > _QUICK_SECONDS and age < 10 * self.cost
        trusted = _TRUSTED_WHEN_NEARLY_EMPTY if self.size < room / 100 else _TRUSTED_SECONDS
        return age < max(trusted, 50 * self.cost)


_TEXTS, _CONTAINERS = (bytes, str), (dict, list, tuple)  # a union would be built anew for every value


def _bytes_in(value: Any) -> int:
    if isinstance(value, _TEXTS):
        return len(value)
    if isinstance(value, _CONTAINERS):
        return sum(map(_bytes_in, value.values() if isinstance(value, dict) else value))
    return 8


class Quota:
    def __init__(self, engine: Engine, limits: Quotas) -> None:
        self._engine, self.limits = engine, limits
        with engine.connect() as connection:
            self._usage = Usage(connection)
        self._tallies = LRUCache[str, _Tally](10_000)
        self._lock = Lock()
        self._owner = cached(LRUCache(10_000), lambda _connection, *row: row, Lock())(self._usage.owner)
        event.listen(engine, "before_cursor_execute", self._watch)

    def _tally(self, key: str, room: float, measure: Callable[[], int]) -> _Tally:
        with self._lock:
            tally = self._tallies.get(key)
        if tally is None or not tally.holds(room):
            began = time.monotonic()
            tally = _Tally(measure(), began, time.monotonic() - began)
            with self._lock:
                self._tallies[key] = tally
        return tally

    def _admit(self, connection: Connection, workspace: str, size: int, grace: float) -> None:
        room = self.limits.workspace_mb * MEGABYTE * grace - size
        own = self._tally(workspace, room, lambda: self._usage.of(connection, workspace))
        if own.size > room:
            raise NoRoom(
                _("Your workspace has no room for this: it may hold %(most)s MB. Delete what you no longer need."),
                most=self.limits.workspace_mb,
            )
        room = self.limits.total_mb * MEGABYTE * grace - size
        total = self._tally(_ALL, room, lambda: self._usage.total(connection))
        if total.size > room:
            raise NoRoom(_("This server holds as much as it is allowed to. Tell whoever runs it."))
        own.size += size
        total.size += size

    def _admit_row(self, connection: Connection, table: str, row: Mapping[str, Any]) -> None:
        way, size = self._usage.ways[table], ROW_BYTES + _bytes_in(row)
        if row.get(KEPT):
            size += self._usage.of(connection, row[KEPT])
        if way.link is way.owner:
            is_new = table == "workspaces" or size > _SMALL_BYTES
            self._admit(connection, row[way.link.name], size, 1 if is_new else GRACE)
        elif workspace := self._owner(connection, table, row[way.link.name]):
            self._admit(connection, workspace, size, GRACE)

    def _watch(self, connection: Connection, _cursor: Any, _sql: str, _values: Any, context: Any, _many: bool) -> None:
        if context.isinsert and (table := context.compiled.statement.table.name) in self._usage.ways:
            for row in context.compiled_parameters:
                self._admit_row(connection, table, row)

    def used_by(self, workspace: str) -> int:
        with self._engine.connect() as connection:
            return self._usage.of(connection, workspace)

    def used_in_all(self) -> int:
        with self._engine.connect() as connection:
            return self._tally(_ALL, float("inf"), lambda: self._usage.total(connection)).size
