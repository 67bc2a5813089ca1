"""When training ends."""

from typing import Annotated, Literal

from pydantic import Field

from app.engine.curve import MAX_EPOCH
from app.engine.messages import _
from app.engine.settings import Shown, Strict

StopReason = Literal["target_error", "no_mistakes", "stable", "min_error_change", "max_epochs", "validation", "user"]
CONVERGING: frozenset[StopReason] = frozenset({"target_error", "no_mistakes", "stable", "min_error_change"})


class StopRules(Strict):
    """Tested at the end of each epoch. Null turns a rule off."""

    max_epochs: Annotated[
        Annotated[int, Field(ge=0, le=MAX_EPOCH)] | None,
        Shown(_("Last epoch"), _("Training stops when it reaches this epoch."), empty=_("off")),
    ] = 10_000
    target_error: Annotated[
        Annotated[float, Field(ge=0)] | None,
        Shown(_("Target error"), _("Training stops when the error is this or less."), empty=_("off")),
    ] = None
    min_error_change: Annotated[
        Annotated[float, Field(ge=0)] | None,
        Shown(
            _("Least change of error"),
            _("ε: training stops when an epoch changes the error by this or less."),
            empty=_("off"),
        ),
    ] = None
    patience: Annotated[
        Annotated[int, Field(ge=1, le=MAX_EPOCH)] | None,
        Shown(
            _("Patience"),
            _("Training stops after this many epochs without a better validation error."),
            empty=_("off"),
        ),
    ] = None
    keep_best: Annotated[
        bool,
        Shown(_("Keep the best"), _("When training ends, go back to the epoch of least validation error.")),
    ] = True

    def overridden_by(self, chosen: StopRules) -> StopRules:
        return self.model_copy(update=chosen.model_dump(exclude_unset=True))
