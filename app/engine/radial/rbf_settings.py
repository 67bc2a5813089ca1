"""The RBF network's settings."""

from typing import Annotated, Literal

from pydantic import Field

from app.engine.layered.descent import ReportedLoss
from app.engine.layered.model import BiasNotation
from app.engine.messages import _
from app.engine.settings import Settings, Shown

_BY_DELTA = {"output_rule": ("delta",)}


class RbfSettings(Settings):
    centres: Annotated[
        int, Field(ge=1, le=500), Shown(_("Centres"), _("How many Gaussian units."), main=True, new_run=True)
    ] = 10
    centre_rows: Annotated[
        Literal["all", "positive", "negative"],
        Shown(
            _("Centres from"),
            _("The rows that k-means looks at: all, or those of one class."),
            {"all": _("All rows"), "positive": _("Positive rows"), "negative": _("Negative rows")},
            main=True,
            new_run=True,
        ),
    ] = "all"
    centre_output: Annotated[
        int,
        Field(ge=1, le=256),
        Shown(
            _("Of output"),
            _("The output, counted from 1, whose target makes a row positive or negative."),
            new_run=True,
            only_when={"centre_rows": ("positive", "negative")},
        ),
    ] = 1
    output_rule: Annotated[
        Literal["least_squares", "delta"],
        Shown(
            _("Output by"),
            _("Least squares solves for the output weights at once. The delta rule nears them row by row."),
            {"least_squares": _("Least squares"), "delta": _("Delta rule")},
            main=True,
        ),
    ] = "least_squares"
    learning_rate: Annotated[
        float,
        Field(gt=0, le=1000),
        Shown(_("Learning rate"), _("η: the size of each correction."), main=True, only_when=_BY_DELTA),
    ] = 0.05
    spread: Annotated[
        float,
        Field(ge=0.01, le=100),
        Shown(_("Width factor"), _("s: multiplies every unit's width σ."), main=True, new_run=True),
    ] = 1.0
    widths: Annotated[
        Literal["neighbour", "cluster"],
        Shown(
            _("Widths from"),
            _("σ² is the squared distance to the nearest other centre, or the mean of those to the cluster's rows."),
            {"neighbour": _("Nearest centre"), "cluster": _("Own cluster")},
            new_run=True,
        ),
    ] = "neighbour"
    first_centres: Annotated[
        Literal["apart", "random", "first"],
        Shown(
            _("First centres"),
            _("The rows from which k-means starts."),
            {"apart": "k-means++", "random": _("At random"), "first": _("The first rows")},
            new_run=True,
        ),
    ] = "apart"
    k_means: Annotated[
        bool,
        Shown(_("Move centres"), _("Off, there is no k-means: centres and widths stay as they begin."), new_run=True),
    ] = True
    doubled: Annotated[
        bool,
        Shown(
            _("Factor 2 in the update"), _("Δw = 2 η e x, as follows from e², instead of η e x."), only_when=_BY_DELTA
        ),
    ] = False
    loss: ReportedLoss = "half_squared"
    bias_notation: BiasNotation = "bias"
