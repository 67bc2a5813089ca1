"""The settings of a Kohonen map."""

from typing import Annotated, Literal

from pydantic import Field

from app.engine.messages import _
from app.engine.prototypes.model import Normalise
from app.engine.prototypes.schedule import DecayChoice, Rate, Scheduled
from app.engine.prototypes.starts import Start
from app.engine.settings import Shown

MAX_MAP_UNITS = 1600
Neighbourhood = Literal["gaussian", "bubble", "box", "halved"]


class KohonenSettings(Scheduled):
    learning_rate: Rate = 0.3
    decay: DecayChoice = "exponential"
    grid: Annotated[
        list[Annotated[int, Field(ge=1, le=MAX_MAP_UNITS)]],
        Field(min_length=2, max_length=2),
        Shown(_("Grid"), _("Rows, then columns. One row makes a line or a ring."), main=True, new_run=True),
    ] = [10, 10]  # noqa: RUF012 (pydantic copies defaults)
    topology: Annotated[
        Literal["square", "hexagonal", "ring"],
        Shown(
            _("Shape"),
            _("How units stand beside each other. In a ring, each row's last unit is next to its first."),
            {"square": _("Square"), "hexagonal": _("Hexagonal"), "ring": _("Ring")},
            main=True,
            new_run=True,
        ),
    ] = "square"
    radius: Annotated[
        float,
        Field(ge=0, le=MAX_MAP_UNITS),
        Shown(
            _("Radius"),
            _("r: how far on the grid the winner's pull reaches, at first. With 0 only the winner moves."),
            main=True,
        ),
    ] = 5.0
    final_radius: Annotated[
        float,
        Field(ge=0.01, le=MAX_MAP_UNITS),
        Shown(
            _("Final radius"),
            _("What a larger radius shrinks to during the decay."),
            only_when={"decay": ("linear", "exponential")},
        ),
    ] = 0.5
    neighbourhood: Annotated[
        Neighbourhood,
        Shown(
            _("Neighbourhood"),
            _("h: a bell of deviation r; 1 within a circle or a square of radius r; or ½ within that circle."),
            {"gaussian": _("Gaussian"), "bubble": _("Circle"), "box": _("Square"), "halved": _("Half for neighbours")},
        ),
    ] = "gaussian"
    start: Start = "centre"
    normalise: Normalise = False
