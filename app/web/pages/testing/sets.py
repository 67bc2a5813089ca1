"""The test set that a page has open."""

from app.data.matching import Matched, match
from app.data.split import Split
from app.data.table import Table


class TestSet:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._last: tuple[Split, Matched] | None = None

    def matched(self, split: Split) -> Matched:
        """Kept from frame to frame, until the network's data change."""
        if self._last is None or self._last[0] is not split:
            self._last = split, match(self._table, split)
        return self._last[1]
