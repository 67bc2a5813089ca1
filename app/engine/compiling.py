"""How rules become machine code."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they can do without reference counting, which costs more than a small step.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _fingerprint(family: Path) -> str:
    """Of the files that a kernel may inline from: Numba's cache watches only the one that defines it."""
    paths = sorted({*Path(__file__).parent.glob("*.py"), *family.glob("*.py")})
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def inlined(function: Function) -> Function:
    """Let kernels call `function`, at no cost."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel(function: Function, rule: Callable[..., Any] | None = None) -> Function:
    """Compile `function` on its first call, cache it on disk, and run it without the GIL.

    A closure names the `rule` that it is built around, so that each gets a cache of its own.
    """
    rule = rule or function
    function.__qualname__ = f"{rule.__name__}_{_fingerprint(Path(rule.__code__.co_filename).parent)}"
    return cast(Function, njit(nogil=True, cache=True, **_OPTIONS)(function))
