"""The server's end of the processes in `worker`.

`ProcessPoolExecutor` waits for ever on one that is killed in mid-answer, and its own outlive a killed server.
"""

import asyncio
import contextlib
import logging
import pickle
import subprocess
import sys
from dataclasses import dataclass

from app.lab.experiments import worker
from app.lab.experiments.batch import Batch
from app.lab.threads import LONGEST_SLICE

_ROUND_SECONDS = 0.4  # every waiting batch gets a turn within about this
_RESTART_SECONDS = 10
_PIPE_BYTES = 1 << 22
if sys.platform == "win32":
    _PRIORITY = subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    _PRIORITY = 0  # the process lowers its own
_log = logging.getLogger(__name__)


@dataclass
class _Job:
    batch: Batch
    done: asyncio.Future[Batch | None]


async def _receive(output: asyncio.StreamReader) -> bytes:
    return await output.readexactly(int.from_bytes(await output.readexactly(worker.LENGTH_BYTES)))


class Processes:
    def __init__(self, count: int) -> None:
        self._count, self._ready, self._wanted = count, 0, 0
        self._jobs: asyncio.Queue[_Job] = asyncio.Queue()
        self._keepers = [asyncio.create_task(self._keep_one()) for _ in range(count)]

    @property
    def has_room(self) -> bool:
        return self._wanted < self._ready

    async def work(self, batch: Batch) -> Batch | None:
        """The batch a slice later. None if no process is ready, or the one that took it has ended."""
        if not self._ready:
            return None
        job = _Job(batch, asyncio.get_running_loop().create_future())
        self._jobs.put_nowait(job)
        self._wanted += 1
        try:
            return await job.done
        finally:
            self._wanted -= 1

    async def _do(self, job: _Job, requests: asyncio.StreamWriter, output: asyncio.StreamReader) -> None:
        seconds, later = max(_ROUND_SECONDS * self._ready / max(self._wanted, self._ready), LONGEST_SLICE), None
        try:
            requests.write(await asyncio.to_thread(pickle.dumps, (job.batch, seconds)))
            later = pickle.loads(await _receive(output))
        finally:
            if not job.done.cancelled():
                job.done.set_result(later)

    async def _use(self, requests: asyncio.StreamWriter, output: asyncio.StreamReader) -> None:
        await _receive(output)
        self._ready += 1
        _log.info("%s of %s processes for experiments are ready.", self._ready, self._count)
        try:
            while True:
                if not (job := await self._jobs.get()).done.cancelled():
                    await self._do(job, requests, output)
        finally:
            self._ready -= 1
            while not self._ready and not self._jobs.empty():
                if not (job := self._jobs.get_nowait()).done.cancelled():
                    job.done.set_result(None)

    async def _keep_one(self) -> None:
        command = (sys.executable, "-P", "-m", worker.__name__)
        while True:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, limit=_PIPE_BYTES, creationflags=_PRIORITY
            )
            assert process.stdin and process.stdout
            try:
                await self._use(process.stdin, process.stdout)
            except asyncio.IncompleteReadError, OSError, RuntimeError:  # uvloop's word for a closed pipe is the last
                _log.warning("A process for experiments has ended. Its slice is done again in the server.")
            finally:
                with contextlib.suppress(ProcessLookupError):
                    process.kill()
                await process.stdout.read()  # to the end of its pipes, which must close before the loop does
                await process.wait()
            await asyncio.sleep(_RESTART_SECONDS)

    async def close(self) -> None:
        for keeper in self._keepers:
            keeper.cancel()
        await asyncio.wait(self._keepers)
