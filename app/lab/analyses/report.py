"""What an analysis is, what it may ask, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from app.engine.messages import Message, Refusal, _
from app.figures.chart import Chart, Text
from app.figures.chart_tables import ChartTable, tables_of
from app.figures.patterns import Strip
from app.lab.network import Network


@dataclass(frozen=True)
class Reading:
    key: str  # its name in the API
    name: Text
    value: float  # an int is a count
    is_share: bool = False


@dataclass(frozen=True)
class Report:
    meaning: Text  # what to see in it
    charts: list[Chart]  # one wide one, or two
    readings: list[Reading] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)  # what was left out or sampled
    strips: list[Strip] = field(default_factory=list)

    @property
    def values(self) -> dict[str, float]:
        return {reading.key: reading.value for reading in self.readings}

    @property
    def tables(self) -> list[ChartTable]:
        return [table for chart in self.charts for table in tables_of(chart)]


@dataclass(frozen=True)
class Choice:
    name: str
    label: Text
    options: Mapping[str, Text]
    value: str


@dataclass
class Asked:
    """The user's choices. An analysis declares each by picking it, and the page then offers it."""

    given: Mapping[str, str] = field(default_factory=dict)
    strict: bool = True  # a page's choices outlive the network that they were made for, so it drops those that misfit
    choices: list[Choice] = field(default_factory=list)

    def pick(self, name: str, label: Text, options: Mapping[str, Text], default: str | None = None) -> str:
        value = self.given.get(name)
        if value is None or value not in options:
            if value is not None and self.strict:
                names = ", ".join(list(options)[:20]) + ", …" * (len(options) > 20)
                raise Refusal(
                    _("%(field)s is %(value)s, but must be one of %(names)s."), field=name, value=value, names=names
                )
            value = default or next(iter(options))
        self.choices.append(Choice(name, label, options, value))
        return value


@dataclass(frozen=True)
class Analysis:
    """`work` must be repeatable and leave the network as it is. It may raise a Refusal, which is shown in its place."""

    title: str
    work: Callable[[Network, Asked], Report]
    suits: Callable[[Network], bool] = lambda network: True


def verbatim(text: object) -> Message:
    """A symbol or a user's own word, which is not translated."""
    return Message("%(name)s", {"name": text})


def sample_note(used: int, total: int) -> list[Text]:
    text = _("Worked out on a sample of %(used)s of the %(total)s rows.")
    return [Message(text, {"used": used, "total": total})] if used < total else []
