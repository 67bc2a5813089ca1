"""English and Portuguese: which one a request wants, its words, and its way of writing numbers."""

import io
import math
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations
from starlette.requests import HTTPConnection

from app.engine.messages import Message, Refusal, _

COOKIE = "somalab_language"
CATALOGUES = Path(__file__).parents[1] / "locale"
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,\s]\d{3})+")


@dataclass(frozen=True)
class Language:
    tag: str
    name: str
    decimal_mark: str

    @cached_property
    def translations(self) -> Translations:
        merged = Translations()
        for path in sorted((CATALOGUES / self.tag.replace("-", "_")).glob("*.po")):
            compiled = io.BytesIO()
            write_mo(compiled, read_po(io.BytesIO(path.read_bytes())))
            merged.merge(Translations(io.BytesIO(compiled.getvalue())))
        return merged

    def say(self, message: Message | str) -> str:
        """A plain string is text that was marked for translation."""
        if isinstance(message, str):
            return self.translations.gettext(message) if message else ""
        return message.render(self.translations.gettext, self._value)

    def _value(self, value: object) -> str:
        return self.exact(value) if isinstance(value, float) else str(value)

    def _marked(self, text: str) -> str:
        return (
            re.sub(r"e\+?(-?)0*", r"e\1", text).replace(".", self.decimal_mark)
            if "e" in text
            else text.replace(".", self.decimal_mark)
        )

    def exact(self, number: float) -> str:
        """Every digit, in a form that can be typed back."""
        return self._marked(repr(float(number)).removesuffix(".0"))

    def number(self, number: float, digits: int = 4) -> str:
        """To so many significant digits."""
        if not math.isfinite(number):
            return "—"
        whole = 10**digits <= abs(number) < 1e7
        return self._marked(f"{number:.0f}" if whole else f"{number + 0.0:.{digits}g}").replace("-", "−")

    def fixed(self, number: float, decimals: int = 4) -> str:
        """To so many decimals, for columns that must not jump about."""
        if not abs(number) < 1e7:
            return self.number(number, decimals + 1)
        return f"{number:z.{decimals}f}".replace(".", self.decimal_mark).replace("-", "−")

    def count(self, number: int) -> str:
        # A narrow space, since either mark would be a decimal mark to someone.
        return f"{number:,}".replace(",", "\u202f") if number >= 10_000 else str(number)

    def tick(self, number: float) -> str:
        """Short, for an axis."""
        plain = number == 0 or 1e-3 <= abs(number) < 1e5
        mantissa, exponent = f"{number:.5e}".split("e")
        return self.number(number, 8) if plain else f"{self.number(float(mantissa), 6)}e{self.number(int(exponent))}"

    def percent(self, share: float) -> str:
        return self._marked(f"{100 * share:.1f}".removesuffix(".0")) + "%"


ENGLISH = Language("en", "English", ".")
LANGUAGES = {language.tag: language for language in (ENGLISH, Language("pt-BR", "Português", ","))}


def language_of(connection: HTTPConnection) -> Language:
    """The one chosen on the pages, else the best that Accept-Language offers."""
    if chosen := LANGUAGES.get(connection.cookies.get(COOKIE, "")):
        return chosen
    offers = re.findall(
        r"\b(en|pt)\b[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?",
        connection.headers.get("accept-language", "").lower(),
    )
    best = max(offers, key=lambda offer: float(offer[1] or 1), default=("en", ""))
    return LANGUAGES["pt-BR"] if best[0] == "pt" else ENGLISH


def read_number(text: str, whole: bool = False) -> float:
    """A typed number, with a decimal comma or point. In a whole number, either may group thousands."""
    plain = text.strip().replace("−", "-")
    if whole and _GROUPED.fullmatch(plain):
        plain = re.sub(r"[.,\s]", "", plain)
    try:
        number = float(plain.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise Refusal(_("“%(text)s” is not a number. Write it like 0.25 or 0,25."), text=text.strip()[:40])
    return int(number) if whole and number.is_integer() else number


def read_numbers(text: str, whole: bool = False) -> list[float]:
    """A typed list. A comma between digits is a decimal mark, unless a point beside it is."""
    items = re.split(r",?\s+|;", text.strip().strip("[],"))
    parts = [part for item in items for part in (item.split(",") if whole or "." in item else [item])]
    return [read_number(part, whole) for part in parts if part]
