"""Which data a network trains on: a set, its options, its split and its derived inputs."""

from typing import Annotated, Literal

from pydantic import Field

from app.engine.messages import _
from app.engine.randomness import MAX_SEED
from app.engine.settings import Shown, Strict

Share = Annotated[float, Field(ge=0, le=0.9)]


class DataOptions(Strict):
    """What can be asked of any set."""

    test_share: Annotated[
        Share,
        Shown(_("Test share"), _("The share of rows, from 0 to 0.9, that training never sees."), main=True),
    ] = 0.0
    validation_share: Annotated[
        Share, Shown(_("Validation share"), _("The share of rows held out to decide when to stop."))
    ] = 0.0
    hold_out: Annotated[
        Literal["stratified", "random", "last"],
        Shown(
            _("Rows held out"),
            _("Which rows go to validation and test. A time series always holds out its last ones."),
            {"stratified": _("At random, classes in proportion"), "random": _("At random"), "last": _("The last ones")},
        ),
    ] = "stratified"
    derived: Annotated[
        list[Literal["squares", "product", "sines"]],
        Field(max_length=3),
        Shown(
            _("Derived inputs"),
            _("Further inputs, computed from the data's own."),
            {"squares": "x²", "product": "x₁x₂", "sines": _("sin x")},
            main=True,
        ),
    ] = []  # noqa: RUF012 (pydantic copies defaults)
    seed: Annotated[
        int, Field(ge=0, le=MAX_SEED), Shown(_("Data seed"), _("Draws the generated points and the split."))
    ] = 0


class DataChoice(DataOptions):
    name: Annotated[str, Field(max_length=64, description="A built-in set's name, or a stored set's id.")]
    size: Annotated[
        Annotated[int, Field(ge=4, le=100_000)] | None,
        Shown(_("Rows"), _("How many points to generate."), main=True),
    ] = None
    noise: Annotated[
        Annotated[float, Field(ge=0, le=1)] | None,
        Shown(_("Noise"), _("How far points stray, or how many pixels flip, from 0 to 1."), main=True),
    ] = None
    missing: Annotated[
        Annotated[float, Field(ge=0, le=1)] | None,
        Shown(_("Missing pixels"), _("The share of each noisy copy's pixels, from 0 to 1, that become 0."), main=True),
    ] = None
    bits: Annotated[Annotated[int, Field(ge=2, le=12)] | None, Shown(_("Bits"), _("How many inputs."), main=True)] = (
        None
    )
    window: Annotated[
        Annotated[int, Field(ge=1, le=500)] | None,
        Shown(_("Window"), _("How many past values of a time series the network sees."), main=True),
    ] = None
