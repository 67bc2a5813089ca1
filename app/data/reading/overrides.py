"""What a user can tell the reader, and how the reader asks for it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from app.data.tables import MAX_COLUMNS
from app.engine.messages import Message, Refusal, _
from app.engine.settings import Strict

Separator = Literal["tab", "semicolon", "bar", "comma", "spaces", "wide_spaces", "comma_space"]
Mark = Literal["point", "comma"]
Encoding = Literal["utf-8", "utf-16", "windows-1252"]

SEPARATORS: dict[Separator, str] = {
    "comma": _("Comma"),
    "semicolon": _("Semicolon"),
    "tab": _("Tab"),
    "spaces": _("Spaces"),
    "wide_spaces": _("Two or more spaces"),
    "comma_space": _("Comma and space"),
    "bar": _("Vertical bar"),
}
MARKS: dict[Mark, str] = {"point": _("Point"), "comma": _("Comma")}
ENCODINGS: dict[Encoding, str] = {"utf-8": "UTF-8", "utf-16": "UTF-16", "windows-1252": "Windows-1252"}


class Mend(Strict):
    line: Annotated[int, Field(ge=1)]
    column: Annotated[int, Field(ge=0, le=1_000_000)]
    text: Annotated[str, Field(max_length=1000)]


class Overrides(Strict):
    """What is left out is found from the file."""

    separator: Separator | None = None
    decimal: Annotated[Mark | None, Field(description="For every column. The other mark then groups thousands.")] = None
    thousands: Annotated[
        bool | None, Field(description="Whether 1.234 and 1,234 are thousands, in columns that could be either.")
    ] = None
    header: Annotated[bool | None, Field(description="Whether the first row names the columns.")] = None
    encoding: Encoding | None = None
    sheet: Annotated[str | None, Field(max_length=200, description="A sheet's name, as `choices` gives it.")] = None
    table: Annotated[
        int | None, Field(ge=0, description="Which of several tables, from 1; 0 joins tables of one width.")
    ] = None
    side: Annotated[
        Annotated[int, Field(ge=1)] | Literal["stacked", "whole"] | None,
        Field(description="Which of the tables that stand side by side, from 1, or all of them."),
    ] = None
    split_digits: Annotated[bool | None, Field(description="Whether a cell like 00100 is five columns.")] = None
    pictures: Annotated[bool | None, Field(description="Whether each group of lines is one pattern.")] = None
    merge_labels: Annotated[
        bool | None, Field(description="Whether texts that differ only in capitals and accents are one.")
    ] = None
    transpose: Annotated[bool, Field(description="The file has one sample in each column.")] = False
    text_columns: Annotated[
        list[int], Field(max_length=MAX_COLUMNS, description="Columns, numbered as in `cells`, to keep as text.")
    ] = []  # noqa: RUF012 (pydantic copies defaults)
    mends: Annotated[list[Mend], Field(max_length=10_000, description="New texts for cells.")] = []  # noqa: RUF012
    drop_damaged: Annotated[bool, Field(description="Leave out the rows that have damaged cells.")] = False


class Question(Refusal):
    """The file reads in more than one way."""

    def offering(self, choices: Sequence[tuple[Message, dict[str, Any]]]) -> Question:
        self.details["choices"] = [{"label": label, "overrides": overrides} for label, overrides in choices]
        return self
