"""The defaults are values with which centre-surround cells do arise."""

from typing import Annotated

from pydantic import Field

from app.engine.messages import _
from app.engine.settings import Settings, Shown

_Steps = Annotated[int, Field(ge=0, le=1_000_000)]
_Synapses = Annotated[int, Field(ge=1, le=1000)]
_Spread = Annotated[float, Field(ge=0.1, le=30)]
_Constants = Annotated[list[Annotated[float, Field(ge=-1000, le=1000)]], Field(min_length=5, max_length=5)]

_STEPS = _("How long this layer develops. Layer C begins when layer B has ended.")
_SYNAPSES = _("For each cell. Every weight stays within ±1 divided by this number.")
_SPREAD = _("σ of the Gaussian from which a cell's synapses are drawn, in cells of the layer below.")
_CONSTANTS = _("The constants of y = a₁ + Σ w x and Δw = a₂ x y + a₃ x + a₄ y + a₅.")


class LinskerSettings(Settings):
    fresh_noise: Annotated[
        bool,
        Shown(_("Fresh noise"), _("New 0/1 noise at every step. Off, the data's rows are shown instead."), main=True),
    ] = True
    b_steps: Annotated[_Steps, Shown(_("Steps of B"), _STEPS, main=True)] = 600
    c_steps: Annotated[_Steps, Shown(_("Steps of C"), _STEPS, main=True)] = 10_000
    b_spread: Annotated[_Spread, Shown(_("Spread of B"), _SPREAD, main=True, new_run=True)] = 1.5
    c_spread: Annotated[_Spread, Shown(_("Spread of C"), _SPREAD, main=True, new_run=True)] = 2.6
    b_synapses: Annotated[_Synapses, Shown(_("Synapses of B"), _SYNAPSES, new_run=True)] = 50
    c_synapses: Annotated[_Synapses, Shown(_("Synapses of C"), _SYNAPSES, new_run=True)] = 300
    b_constants: Annotated[_Constants, Shown(_("a₁ to a₅ of B"), _CONSTANTS)] = [0, 1e-4, 0, 0, 1e-4]  # noqa: RUF012
    c_constants: Annotated[_Constants, Shown(_("a₁ to a₅ of C"), _CONSTANTS)] = [  # noqa: RUF012
        0,
        1 / 300,
        -0.0005,
        -0.0025,
        0.000375,
    ]
