"""A table that a page shows, as a file or as text for the clipboard."""

import re
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Response
from markupsafe import Markup
from pydantic import Field

from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.figures.sheet import Proportion, Sheet
from app.lab.analyses.report import verbatim
from app.web.access import TheLab, Tongue
from app.web.downloads import TableFormat, download_tables
from app.web.language import Language
from app.web.pages.bench import Room
from app.web.pages.frames import Frames
from app.web.pages.panels import Panel
from app.web.pages.tabs import TABS, open_tab

router = APIRouter()
Format = Annotated[TableFormat, Query(alias="format")]
MOST_CELLS = 100_000
_ROOM = Room(cells=MOST_CELLS // 2, columns=1000)  # half, since a tab only estimates its width
_FIRST_PAGES = dict.fromkeys(("first_row", "first_test_row", "first_neuron", "first_source"), 0)
# No leading zeros, and no more digits than a spreadsheet keeps: such a text is somebody's code, not a quantity.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e-?[12]?[0-9]{1,2})?%?")
_Row = Annotated[list[Annotated[str, Field(max_length=32_767)]], Field(max_length=5000)]


class WholeTab(Panel):
    """The open tab without its pages, sent once for each time that the page asks."""

    template = "lab/whole_tab.html"

    @property
    def key(self) -> Hashable:
        return self.view.whole or 0

    @property
    def markup(self) -> Markup:
        bench = replace(self.bench, view=self.view.model_copy(update=_FIRST_PAGES), room=_ROOM)
        return Frames(bench.language).whole({"tab": TABS[open_tab(bench)].figure(bench)})["tab"]


def read_cell(text: str, language: Language) -> str | float | None:
    """Back from the way that pages write numbers."""
    plain = text.replace("−", "-").replace("\u202f", "")
    plain = plain.translate({ord("."): language.decimal_mark, ord(language.decimal_mark): "."})
    if not _NUMBER.fullmatch(plain):
        return None if text in ("", "—") else text
    return Proportion(round(float(plain[:-1]) / 100, 14)) if plain.endswith("%") else float(plain)


class ShownTable(Strict):
    name: Annotated[str, Field(max_length=200)]
    head: _Row
    rows: Annotated[list[_Row], Field(max_length=MOST_CELLS)]


def _file(table: ShownTable, kind: TableFormat, language: Language) -> Response:
    if sum(map(len, table.rows)) > MOST_CELLS:
        raise Refusal(_("A table may have %(most)s cells."), most=language.count(MOST_CELLS))
    rows = [[read_cell(text, language) for text in row] for row in table.rows]
    sheet = Sheet(verbatim(table.name), [verbatim(name) for name in table.head], rows)
    return download_tables([sheet], table.name, kind, language)


@router.post("/tables")
async def write_table(table: ShownTable, kind: Format, lab: TheLab, language: Tongue) -> Response:
    return await lab.datasets.in_turn(partial(_file, table, kind, language))
