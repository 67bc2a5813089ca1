"""What one open page is showing: its networks, its view of them, and anything it must tell the user."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from app.data.built_in import BUILT_IN
from app.engine.messages import Message, _
from app.engine.prototypes.model import Competing
from app.engine.registry import MODELS
from app.figures.scene import OtherCurve, Scene
from app.lab.network import Network
from app.lab.replay import Sight
from app.web.language import Language
from app.web.pages.testing.sets import TestSet
from app.web.pages.view import View
from app.web.pages.worksheet import Worksheet


@dataclass(frozen=True)
class Problem:
    """A command that was refused."""

    message: Message
    command: dict[str, Any]
    needs_discard: bool = False  # it would change the past, so the user may fork or discard
    lasting: bool = False  # a fault of the server's, which goes by itself and cannot be dismissed

    @property
    def brief(self) -> Message:
        """For under a field, where its name and value are already in sight."""
        rule = self.message.values.get("rule")
        return Message(_("This %(rule)s."), {"rule": rule}) if rule else self.message

    @property
    def field(self) -> str | None:
        """The form field to show it under."""
        return None if self.needs_discard or self.command.get("do") != "set" else str(self.command.get("name"))


@dataclass(frozen=True)
class Onlooking:
    """The page shows another workspace's network, which it cannot change."""

    sight: Sight
    address: str
    follows: bool = True  # it shows the original, not a replay


@dataclass(frozen=True)
class Room:
    """How far tables may grow beyond their usual page."""

    cells: int = 0
    columns: int = 0

    def rows(self, usual: int, width: int) -> int:
        return max(usual, self.cells // width)


@dataclass(frozen=True)
class Bench:
    networks: tuple[Network, ...]
    language: Language
    root: str
    view: View = field(default_factory=View)
    problem: Problem | None = None
    other: OtherCurve | None = None
    others: tuple[tuple[str, str], ...] = ()  # (id, name) of the networks that this one can be compared with
    test: TestSet | None = None
    own_sets: tuple[tuple[str, str], ...] = ()  # (id, name) of the workspace's data sets
    onlooking: Onlooking | None = None
    compiling: bool = False  # a command waits for a model's kernels
    coarse: bool = False  # one of a stream of frames, on a crowded server
    room: Room = field(default_factory=Room)

    @property
    def read_only(self) -> bool:
        return self.onlooking is not None

    def locks(self, field: str) -> bool:
        """An assignment does not let it be changed."""
        terms = self.network.filing.terms
        return terms is not None and terms.holds(field)

    def allows(self, change: Mapping[str, Any]) -> bool:
        terms = self.network.filing.terms
        return not (self.read_only or (terms and terms.forbids(change)))

    @property
    def hands_off(self) -> bool:
        """Weights cannot be edited."""
        return self.read_only or self.locks("weights")

    @property
    def network(self) -> Network:
        return self.networks[0]

    @property
    def is_training(self) -> bool:
        return any(network.status == "training" for network in self.networks)

    @cached_property
    def worksheet(self) -> Worksheet:
        return Worksheet(self.network, self.view)

    @cached_property
    def scene(self) -> Scene:
        network, view = self.network, self.view
        probe = self.worksheet.probe
        return Scene(
            network.run,
            network.data,
            axes=view.axes_for(network),
            digits=view.digits,
            selected=view.selected,
            probe=tuple(probe) if probe else None,
            presented=view.presented(network),
            editable=True,
            read_only=self.hands_off,
            resizable=not (self.read_only or self.locks("settings.hidden")),
            newest_epoch=network.timeline.newest_epoch,
            change_epochs=tuple(change.epoch for change in network.timeline.changes),
            other=self.other,
            coarse=self.coarse,
        )


def competes(network: Network) -> bool:
    return isinstance(network.model, Competing)


def set_name(dataset: str, language: Language, own_sets: Mapping[str, str] | None = None) -> str:
    """`own_sets` has the names of the workspace's data sets, by id."""
    own = (own_sets or {}).get(dataset)
    return own or language.say(BUILT_IN[dataset].title if dataset in BUILT_IN else _("Own data"))


def display_name(
    name: str, model: str, dataset: str, language: Language, own_sets: Mapping[str, str] | None = None
) -> str:
    """The user's name for a network or, until they give one, what it is."""
    return name or f"{language.say(MODELS[model].title)} · {set_name(dataset, language, own_sets)}"
