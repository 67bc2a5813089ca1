"""How one open page shows its network. None of this is stored."""

from typing import Annotated, NamedTuple

from pydantic import Field

from app.engine.settings import Strict
from app.lab.arithmetic import MAX_TABLE_STEPS
from app.lab.forecasting import Moment, StepCount
from app.lab.network import Network
from app.web.pages.workbench.view import RecallView


class Speed(NamedTuple):
    per_second: int | None  # None is flat out
    epochs: bool = True


SPEEDS = (*(Speed(rows, False) for rows in (1, 2, 5)), *map(Speed, (2, 5, 10, 30, 100, 300, 1000, None)))
_STREAM_SPEEDS = (*(Speed(rows, False) for rows in (1, 10, 60)), *SPEEDS[3:])  # a stream is one long epoch
Index = Annotated[int, Field(ge=0, le=1_000_000)]
Short = Annotated[str, Field(max_length=40)]


def speeds_for(network: Network) -> tuple[Speed, ...]:
    return _STREAM_SPEEDS if network.model.pace == "stream" else SPEEDS


class View(Strict):
    """The page sets a field with {"do": "view", field: value}."""

    speed: Annotated[int, Field(ge=0, lt=len(SPEEDS))] | None = None  # None: one that suits the model
    tab: Short | None = None
    tall: bool | None = None  # the tabs take room from the drawing; None: if the open tab wants it
    digits: Annotated[int, Field(ge=1, le=15)] = 4
    across: Index | None = None  # None: an input that suits the data
    up: Index | None = None
    selected: Short | None = None
    probe: Annotated[list[float], Field(max_length=2000)] | None = None
    compare: Short | None = None  # another network's id
    analysis: Short | None = None
    choices: Annotated[dict[Short, Short], Field(max_length=40)] = {}  # noqa: RUF012 (of the analyses; pydantic copies it)
    test: Short | None = None  # a stored set's id
    first_test_row: Index = 0
    forecast_start: Moment | None = None
    forecast_steps: StepCount | None = None
    recall: RecallView = RecallView()
    first_pattern: Index = 0
    first_row: Index = 0
    first_neuron: Index = 0
    first_source: Index = 0
    phase: Index | None = None  # of the arithmetic; None shows them all
    first_line: Index = 0
    pointed: Short | None = None  # the part under the pointer
    whole: Annotated[int, Field(ge=1)] | None = None  # a new number asks for the open tab without its pages
    controls: Annotated[list[Short], Field(max_length=8)] | None = None  # the only fields to show; None: all
    table: bool = False  # the arithmetic as a trace table
    table_steps: Annotated[int, Field(ge=1, le=MAX_TABLE_STEPS)] = 12

    @property
    def is_playing(self) -> bool:
        """Something moves by the clock, whether or not a network trains."""
        return self.recall.rate > 0

    def after(self, seconds: float) -> View:
        return self.model_copy(update={"recall": self.recall.after(seconds)}) if self.is_playing else self

    def axes_for(self, network: Network) -> tuple[int, int]:
        across, up = network.data.split.telling_inputs
        return across if self.across is None else self.across, up if self.up is None else self.up

    def speed_for(self, network: Network) -> int:
        if self.speed is not None:
            return self.speed
        if network.model.pace == "stream":
            return _STREAM_SPEEDS.index(Speed(60, False))
        if network.model.pace != "usual":
            return SPEEDS.index(Speed(2, False) if network.model.pace == "slow" else Speed(1000))
        if not network.data.in_levels:
            return SPEEDS.index(Speed(30))
        # Rules that only correct mistakes are done within a few epochs.
        return SPEEDS.index(Speed(5, False) if network.run.examples.training <= 16 else Speed(2))

    def presented(self, network: Network) -> int | None:
        slow_play = network.status == "training" and not SPEEDS[self.speed_for(network)].epochs
        return network.run.last_row if network.run.step and (slow_play or network.status == "ready") else None

    def rows_per_second(self, network: Network) -> float | None:
        speed = speeds_for(network)[self.speed_for(network)]
        return speed.per_second and speed.per_second * (network.run.examples.training if speed.epochs else 1)
