"""Long work rests while others are playing. All threads share one GIL, and it knows no priorities."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator

_FREE_SECONDS = 0.04  # any ordinary job fits in this
_STRETCH_SECONDS = 0.002


class _Account(threading.local):
    rest_per_second = 0.0
    paid_until = 0.0  # on the thread's CPU clock


_account = _Account()


def courteously[T](work: Callable[[], T], rest_per_second: float) -> tuple[T, float]:
    """The result, and the seconds of rest still owed for it."""
    _account.rest_per_second, _account.paid_until = rest_per_second, time.thread_time() + _FREE_SECONDS
    try:
        return work(), rest_per_second * max(time.thread_time() - _account.paid_until, 0)
    finally:
        _account.rest_per_second = 0


def giving_way[T](items: Iterable[T]) -> Iterator[T]:
    """For a long loop in Python: takes its rest in short stretches between the items, not all at the end."""
    return _resting_between(items) if _account.rest_per_second else iter(items)


def _resting_between[T](items: Iterable[T]) -> Iterator[T]:
    look_at = 0.0  # the CPU clock is slow to read
    for item in items:
        yield item
        if time.monotonic() >= look_at:
            if (worked := time.thread_time() - _account.paid_until) > 0:
                time.sleep(_account.rest_per_second * worked)
                _account.paid_until = time.thread_time()
            look_at = time.monotonic() + _STRETCH_SECONDS
