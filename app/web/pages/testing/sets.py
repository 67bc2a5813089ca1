"""The test set that a page has open, and the others that it could open."""

from dataclasses import dataclass, field

from app.data.matching import Matched, match
from app.data.split import Split
from app.data.table import Table


@dataclass
class TestSets:
    offered: tuple[tuple[str, str], ...] = ()  # (id, name)
    table: Table | None = None
    _last: tuple[Split, Matched] | None = field(default=None, repr=False)

    def matched(self, split: Split) -> Matched | None:
        """Kept from frame to frame, until the network's data change."""
        if self.table and not (self._last and self._last[0] is split):
            self._last = split, match(self.table, split)
        return self._last and self._last[1]
