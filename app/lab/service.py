"""The lab as one object: opened when the server starts, closed when it stops."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

from app.compiler import Compiler
from app.lab.classes.service import Classes
from app.lab.data import Shelf
from app.lab.datasets import Datasets
from app.lab.experiments.executors import DaskCluster, OwnMachine
from app.lab.experiments.service import Experiments
from app.lab.lessons.catalogue import Catalogue
from app.lab.lessons.service import Lessons
from app.lab.networks import Networks
from app.lab.notes import Notes
from app.lab.records import Records
from app.lab.shares import Shares
from app.lab.showcase import Showcase
from app.lab.storage import Storage
from app.lab.threads import Threads
from app.lab.warmup import Warmup
from app.settings import ServerSettings
from app.store.database import open_database
from app.store.datasets import DatasetStore
from app.store.experiments import ExperimentStore
from app.store.lessons import LessonStore
from app.store.networks import NetworkStore
from app.store.notes import NoteStore
from app.store.quota import Quotas
from app.store.shares import ShareStore
from app.store.workspaces import WorkspaceStore


class Workspaces:
    def __init__(self, store: WorkspaceStore, threads: Threads) -> None:
        self._store, self._threads = store, threads

    async def create(self) -> tuple[str, str]:
        """A new workspace and its first token."""
        workspace = await self._threads.answer(self._store.create)
        return workspace, await self.mint_token(workspace)

    async def mint_token(self, workspace: str) -> str:
        return await self._threads.answer(partial(self._store.mint_token, workspace))

    async def opened_by(self, token: str) -> str | None:
        return await self._threads.answer(partial(self._store.opened_by, token))

    async def revoke(self, token: str) -> None:
        await self._threads.answer(partial(self._store.revoke, token))


@dataclass(frozen=True)
class Lab:
    storage: Storage
    workspaces: Workspaces
    networks: Networks
    datasets: Datasets
    threads: Threads
    warmup: Warmup
    shelf: Shelf
    showcase: Showcase
    lessons: Lessons
    shares: Shares
    experiments: Experiments
    classes: Classes
    notes: Notes


@contextlib.asynccontextmanager
async def open_lab(settings: ServerSettings, compiler: Compiler) -> AsyncIterator[Lab]:
    threads, warmup = Threads(), Warmup()
    database = await threads.answer(partial(open_database, settings.prepare_database_url()))
    compiling = asyncio.create_task(warmup.run(compiler))
    quotas = Quotas(settings.workspace_mb, settings.total_mb)
    storage = await threads.answer(partial(Storage, database, quotas, threads))
    shelf = Shelf(DatasetStore(database))
    networks = Networks(Records(NetworkStore(database), shelf), shelf, threads, warmup)
    datasets = Datasets(DatasetStore(database), threads)
    showcase = Showcase(networks, threads, warmup)
    lessons = Lessons(Catalogue(settings.lessons_dir), LessonStore(database), networks, threads, warmup)
    shares = Shares(ShareStore(database), WorkspaceStore(database), networks, shelf, threads)
    scheduler = settings.dask_scheduler
    workers = DaskCluster(scheduler) if scheduler else OwnMachine(threads, settings.processes)
    experiments = Experiments(ExperimentStore(database), networks, shelf, threads, warmup, workers)
    try:
        yield Lab(
            storage,
            Workspaces(WorkspaceStore(database), threads),
            networks,
            datasets,
            threads,
            warmup,
            shelf,
            showcase,
            lessons,
            shares,
            experiments,
            Classes(database, networks, lessons, shelf, threads),
            Notes(NoteStore(database), threads),
        )
    finally:
        compiling.cancel()
        await asyncio.wait([compiling])
        await experiments.close()
        await networks.close()
        threads.close()
        database.dispose()
