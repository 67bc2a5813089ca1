"""How rules become machine code."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

from numba import njit
from numba.extending import register_jitable

# Kernels never allocate, so they can do without reference counting, which costs more than a small step.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


_ROOT = Path(__file__).parents[2]


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@cache
def _fingerprint(*modules: str) -> str:
    """Of these modules and all of ours that they import: Numba's cache watches only a kernel's own file."""
    found, waiting = set(), list(modules)
    while waiting:
        if (module := waiting.pop()) not in found:
            found.add(module)
            for origin, names in re.findall(r"^from (app[\w.]+) import (.*)", _source(module), re.MULTILINE):
                waiting += [origin] if _source(origin) else [f"{origin}.{name}" for name in re.findall(r"\w+", names)]
    return hashlib.sha256("".join(map(_source, sorted(found))).encode()).hexdigest()[:12]


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Let kernels call `function`, at no cost."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def kernel[Function: Callable[..., Any]](function: Function, rule: Callable[..., Any] | None = None) -> Function:
    """Compile `function` on its first call, cache it on disk, and run it without the GIL.

    A closure names the `rule` that it is built around, so that each gets a cache of its own.
    """
    rule = rule or function
    function.__qualname__ = f"{rule.__name__}_{_fingerprint(function.__module__, rule.__module__)}"
    return cast(Function, njit(nogil=True, cache=True, **_OPTIONS)(function))
