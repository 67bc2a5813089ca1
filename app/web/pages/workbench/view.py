"""What a page is asking a memory, and how far into the recall it is."""

from typing import Annotated, Self

from pydantic import Field

from app.engine.memories.memory import Memory
from app.engine.settings import Strict

NEWEST = 1_000_000  # past any pattern, so the page follows each one that is stored
Place = Annotated[int, Field(ge=0, le=NEWEST)]
Painted = Annotated[list[Annotated[float, Field(ge=-1e9, le=1e9)]], Field(max_length=Memory.most_units)]


class RecallView(Strict):
    """A page opens on the newest pattern, damaged and then recalled."""

    sent: Place | None = NEWEST  # the stored pattern that the probe was made from
    painted: Painted | None = None  # the probe, if the user has touched it
    partner: Painted | None = None  # to be stored with it
    noise: Annotated[int, Field(ge=0, le=100)] = 20  # per cent
    draw: Place | None = None  # which units the noise flips; 0 for none, None until the user has chosen
    backward: bool = False
    at: Annotated[float, Field(ge=0, le=1e7)] | None = None  # updates done; None is all of them
    rate: Annotated[float, Field(ge=0, le=1e7)] = 0  # updates a second, while it plays
    until: Place = 0  # where playing ends

    def after(self, seconds: float) -> Self:
        at = (self.at or 0) + self.rate * seconds
        return self.model_copy(update={"at": at} if at < self.until + 1 else {"at": None, "rate": 0})
