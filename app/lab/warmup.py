"""Kernels compile in another process, which fills Numba's cache: in this one they would hold the GIL."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Iterable, Iterator

from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from app.compiler import Compiler
from app.engine.lanes import SEEDS
from app.engine.registry import MODELS
from app.engine.together import advance_together
from app.lab.data import Shelf
from app.lab.editing import start
from app.lab.network import Goal
from app.lab.requests import NewNetwork

HOME_MODEL = "mlp"
FLOCK = "flock"  # the kernel that trains many seeds at once
IN_ORDER = [*sorted(MODELS, key=lambda name: name != HOME_MODEL), FLOCK]


def compile_models(names: Iterable[str] = IN_ORDER) -> Iterator[str]:
    """Run each model's example, and name the model when its kernels are in the cache."""
    for name in names:
        model = HOME_MODEL if name == FLOCK else name
        network = start(NewNetwork(model=model, **MODELS[model].example), Shelf())
        if name == FLOCK:
            advance_together([network.run.copy() for _ in range(SEEDS)], until_epoch=1)
        network.reach(Goal(until_epoch=1)).predict(network.data.split.inputs[:1].tolist())
        network.diagnoses()
        yield name
        network.model.warm_up(network.run)  # no first page waits for these


def prepare_numba() -> None:
    """Most of what the first kernel to be loaded would cost."""
    with global_compiler_lock:
        cpu_target.target_context.refresh()


class Warmup:
    """Compiles every model in turn, but first those that someone is waiting for."""

    def __init__(self) -> None:
        self._ready = {name: asyncio.Event() for name in IN_ORDER}
        self._wanted: dict[str, None] = {}  # in the order of asking

    async def run(self, process: Compiler) -> None:
        def compiled(name: str) -> bool:
            assert process.stdin and process.stdout
            with contextlib.suppress(OSError):
                process.stdin.write(f"{name}\n".encode())
            return bool(process.stdout.readline())

        try:
            await asyncio.to_thread(prepare_numba)
            while waiting := [name for name in (*self._wanted, *IN_ORDER) if not self._ready[name].is_set()]:
                if not await asyncio.to_thread(compiled, waiting[0]):
                    break  # it has failed, and said why; kernels then compile here, when first called
                self._ready[waiting[0]].set()
            for ready in self._ready.values():
                ready.set()
            await asyncio.to_thread(process.communicate)  # the last model's other kernels
        finally:
            process.kill()  # which also frees the thread that is waiting for it

    @property
    def is_done(self) -> bool:
        return all(ready.is_set() for ready in self._ready.values())

    def is_ready(self, model: str) -> bool:
        return self._ready[model].is_set()

    async def ready(self, model: str) -> None:
        if model in self._ready and not self._ready[model].is_set():
            self._wanted[model] = None
            await self._ready[model].wait()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches this process too; the server ends it
    next(compile_models([HOME_MODEL]))  # while the server is still starting
    for compiled in compile_models(map(str.strip, sys.stdin)):
        print(compiled, flush=True)
