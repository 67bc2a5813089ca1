"""Each model's example, trained once for everybody, to be shown in the gallery."""

from functools import partial

from app.engine.registry import model_named
from app.lab.network import Goal, Network
from app.lab.networks import Networks
from app.lab.requests import NewNetwork
from app.lab.threads import Locks, Threads
from app.lab.warmup import Warmup

_SECONDS = 0.3  # by the model's own estimate, so that the picture does not depend on the load
_MOST_EPOCHS = 500


class Showcase:
    def __init__(self, networks: Networks, threads: Threads, warmup: Warmup) -> None:
        self._networks, self._threads, self._warmup = networks, threads, warmup
        self._trained: dict[str, Network] = {}
        self._locks = Locks()

    async def trained(self, name: str) -> Network | None:
        """For reading only. None until the model's kernels are compiled: a picture is not worth waiting for."""
        example = model_named(name).example
        if not self._warmup.is_ready(name):
            return None
        async with self._locks[name]:
            if name not in self._trained:
                network = await self._networks.draft(NewNetwork(model=name, seed=1, **example), None, opened=True)
                goal = Goal(int(_SECONDS / network.model.step_seconds), _MOST_EPOCHS, network.rules())
                while not await self._threads.train(__name__, partial(network.work, goal)):
                    pass
                self._trained[name] = network
        return self._trained[name]
