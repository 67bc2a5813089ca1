"""Text for users, kept apart from its values until a language is known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


def _(text: str) -> str:
    """Mark English text for translation. Whoever shows it translates it."""
    return text


@dataclass(frozen=True)
class Message:
    """A sentence with `%(name)s` gaps. A value may be another Message."""

    text: str
    values: Mapping[str, object] = field(default_factory=dict)

    def render(self, translate: Callable[[str], str] = str, show: Callable[[object], str] = str) -> str:
        shown = {
            name: value.render(translate, show) if isinstance(value, Message) else show(value)
            for name, value in self.values.items()
        }
        return translate(self.text) % shown


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause and what would be right."""

    def __init__(self, text: str, /, **values: object) -> None:
        self.message = Message(text, values)
        self.details: dict[str, Any] = {}
        super().__init__(self.message.render())


class NotFound(Refusal):
    """Nothing of the caller's has that id."""


class Conflict(Refusal):
    """The request is sound, but not in the network's present state."""
