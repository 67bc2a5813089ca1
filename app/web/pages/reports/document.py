"""What every report is, and the one file that it saves as."""

import base64
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Annotated

from fastapi import Response
from markupsafe import Markup
from pydantic import BaseModel, Field

from app.lab.notes import Words
from app.web.downloads import download
from app.web.language import Language
from app.web.templating import environment, folder

_EVERY_PAGES_STYLES = ("base", "controls", "tables", "figures", "charts", "sheets")
STYLES = (
    "arithmetic",
    "pixels",
    "prototypes",
    "testing",
    "workbench",
    "truth_table",
    "experiments",
    "sharing",
    "report",
)
_FONT = re.compile(r'url\("\.\./(vendor/[\w-]+\.woff2)"\)')
_SAVER = re.compile(r'<button type="button" class="saver.*?</button>')


class Choices(BaseModel):
    """What goes into a report, as an address's query."""

    part: Annotated[list[str] | None, Field(max_length=40, description="Repeat it. Without it, the usual ones.")] = None
    digits: Annotated[int, Field(ge=1, le=15)] = 4

    def among(self, offered: dict[str, str], usual: set[str]) -> list[str]:
        return [name for name in offered if name in (usual if self.part is None else self.part)]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    opening: Markup  # stands before the notes
    body: Markup
    offered: dict[str, str]  # the parts that it could have, and their titles
    parts: list[str]
    written: str = field(default_factory=lambda: f"Soma Lab {version('somalab')} · {datetime.now(UTC):%Y-%m-%d}")


@cache
def _styles() -> Markup:
    static = folder("static")

    def embedded(font: re.Match[str]) -> str:
        return f"url(data:font/woff2;base64,{base64.b64encode((static / font[1]).read_bytes()).decode()})"

    sheets = ((static / f"css/{name}.css").read_text("utf-8") for name in (*_EVERY_PAGES_STYLES, *STYLES))
    return Markup(_FONT.sub(embedded, "\n".join(sheets)))


def as_file(document: Document, words: Words, language: Language) -> Response:
    """It holds its styles, fonts and pictures, has no script, and links to nothing."""
    template = environment(language).get_template("reports/file.html")
    html = template.render(document=document, note=words, styles=_styles())
    return download(_SAVER.sub("", html), document.title, "html")
