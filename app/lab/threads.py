"""Where work runs, so that none of it runs on the event loop and no kind can starve another."""

import asyncio
import math
import os
import sys
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from weakref import WeakValueDictionary

from cachetools import TTLCache
from threadpoolctl import threadpool_limits

from app.courtesy import courteously
from app.lab.lane import Lane
from app.lab.right_of_way import RightOfWay

LONGEST_SLICE, _SHORTEST_SLICE = 0.02, 0.0005
_ROUND_SECONDS = 0.06  # every waiting workspace gets a turn within about this
_FASTEST_BEAT, _FRAMES_PER_SECOND_IN_ALL = 1 / 50, 700
_BRIEF_SECONDS, _LONGEST_REST = 0.001, 5.0
_OF_THE_GAP = 0.7  # frames wait for slices, so at 1 the gap between them could only grow


class Locks:
    """A lock for each key, kept only while someone holds or awaits it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def __getitem__(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


class _Turns:
    """Each workspace has so many jobs under way at most, and rests after a long one."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._resting_until: TTLCache[str, float] = TTLCache(math.inf, _LONGEST_REST)

    def __len__(self) -> int:
        return len(self._places)

    async def take[T](self, workspace: str, job: Callable[[], Awaitable[tuple[T, float]]], period: float = 0) -> T:
        """`job` gives its result and the rest that it owes. The next starts no sooner than `period` after it."""
        if (places := self._places.get(workspace)) is None:
            places = self._places[workspace] = asyncio.Semaphore(self._at_once)
        async with places:
            if (left := self._resting_until.get(workspace, 0) - time.monotonic()) > 0:
                await asyncio.sleep(left)
            began = time.monotonic()
            result, owed = await job()
            if owed or period:
                self._resting_until[workspace] = max(began + period, time.monotonic() + min(owed, _LONGEST_REST))
            return result


class Threads:
    def __init__(self) -> None:
        # BLAS's own threads would only fight these for the cores.
        threadpool_limits(1, "blas")
        # A step lets go of the GIL dozens of times, and beside busy Python waits this long to get it back.
        sys.setswitchinterval(0.0005)
        self.training_threads = max(1, (os.cpu_count() or 2) - 1)  # one is left for drawing and answering
        self._way = RightOfWay()
        self._training = Lane("training", self.training_threads)
        self._playing = Lane("playing", 1, self._way)
        self._drawing = ThreadPoolExecutor(4, "drawing")
        self._answering = ThreadPoolExecutor(24, "answering")
        self._training_turns, self._playing_turns, self._answering_turns = _Turns(1), _Turns(2), _Turns(3)
        self._saving = asyncio.Semaphore(2)
        self._players: TTLCache[int, float] = TTLCache(math.inf, 2)  # when each last asked for a frame
        self._frame_gap = _FASTEST_BEAT  # as it is of late, which on a slow processor is longer than the beat

    @property
    def players(self) -> int:
        """The pages that are showing frame after frame."""
        return len(self._players)

    @property
    def beat(self) -> float:
        """The seconds from one frame of a page to the next, which is the same for everyone."""
        return max(_FASTEST_BEAT, self.players / _FRAMES_PER_SECOND_IN_ALL)

    @property
    def is_crowded(self) -> bool:
        return self.beat > _FASTEST_BEAT

    def _courteous[T](self, work: Callable[[], T]) -> Callable[[], tuple[T, float]]:
        """Alone, long work never rests. In a full class it gets a tenth of the time."""
        return partial(courteously, work, min(max(self.players - 1, 0) / 5, 9))

    async def answer[T](self, work: Callable[[], T], workspace: str | None = None) -> T:
        """Work that a user is waiting for, with its reads and writes. If it can be long, say whose it is."""
        run = partial(asyncio.get_running_loop().run_in_executor, self._answering)
        if workspace is None:
            return (await run(self._courteous(work)))[0]
        return await self._answering_turns.take(workspace, lambda: run(self._way.given_to, self._courteous(work)))

    async def save[T](self, work: Callable[[], T]) -> T:
        """A write that nobody is waiting for. They go two at a time, so that a step never finds a queue of them."""
        async with self._saving:
            return await self.answer(work)

    async def draw[T](self, work: Callable[[], T]) -> T:
        """A whole page, or a part that was asked for."""
        return (await asyncio.get_running_loop().run_in_executor(self._drawing, self._courteous(work)))[0]

    async def play[T](self, workspace: str, work: Callable[[], T], page: object = None) -> T:
        """A millisecond's work that comes again at every beat: a frame of `page`, or the few steps before one."""
        if page is not None:
            now = time.monotonic()
            self._frame_gap += (now - self._players.get(id(page), now - self._frame_gap) - self._frame_gap) / 100
            self._players[id(page)] = now
        return await self._playing_turns.take(workspace, lambda: self._playing.run(self._courteous(work)))

    async def train[T](self, workspace: str, work: Callable[[float], T], wanted_seconds: float = math.inf) -> T:
        """One slice, given its length in seconds. A workspace queues one at a time, however many it wants."""
        if wanted_seconds < _BRIEF_SECONDS:  # paced play
            return await self.play(workspace, partial(work, LONGEST_SLICE))
        # In a crowd each gets one slice for each frame: a kernel runs beside the drawing, but getting to it does not.
        period = max(self.beat, _OF_THE_GAP * self._frame_gap) if self.is_crowded else 0

        def one_slice() -> Awaitable[tuple[T, float]]:
            share = (period / 2 or _ROUND_SECONDS) * self.training_threads / len(self._training_turns)
            return self._training.run(self._courteous(partial(work, min(max(share, _SHORTEST_SLICE), LONGEST_SLICE))))

        return await self._training_turns.take(workspace, one_slice, period)

    def close(self) -> None:
        for lane in (self._training, self._playing):
            lane.close()
        for pool in (self._drawing, self._answering):
            pool.shutdown()
