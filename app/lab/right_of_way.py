"""A step lets go of the GIL dozens of times, and each time waits for it again. So frames stand back for it."""

import threading
import time
from collections.abc import Callable

_BRIEF_SECONDS = 0.04  # work that has run for longer is waited for no more
_SHARE = 0.25  # of a lane's time at most, so that a flood of steps cannot stop the frames
_MOST_SAVED_SECONDS = 0.1


class RightOfWay:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._until: dict[int, float] = {}  # by thread
        self._owed_until = 0.0

    def given_to[T](self, work: Callable[[], T]) -> T:
        with self._changed:
            self._until[threading.get_ident()] = time.monotonic() + _BRIEF_SECONDS
        try:
            return work()
        finally:
            with self._changed:
                del self._until[threading.get_ident()]
                self._changed.notify_all()

    def _is_clear(self) -> bool:
        return max(self._until.values(), default=0) <= time.monotonic()

    def stand_back(self) -> None:
        with self._changed:
            began = time.monotonic()
            if self._is_clear() or began < self._owed_until:
                return
            self._changed.wait_for(self._is_clear, max(self._until.values()) - began)
            waited = time.monotonic() - began
            self._owed_until = max(self._owed_until, began - _MOST_SAVED_SECONDS / _SHARE) + waited / _SHARE
