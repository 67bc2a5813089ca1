"""The Arithmetic tab, and the command that walks through it."""

from functools import cached_property
from typing import Literal

from app.engine.arithmetic.writing import Pen
from app.engine.messages import _
from app.engine.settings import Strict
from app.figures.mathml import MathPen
from app.lab import arithmetic
from app.lab.network import Network
from app.lab.requests import Steps
from app.lab.worked_examples import WORKED_EXAMPLES
from app.web.pages.panels import Panel
from app.web.pages.session import Command, Message, Session
from app.web.pages.worksheet import PAGE, Worksheet

_ROUNDING_NOISE = 1e-14
_ROLES = {
    "input": _("Inputs"),
    "target": _("Target"),
    "net": _("Nets"),
    "output": _("Outputs"),
    "error": _("Error"),
    "delta": _("Deltas"),
    "change": _("Changes"),
    "weight": _("New weights"),
}


class ArithmeticTab(Panel):
    template = "lab/arithmetic.html"
    page, roles, table_lengths = PAGE, _ROLES, (4, 12, 24, 50, 100, arithmetic.MAX_TABLE_STEPS)

    @property
    def sheet(self) -> Worksheet:
        return self.bench.worksheet

    def rounded(self, number: float) -> str:
        """As on paper: no trailing zeros, and a small number keeps two digits instead of turning into 0."""
        language, decimals = self.bench.language, self.view.digits
        if abs(number) >= 1e7:
            return language.number(number, decimals + 1)
        if abs(number) > _ROUNDING_NOISE and not round(number, decimals):
            return language.number(number, 2)
        return language.fixed(number, decimals).rstrip("0").removesuffix(language.decimal_mark)

    def _exact(self, number: float) -> str:
        return self.bench.language.number(number, 12)

    @cached_property
    def pen(self) -> MathPen:
        language = self.bench.language
        return MathPen(self.rounded, self._exact, language.say, ";" if language.decimal_mark == "," else ",")

    @cached_property
    def plain_pen(self) -> Pen:
        return Pen(translate=self.bench.language.say)

    @cached_property
    def table(self) -> arithmetic.Table:
        return arithmetic.trace_table(self.network, self.view.table_steps)

    @property
    def examples(self) -> list[tuple[str, str, str]]:
        """Title, summary, and the recipe as JSON."""
        say = self.bench.language.say
        return [
            (title, summary, recipe.model_copy(update={"name": say(title)}).model_dump_json(exclude_unset=True))
            for title, summary, recipe in WORKED_EXAMPLES.values()
        ]


class _Walk(Strict):
    do: str
    by: Literal[-1, 1]


async def _walk(session: Session, message: Message) -> None:
    """From all phases to the first, on to the last, and from there to the next row's first."""
    by = _Walk.model_validate(message).by

    def onward(network: Network) -> tuple[int, bool]:
        """The phase to open, and whether it is the next row's."""
        sheet = Worksheet(network, session.view)
        place = (-1 if sheet.place is None else sheet.place) + by
        return (place, False) if place < len(sheet.phases) else (0, not sheet.probe)

    place, next_row = await session.read(onward)
    if next_row:
        await session.step(Steps())
    moved = {"phase": place if place >= 0 else None, "first_line": 0, "selected": None, "pointed": None}
    session.view = session.view.model_copy(update=moved)


COMMANDS: dict[str, Command] = {"walk": _walk}
