"""What users can ask of a network. The API takes these as bodies; the pages build the same."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, StringConstraints, Tag, WithJsonSchema

from app.data.choice import DataChoice, DataOptions
from app.data.making.source import ONE_LINE
from app.engine.model import Lesions
from app.engine.randomness import MAX_SEED
from app.engine.registry import MODELS
from app.engine.settings import Preset, Strict
from app.engine.stopping import StopRules


class InlineData(DataOptions):
    inputs: Annotated[list[Any], Field(description="Rows of numbers. A flat list is one column.")]
    targets: Annotated[list[Any] | None, Field(description="Rows of numbers, or one text label for each row.")] = None


def _kind_of_data(value: Any) -> str:
    if isinstance(value, InlineData) or (isinstance(value, dict) and "name" not in value):
        return "<inline>"
    return "<choice>" if isinstance(value, dict | DataChoice) else "<name>"


Data = Annotated[
    Annotated[str, Field(min_length=1, max_length=64), Tag("<name>")]
    | Annotated[DataChoice, Tag("<choice>")]
    | Annotated[InlineData, Tag("<inline>")],
    Discriminator(_kind_of_data),
]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=ONE_LINE)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED)]
ModelName = Annotated[str, Field(min_length=1, max_length=64, json_schema_extra={"enum": list(MODELS)})]
ChosenSettings = Annotated[
    dict[str, Any],
    WithJsonSchema({"anyOf": [model.settings_class.model_json_schema() for model in MODELS.values()]}),
]
Weights = Annotated[dict[str, list[Any]], Field(description="Named arrays, one row for each receiving neuron.")]


class NewNetwork(Strict):
    model: ModelName
    dataset: Annotated[Data | None, Field(description="Needed unless the model makes its own input.")] = None
    seed: Seed | None = None
    preset: Preset | None = None
    settings: ChosenSettings = {}  # noqa: RUF012 (pydantic copies defaults)
    weights: Weights | None = None
    stop: StopRules = StopRules()
    name: Name | None = None


class Pattern(Strict):
    inputs: Annotated[list[Any], Field(description="One row, as 0/1 or ±1.", examples=[[1, -1, 1, -1, 1, -1]])]
    targets: Annotated[list[Any] | None, Field(description="Its partner, for a memory of pairs.")] = None


class Edit(Strict):
    """A change to a network. Fields that are left out stay as they are."""

    name: Name | None = None
    stop: Annotated[StopRules | None, Field(description="The stop rules that the page's Play obeys.")] = None
    settings: Annotated[ChosenSettings | None, Field(description="A new shape or scaling starts a new run.")] = None
    weights: Annotated[Weights | None, Field(description="Replaces the arrays that it names.")] = None
    lesions: Annotated[Lesions | None, Field(description='The whole set, such as {"n1.0": "cut"}.')] = None
    model: Annotated[ModelName | None, Field(description="Starts a new run, with that model's defaults.")] = None
    dataset: Annotated[Data | None, Field(description="Starts a new run.")] = None
    preset: Annotated[Preset | None, Field(description="Starts a new run. Null means no preset.")] = None
    seed: Annotated[Seed | None, Field(description="Starts a new run. Null draws a seed.")] = None
    first_weights: Annotated[Weights | None, Field(description="Starts a new run from these weights.")] = None
    store: Annotated[Pattern | None, Field(description="One more pattern for a memory.")] = None
    forget: Annotated[int | None, Field(description="A memory's pattern, counted from 0.")] = None
    restart: Annotated[bool, Field(description="Starts a new run from the same first weights.")] = False
    discard_future: Annotated[bool, Field(description="Needed for a change behind the newest step.")] = False


class Steps(Strict):
    unit: Literal["row", "epoch"] = "row"
    count: Annotated[int, Field(ge=1, le=1_000_000_000)] = 1
