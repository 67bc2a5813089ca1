"""How a model declares its settings. Forms, validation, OpenAPI and the docs all read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from app.engine.messages import _

PRESETS = {
    "notes": _("Course notes"),
    "hagan": "Hagan",
    "fausett": "Fausett",
    "silva": "Silva",
}
Preset = Literal["notes", "hagan", "fausett", "silva"]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


@dataclass(frozen=True, eq=False)
class Shown:
    """How a field appears to users. Goes in its `Annotated` type."""

    label: str
    help: str
    choices: Mapping[str, str] = field(default_factory=dict)
    main: bool = False  # a beginner sees it without unfolding the rest
    new_run: bool = False  # changing it starts the run again
    only_when: Mapping[str, tuple[object, ...]] = field(default_factory=dict)  # any one of these holds
    empty: str = ""  # what null means

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {**handler(schema), "title": self.label, "description": self.help}

    def applies(self, settings: BaseModel) -> bool:
        return not self.only_when or any(
            getattr(settings, name, None) in values for name, values in self.only_when.items()
        )


def shown(model: type[BaseModel], name: str) -> Shown:
    """The last one counts, so that a field can restate that of a shared type."""
    return next(item for item in reversed(model.model_fields[name].metadata) if isinstance(item, Shown))


LearningRate = Annotated[
    float,
    Field(gt=0, le=1000),
    Shown(_("Learning rate"), _("η: the size of each correction."), main=True),
]


class Settings(Strict):
    """What every model has."""

    scaling: Annotated[
        Literal["auto", "none", "minmax", "standard"],
        Shown(
            _("Scaling"),
            _("Fitted on the training rows. Automatic scales only data that needs it."),
            {
                "auto": _("Automatic"),
                "none": _("None"),
                "minmax": _("To [0, 1]"),
                "standard": _("Mean 0, deviation 1"),
            },
            new_run=True,
        ),
    ] = "auto"
    shuffle: Annotated[
        bool, Shown(_("Shuffle rows"), _("A new row order in each epoch, instead of the file's order."))
    ] = True
