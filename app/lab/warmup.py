"""Kernels compile in another process, which fills Numba's cache: in this one they would hold the GIL."""

import asyncio
import sys
from collections.abc import Iterator

from app.engine.registry import MODELS
from app.lab.data import Shelf
from app.lab.editing import start
from app.lab.network import Goal
from app.lab.requests import NewNetwork

HOME_MODEL = "mlp"


def compile_models() -> Iterator[str]:
    """Run each model's example, and name the model when its kernels are in the cache."""
    for name in sorted(MODELS, key=lambda name: name != HOME_MODEL):
        network = start(NewNetwork(model=name, **MODELS[name].example), Shelf())
        network.reach(Goal(until_epoch=1)).predict(network.data.split.inputs[:1].tolist())
        network.diagnoses()
        yield name
        network.model.warm_up(network.run)  # no first page waits for these


class Warmup:
    def __init__(self) -> None:
        self._ready = {name: asyncio.Event() for name in MODELS}

    async def run(self) -> None:
        process = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdout=asyncio.subprocess.PIPE
        )
        assert process.stdout
        try:
            async for line in process.stdout:
                self._ready[line.decode().strip()].set()
        finally:
            if process.returncode is None and not process.stdout.at_eof():
                process.kill()
            await process.wait()
            for ready in self._ready.values():
                ready.set()

    async def ready(self, model: str) -> None:
        if model in self._ready:
            await self._ready[model].wait()


if __name__ == "__main__":
    for compiled in compile_models():
        print(compiled, flush=True)
