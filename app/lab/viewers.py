"""Who is looking at which network, and the newest state for them to draw."""

import asyncio
from collections import defaultdict

from app.engine.messages import Message
from app.lab.network import Network


class Viewer:
    """Holds only the newest state of each network, so a slow page skips frames and never queues them."""

    def __init__(self, networks: list[Network], onlooker: bool = False) -> None:
        self.networks = {network.id: network for network in networks}
        self.changed = asyncio.Event()
        self.deleted = False
        self.trouble: Message | None = None  # of the server's, for as long as it lasts
        self.onlooker = onlooker  # from another workspace, so it keeps no run going


class Viewers:
    def __init__(self) -> None:
        self._by_network: defaultdict[str, set[Viewer]] = defaultdict(set)

    def add(self, viewer: Viewer) -> None:
        for network_id in viewer.networks:
            self._by_network[network_id].add(viewer)

    def remove(self, viewer: Viewer) -> None:
        for network_id in viewer.networks:
            self._by_network[network_id].discard(viewer)
            if not self._by_network[network_id]:
                del self._by_network[network_id]

    def __contains__(self, network_id: str) -> bool:
        return any(not viewer.onlooker for viewer in self._by_network.get(network_id, ()))

    def __len__(self) -> int:
        return len(self._by_network)

    def show(self, network: Network) -> None:
        """Nobody may change `network` after this."""
        for viewer in self._by_network.get(network.id, ()):
            viewer.networks[network.id], viewer.trouble = network, None
            viewer.changed.set()

    def show_trouble(self, network_id: str, trouble: Message | None) -> None:
        for viewer in self._by_network.get(network_id, ()):
            if viewer.trouble != trouble:
                viewer.trouble = trouble
                viewer.changed.set()

    def show_deleted(self, network_id: str) -> None:
        for viewer in self._by_network.get(network_id, ()):
            viewer.deleted = True
            viewer.changed.set()
