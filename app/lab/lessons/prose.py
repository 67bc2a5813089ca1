"""A lesson's text: Markdown with LaTeX between dollars, in one language or both."""

import html
import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self
from xml.etree.ElementTree import tostring

from markupsafe import Markup
from pydantic import model_validator

from app.engine.messages import Refusal, _
from app.engine.settings import Strict

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def _mathml(latex: str, block: bool, decimal_mark: str) -> str:
    from latex2mathml.converter import convert_to_element  # reads a table of 2,000 symbols

    try:
        formula = convert_to_element(latex, display="block" if block else "inline")
    except Exception:  # it has a dozen kinds, with no common base
        raise Refusal(_("The formula “%(formula)s” cannot be read."), formula=latex.strip()[:60]) from None
    for element in formula.iter():
        for unwanted in element.attrib.keys() & {"href", "style", "class"}:
            del element.attrib[unwanted]
        text = html.unescape(element.text or "")
        if text.startswith("\\"):
            raise Refusal(_("The formula “%(formula)s” cannot be read."), formula=text)
        element.text = text.replace(".", decimal_mark) if element.tag == "mn" else text
        if element.tag == "mo" and text in "|‖" and "fence" not in element.attrib:
            element.attrib |= {"stretchy": "false", "lspace": "0", "rspace": "0"}
    for row in formula.iter("mrow"):  # a minus that subtracts from nothing is a sign, and has no space around it
        for before, sign in pairwise(row):
            if sign.text == "−" and before.tag == "mo" and before.text not in list(")]|‖"):
                sign.set("form", "prefix")
    return tostring(formula, encoding="unicode")


@cache
def _markdown(decimal_mark: str) -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        return _mathml(latex, options["display_mode"], decimal_mark)

    plain = MarkdownIt("commonmark", {"html": False}).enable("table")
    return plain.use(dollarmath_plugin, allow_labels=False, allow_digits=False, renderer=formula)


@lru_cache(4096)
def typeset(text: str, decimal_mark: str = ".", inline: bool = False) -> Markup:
    markdown = _markdown(decimal_mark)
    marked_up = markdown.renderInline(text) if inline else markdown.render(text)
    marked_up = marked_up.replace('<span class="math inline">', '<span class="math">')  # `inline` is for labels
    # A browser may break the line after a formula, so the punctuation that follows goes inside its span.
    return Markup(re.sub(r"</math></span>([.,;:?!)]+)", r"</math>\1</span>", marked_up))


class Words(Strict):
    """One plain string serves both languages, and so does either alone."""

    en: str = ""
    pt: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_plain(cls, given: Any) -> Any:
        return {"en": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        if not (self.en.strip() or self.pt.strip()):
            raise Refusal(_("The text is empty."))
        if re.search(r"\$[^$]*[\b\t\f\r][a-z]", self.en + self.pt):  # as TOML reads "\beta", "\tau", "\frac", "\rho"
            raise Refusal(_("Put a text with formulas between single quotes, or its backslashes are lost."))
        typeset(self.en), typeset(self.pt, ",")
        return self

    def said_in(self, tag: str) -> str:
        return ((self.pt or self.en) if tag.startswith("pt") else (self.en or self.pt)).strip()
