"""What a table's columns and rows are for."""

from typing import Annotated, Literal

from pydantic import Field

from app.data.tables import MAX_COLUMNS
from app.data.targets import MAX_CLASSES
from app.engine.messages import _
from app.engine.settings import Strict

Role = Literal["input", "target", "ignore", "split"]
Part = Literal["training", "validation", "test"]
ROLES: dict[Role, str] = {"input": _("Input"), "target": _("Target"), "ignore": _("Ignore"), "split": _("Split")}
PARTS: dict[Part, str] = {"training": _("Training"), "validation": _("Validation"), "test": _("Test")}

_Count = Annotated[int, Field(ge=1)]


class ClassRange(Strict):
    """Rows count from 1, and `last` is included."""

    first: _Count
    last: _Count
    label: Annotated[str, Field(min_length=1, max_length=100)]


class Layout(Strict):
    roles: Annotated[list[Role], Field(description="One for each column.")]
    categorical: Annotated[
        list[Annotated[int, Field(ge=0)]],
        Field(max_length=MAX_COLUMNS, description="Columns, from 0, whose numbers only name categories or classes."),
    ] = []  # noqa: RUF012 (pydantic copies defaults)
    class_ranges: Annotated[
        list[ClassRange], Field(max_length=4 * MAX_CLASSES, description="Classes by row, in place of a target column.")
    ] = []  # noqa: RUF012
    parts: Annotated[
        dict[str, Part], Field(description="What the split column's values mean, where they are not the usual words.")
    ] = {}  # noqa: RUF012
    picture: Annotated[
        tuple[_Count, _Count] | None, Field(description="Rows and columns, where the inputs are pixels.")
    ] = None
    tiles: Annotated[
        tuple[_Count, _Count] | None, Field(description="Rows and columns of blocks, where the rows make up one image.")
    ] = None
    series: Annotated[
        bool, Field(description="Rows are moments: targets are predicted from earlier rows' targets and inputs.")
    ] = False

    def having(self, role: Role) -> list[int]:
        return [at for at, own in enumerate(self.roles) if own == role]
