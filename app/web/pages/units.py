"""For networks whose units compete: the Units tab, a slider that runs again, and an image to compress."""

from functools import cached_property
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response

from app.data.census import LIVE_WORK, Census
from app.engine.arrays import Floats
from app.engine.prototypes.model import NO_UNIT
from app.figures.confusion import MOST_CLASSES
from app.lab.datasets import name_for
from app.lab.requests import ModelName, Steps
from app.web.access import TheLab, Visitor, own_or_new, remember
from app.web.pages.forms import read_field
from app.web.pages.panels import Panel
from app.web.pages.run_commands import pause
from app.web.pages.session import Command, Message, Session
from app.web.pages.tables import ROWS_PER_PAGE, window
from app.web.ranges import MOST_LISTED, in_ranges
from app.web.templating import go_to
from app.web.tiling import ImageToTile, tiled_upload

router = APIRouter()
_MOST_EPOCHS_AGAIN = 10
# Groups made under one value and judged under another mean nothing, so typing these does what their slider does.
RETRACED = ("settings.vigilance",)


class UnitsTab(Panel):
    template = "lab/units.html"
    most_classes = MOST_CLASSES

    @property
    def page(self) -> int:
        return self.bench.room.rows(ROWS_PER_PAGE, 5)

    @cached_property
    def census(self) -> Census:
        return Census(self.network.run, self.network.data, LIVE_WORK * (1 if self.bench.is_training else 25))

    @property
    def units(self) -> range:
        return window(self.view.first_row, len(self.census.hits), self.page)

    @cached_property
    def distances(self) -> Floats | None:
        return self.census.u_matrix

    @cached_property
    def unclaimed(self) -> list[int]:
        return self.census.rows_of(NO_UNIT) if self.network.run.step else []

    @cached_property
    def by_class(self) -> list[tuple[Any, str]]:
        """For a map, which units win rows of each class."""
        census = self.census
        names = census.class_names[:MOST_CLASSES] if census.model.named_by_classes else []
        return [(name, self.listed((census.votes[:, at].nonzero()[0] + 1).tolist())) for at, name in enumerate(names)]

    def listed(self, numbers: list[int]) -> str:
        return in_ranges(numbers, self.bench.room.rows(MOST_LISTED, 15))


async def retrace(session: Session, message: Message) -> None:
    """Start again under a new value of one setting, and come back to this step or, from the start, go one epoch."""
    await pause(session, message)
    network, name = session.network, str(message.get("name"))
    rows, value = network.run.examples.training, read_field(network.model.settings_class, name, message.get("value"))
    steps = Steps(count=min(network.run.step or rows, _MOST_EPOCHS_AGAIN * rows))
    await session.edit(lambda network: {"settings": {name: value}, "restart": True})
    await session.lab.networks.step(session.workspace, network.id, steps)


class _Upload(ImageToTile):
    model: ModelName


@router.post("/images")
async def open_image(
    upload: Annotated[_Upload, Form(media_type="multipart/form-data")], request: Request, lab: TheLab, visitor: Visitor
) -> Response:
    made = await tiled_upload(upload, lab)
    workspace, token = await own_or_new(lab, visitor)
    stored = await lab.datasets.create(workspace, name_for(upload.file.filename), *made)
    query = urlencode({"model": upload.model, "dataset": stored.id})
    return remember(request, go_to(request, f"/?{query}"), token)


COMMANDS: dict[str, Command] = {"retrace": retrace}
