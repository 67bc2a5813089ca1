"""What the editors share. The form holds all their state, so nothing is stored before Save."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Self

from app.data.dataset import Dataset
from app.data.making.source import Made
from app.engine.messages import Message, Refusal, _
from app.web.language import Language, read_number


@dataclass(frozen=True)
class Posted:
    fields: Mapping[str, str]
    files: list[tuple[str, bytes]] = field(default_factory=list)

    def text(self, name: str) -> str:
        return self.fields.get(name, "")

    def number(self, name: str) -> float:
        return read_number(self.text(name))

    def within(self, name: str, title: str, low: int, high: int, whole: bool = True) -> float:
        number = read_number(self.text(name), whole)
        if not low <= number <= high or (whole and number % 1):
            rule = (
                _("%(field)s must be a whole number from %(low)s to %(high)s.")
                if whole
                else _("%(field)s must be from %(low)s to %(high)s.")
            )
            raise Refusal(rule, field=Message(title), low=low, high=high)
        return number

    def count(self, name: str, title: str, low: int, high: int) -> int:
        return int(self.within(name, title, low, high))

    @property
    def action(self) -> str:
        """The button that was pressed: "name" or "name:number". Empty when a field changed."""
        return self.text("do").partition(":")[0]

    @property
    def subject(self) -> int:
        return int(read_number(self.text("do").partition(":")[2], whole=True))


class Editor(ABC):
    """Its template has three macros: `settings` is drawn once, `canvas` after a button, `preview` after a change."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    redrawn = False  # a change has altered the canvas too
    notice: Message | None = None

    @classmethod
    @abstractmethod
    def opened(cls, dataset: Dataset | None, language: Language) -> Self | None:
        """On a set, or blank. None if it cannot edit that set."""

    @classmethod
    @abstractmethod
    def after(cls, posted: Posted, dataset: Dataset | None, language: Language) -> Self:
        """As a form has it, with the form's action carried out."""

    @abstractmethod
    def made(self) -> Made: ...
