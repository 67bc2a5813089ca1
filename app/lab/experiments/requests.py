"""What users can ask of an experiment. The API takes these as bodies; the pages build the same."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.engine.stopping import StopRules
from app.lab.requests import Name, NewNetwork
from app.lab.testing import TestData

MAX_TRIALS, MAX_CELLS, MAX_VALUES = 10_000, 400, 100

Figure = Literal[
    "epoch",
    "error",
    "validation_error",
    "test_error",
    "accuracy",
    "validation_accuracy",
    "test_accuracy",
    "hit_rate",
    "relative_error",
    "relative_error_variance",
    "forecast_error",
    "forecast_error_variance",
    "groups",
    "seconds",
]
SHARES: frozenset[Figure] = frozenset({"accuracy", "validation_accuracy", "test_accuracy", "hit_rate"})


class Success(Strict):
    """A run succeeds if its `figure` is at least (accuracies, hit rate) or at most (the rest) `threshold`."""

    figure: Annotated[Figure | None, Field(description="Null: it succeeds if its status is `converged`.")] = None
    threshold: Annotated[float, Field(ge=0)] = 1


class Range(Strict):
    """From `first` as far as `last`, by adding `step` or, if it is given, by multiplying by `factor`."""

    first: float
    last: float
    step: float = 1
    factor: Annotated[float, Field(gt=0)] | None = None

    def listed(self) -> list[float]:
        # In decimal, or the third of 0.1, 0.2, ... would be 0.30000000000000004.
        value, step, factor = (Decimal(repr(it)) for it in (self.first, self.step, self.factor or 1))
        values: list[float] = []
        low, high = sorted((self.first, self.last))
        while low <= (number := float(f"{value:.12g}")) <= high and len(values) <= MAX_VALUES:
            values.append(int(number) if number.is_integer() and abs(number) < 1e15 else number)
            value = value * factor if self.factor else value + step
        if not 2 <= len(values) <= MAX_VALUES:
            raise Refusal(
                _("The range from %(first)s to %(last)s must have from 2 to %(limit)s values. Change its step."),
                first=self.first,
                last=self.last,
                limit=MAX_VALUES,
            )
        return values


_Origin = Annotated[
    Annotated[NewNetwork, Tag("<recipe>")] | Annotated[str, Field(max_length=64), Tag("<id>")],
    Discriminator(lambda value: "<id>" if isinstance(value, str) else "<recipe>"),
]
_Values = Annotated[
    Annotated[list[Any], Field(min_length=1, max_length=MAX_VALUES), Tag("<list>")] | Annotated[Range, Tag("<range>")],
    Discriminator(lambda value: "<range>" if isinstance(value, dict | Range) else "<list>"),
]


class NewExperiment(Strict):
    network: Annotated[_Origin, Field(description="A recipe, or the id of a network whose recipe to take.")]
    stop: Annotated[StopRules, Field(description="Overrides the network's own rules.")] = StopRules()
    repeats: Annotated[
        int, Field(ge=1, le=MAX_TRIALS, description="Runs in each cell. Their seeds count up from the network's.")
    ] = 1
    vary: Annotated[
        dict[str, _Values],
        Field(max_length=2, description="One or two settings, data options or stop rules, each with its values."),
    ] = {}  # noqa: RUF012 (pydantic copies defaults)
    paired: Annotated[bool, Field(description="Take the two lists in step, and not in every combination.")] = False
    test: Annotated[TestData | None, Field(description="A separate test table, with or without targets.")] = None
    success: Annotated[Success | None, Field(description="Left out, what suits the stop rules and the data.")] = None
    name: Name | None = None


class ExperimentEdit(Strict):
    name: Name | None = None
    success: Success | None = None
