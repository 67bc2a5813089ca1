"""What the wall shows of each student, and of them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from app.engine.diagnosis import Diagnosis
from app.figures.scene import Figure
from app.lab.checks.check import Finding
from app.lab.classes.work import Place
from app.lab.network import Network
from app.web.language import Language
from app.web.pages.bench import Bench
from app.web.pages.layouts import LAYOUTS

Show = Literal["plot", "curve"]


class _Blank(Figure):
    template = "classes/blank.html"


@dataclass
class Tile(Figure):
    template = "classes/tile.html"

    place: Place
    network: Network | None
    findings: list[Finding]
    root: str

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return self.network.diagnoses() if self.network else []

    @property
    def met(self) -> int:
        return sum(finding.met for finding in self.findings)

    @property
    def is_done(self) -> bool:
        return bool(self.findings) and self.met == len(self.findings)

    def panels(self, show: Show, language: Language) -> dict[str, Figure]:
        picture: Figure = _Blank()
        if self.network:
            figures = LAYOUTS["lab"](Bench((self.network,), language, self.root))
            picture = figures[show].portrait
        return {f"picture-{self.place.seat_id}": picture, f"about-{self.place.seat_id}": self}


@dataclass
class Tally(Figure):
    template = "classes/tally.html"

    tiles: list[Tile]
