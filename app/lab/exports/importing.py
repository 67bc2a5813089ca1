"""Bringing a network's file into a workspace."""

from functools import partial

from app.lab.exports.loading import network_from, read_document
from app.lab.network import Filing, Network
from app.lab.service import Lab


async def opened_file(lab: Lab, content: bytes) -> Network:
    """Checked, but not stored."""
    document = await lab.datasets.in_turn(partial(read_document, content))
    await lab.warmup.ready(document.recipe.model)
    return await lab.datasets.in_turn(partial(network_from, document, lab.shelf))


async def keep_in(lab: Lab, workspace: str, network: Network) -> Network:
    network.filing = Filing(workspace=workspace)
    return await lab.networks.keep(network)


async def import_network(lab: Lab, workspace: str, content: bytes) -> Network:
    return await keep_in(lab, workspace, await opened_file(lab, content))
