"""Taking a network out of its workspace: to look at in memory, or to store in another."""

from collections.abc import Callable
from dataclasses import replace

from app.data.built_in import BUILT_IN
from app.lab.data import Shelf
from app.lab.network import Filing, Network
from app.lab.networks import Networks
from app.store.database import new_id


def detached(network: Network) -> Network:
    """A copy with its whole past at hand, which belongs to no workspace and is not training."""
    twin = replace(network.copy(), filing=Filing(), new_dataset=None)
    twin.run.curve = network.run.curve.copy()
    twin.status = "ready" if network.status == "training" else network.status
    for checkpoint in twin.timeline.checkpoints:
        twin.timeline.moment(checkpoint)
    return twin


def _moved(shelf: Shelf, into: str, name: str | None, network: Network) -> Network:
    twin, choice = detached(network), network.recipe.dataset
    twin.filing, twin.name = Filing(workspace=into), name or network.name
    if choice.name not in BUILT_IN:
        twin.new_dataset = shelf.whole(choice, network.filing.workspace)
        twin.recipe = replace(twin.recipe, dataset=choice.model_copy(update={"name": new_id()}))
    return twin


async def copy_network(
    networks: Networks,
    shelf: Shelf,
    workspace: str,
    network_id: str,
    into: str,
    name: str | None = None,
    change: Callable[[Network], Network] | None = None,
) -> Network:
    """The network as it is now, with all its history and its own data. The copy outlives the original."""

    def copy(network: Network) -> Network:
        twin = _moved(shelf, into, name, network)
        return change(twin) if change else twin

    return await networks.keep(await networks.read(workspace, network_id, copy))
