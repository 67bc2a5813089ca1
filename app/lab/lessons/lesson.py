"""What a lesson's file holds. docs/lessons.md describes it for authors."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from app.data.built_in import BUILT_IN
from app.data.choice import DataChoice
from app.engine.messages import NotFound, Refusal, _
from app.engine.registry import model_named
from app.engine.settings import Strict
from app.engine.stopping import StopRules
from app.lab.checks.check import Check
from app.lab.checks.typed import Tolerance, TypedNumber
from app.lab.lessons.prose import Words
from app.lab.requests import Edit, InlineData, NewNetwork, Steps
from app.lab.validation import refusing

Key = Annotated[str, Field(pattern=r"^[a-z0-9_-]+$", max_length=40)]
Knobs = dict[str, float | str]


class Goal(Check):
    hint: Words | None = None  # if this is the first goal that is not met


class Mistake(Strict):
    value: float
    hint: Words


class MeasuredNumber(TypedNumber):
    of: Literal["prepared", "yours"] = "prepared"  # as the lesson gave it, or as the student has it now
    knobs: Knobs = {}  # noqa: RUF012 (of a prepared explorer; pydantic copies defaults)


class FixedNumber(Strict):
    value: float
    within: Tolerance = 0.001


Number = Annotated[
    Annotated[MeasuredNumber, Tag("<measured>")] | Annotated[FixedNumber, Tag("<fixed>")],
    Discriminator(lambda given: "<fixed>" if isinstance(given, dict) and "value" in given else "<measured>"),
]


class Option(Strict):
    text: Words
    right: bool = False
    hint: Words | None = None


class Move(Strict):
    """One of the API's calls, with its body; or an explorer's knobs."""

    edit: Edit | None = None
    step: Steps | None = None
    train: StopRules | None = None
    knobs: Knobs | None = None


class Task(Strict):
    """Its goals, if it has any, must be met before a number or a choice counts."""

    id: Key
    text: Words
    goals: list[Goal] = []  # noqa: RUF012
    number: Number | None = None
    mistakes: list[Mistake] = []  # noqa: RUF012 (wrong numbers that have a hint of their own)
    options: list[Option] = []  # noqa: RUF012
    hint: Words | None = None
    explanation: Words | None = None
    solution: list[Move] = []  # noqa: RUF012 (this and the next are only for proving that it can be done)
    answer: float | None = None

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        if not (self.goals or self.number or self.options) or (self.number and self.options):
            raise Refusal(_("A task needs goals, a number or options, and cannot have both of the last two."))
        if self.options and not any(option.right for option in self.options):
            raise Refusal(_("Mark one of the options with right = true."))
        return self

    @property
    def kind(self) -> Literal["number", "choice", "goals"]:
        return "number" if self.number else "choice" if self.options else "goals"


class Part(Strict):
    """A text, with the network or the explorer that is beside it."""

    id: Key
    title: Words
    text: Words
    network: NewNetwork | None = None
    opened: bool = False  # as the lab first shows it: a memory has its patterns stored
    explorer: Literal["neuron", "activations"] | None = None
    controls: Annotated[list[str], Field(max_length=8)] = []  # noqa: RUF012 (such as "settings.momentum")
    view: dict[str, Any] = {}  # noqa: RUF012 (how the page opens, such as its tab)
    tasks: Annotated[list[Task], Field(min_length=1, max_length=20)]

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.network is None) == (self.explorer is None):
            raise Refusal(_("A part needs either a network or an explorer."))
        if self.network:
            _check_recipe(self.network, self.controls)
        return self

    @property
    def recipe(self) -> NewNetwork:
        """Always with a seed, so that its numbers are those of the text."""
        if self.network is None:
            raise NotFound(_("This part of the lesson has no network."))
        return self.network if self.network.seed is not None else self.network.model_copy(update={"seed": 1})


def _check_recipe(recipe: NewNetwork, controls: list[str]) -> None:
    """As far as can be told without building the network."""
    settings = model_named(recipe.model).settings_class
    with refusing("network", "settings", known=list(settings.model_fields)):
        settings.model_validate(recipe.settings)
    data = recipe.dataset.name if isinstance(recipe.dataset, DataChoice) else recipe.dataset
    if not (data is None or isinstance(data, InlineData) or data in BUILT_IN):
        raise Refusal(_("network.dataset is %(name)s, but must be a built-in set or rows of inputs."), name=data)
    groups: dict[str, type[Strict]] = {"settings": settings, "dataset": DataChoice, "stop": StopRules}
    known = [f"{group}.{name}" for group, declared in groups.items() for name in declared.model_fields]
    known.remove("dataset.name")
    for control in set(controls) - set(known):
        raise Refusal(_("%(field)s is not known. Choose from %(names)s."), field=control, names=", ".join(known))


class Lesson(Strict):
    id: Key
    title: Words
    summary: Words
    topic: Words | None = None  # lessons in a row with the same one are listed under it
    parts: Annotated[list[Part], Field(min_length=1, max_length=6)]

    @model_validator(mode="after")
    def _has_distinct_ids(self) -> Self:
        for ids in ([part.id for part in self.parts], [task.id for task in self.tasks]):
            for repeated in (it for it in ids if ids.count(it) > 1):
                raise Refusal(_("The id %(id)s is used twice."), id=repeated)
        return self

    @property
    def tasks(self) -> list[Task]:
        return [task for part in self.parts for task in part.tasks]

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(part.network.model for part in self.parts if part.network))

    def part(self, part_id: str) -> Part:
        for part in (part for part in self.parts if part.id == part_id):
            return part
        raise NotFound(_("This lesson has no part %(id)s."), id=part_id[:40])

    def task(self, task_id: str) -> tuple[Part, Task]:
        for found in ((part, task) for part in self.parts for task in part.tasks if task.id == task_id):
            return found
        raise NotFound(_("This lesson has no task %(id)s."), id=task_id[:40])
