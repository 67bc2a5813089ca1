"""How the rate and the radius fall as training goes on."""

from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from app.engine.compiling import inlined
from app.engine.messages import _
from app.engine.settings import Settings, Shown

Decay = Literal["none", "linear", "exponential", "inverse", "halving"]
NONE, LINEAR, EXPONENTIAL, INVERSE, HALVING = range(5)
LAST_SHARE = 0.05  # of the rate, that an exponential decay ends on

_DECAYING = {"decay": get_args(Decay)[1:]}
Rate = Annotated[
    float,
    Field(gt=0, le=1),
    Shown(_("Learning rate"), _("α: the share of the way to the row that the winner moves, at first."), main=True),
]
DecayChoice = Annotated[
    Decay,
    Shown(
        _("Decay"),
        _("How the rate falls. After a linear or an exponential decay it is 0, and training ends."),
        {
            "none": _("None"),
            "linear": _("Linear"),
            "exponential": _("Exponential"),
            "inverse": "1 / (1 + 2t/T)",
            "halving": _("Halving"),
        },
    ),
]
DecayEpochs = Annotated[
    int,
    Field(ge=1, le=1_000_000),
    Shown(_("Decay epochs"), _("T: the epochs that the decay takes, or that each halving takes."), only_when=_DECAYING),
]


class Schedule(NamedTuple):
    decay: int
    rate: float
    steps: int  # that the decay takes
    grain: int  # steps for which the rate stays the same


class Scheduled(Settings):
    learning_rate: Rate = 0.1
    decay: DecayChoice = "linear"
    decay_epochs: DecayEpochs = 100
    decay_each: Annotated[
        Literal["epoch", "row"],
        Shown(
            _("Decay after each"),
            _("Books lower the rate once an epoch; most libraries do so after every row."),
            {"epoch": _("Epoch"), "row": _("Row")},
            only_when=_DECAYING,
        ),
    ] = "epoch"

    def schedule(self, rows: int) -> Schedule:
        grain = rows if self.decay_each == "epoch" else 1
        return Schedule(get_args(Decay).index(self.decay), self.learning_rate, self.decay_epochs * rows, grain)


@inlined
def progress(schedule: Schedule, step: int) -> float:
    """t / T at a step, which counts from 1."""
    return (step - 1) // schedule.grain * schedule.grain / schedule.steps


@inlined
def has_ended(schedule: Schedule, step: int) -> bool:
    return step > schedule.steps and LINEAR <= schedule.decay <= EXPONENTIAL


@inlined
def rate_at(schedule: Schedule, step: int) -> float:
    if schedule.decay == NONE:
        return schedule.rate
    if has_ended(schedule, step):
        return 0.0
    done = progress(schedule, step)
    if schedule.decay == LINEAR:
        return schedule.rate * (1 - done)
    if schedule.decay == INVERSE:
        return schedule.rate / (1 + 2 * done)
    return float(schedule.rate * (LAST_SHARE if schedule.decay == EXPONENTIAL else 0.5) ** done)


@inlined
def radius_at(schedule: Schedule, step: int, first: float, last: float) -> float:
    done = progress(schedule, step)
    if schedule.decay == INVERSE:
        return first / (1 + 2 * done)
    if first <= last or not LINEAR <= schedule.decay <= EXPONENTIAL:
        return first
    done = min(done, 1.0)
    return first + (last - first) * done if schedule.decay == LINEAR else float(first * (last / first) ** done)
