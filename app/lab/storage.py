"""How full the database is, and whether it answers."""

from functools import partial

from sqlalchemy import Engine

from app.lab.threads import Threads
from app.store.database import ping
from app.store.quota import Quota, Quotas


class Storage:
    """Once it is made, the quotas hold for every write to the database."""

    def __init__(self, database: Engine, quotas: Quotas, threads: Threads) -> None:
        self._database, self._quota, self.quotas, self._threads = database, Quota(database, quotas), quotas, threads

    async def ping(self) -> None:
        await self._threads.answer(partial(ping, self._database))

    async def used_by(self, workspace: str) -> int:
        return await self._threads.answer(partial(self._quota.used_by, workspace))

    async def used_in_all(self) -> int:
        await self.ping()  # the figure may be some seconds old
        return await self._threads.answer(self._quota.used_in_all)
