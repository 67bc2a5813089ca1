"""What can be asked of classes. The API takes these as bodies; the pages build the same."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from app.engine.messages import Refusal, _
from app.engine.settings import Strict
from app.lab.checks.check import Check
from app.lab.lessons.prose import typeset
from app.lab.requests import Name

MAX_GOALS, MAX_INSTRUCTIONS = 12, 5000


def _readable(text: str) -> str:
    typeset(text)
    return text


Id = Annotated[str, Field(min_length=1, max_length=64)]
Code = Annotated[str, Field(min_length=1, max_length=60, description="Case, spaces and hyphens do not matter.")]
Instructions = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=MAX_INSTRUCTIONS),
    Field(description="Markdown, with LaTeX between dollars."),
    AfterValidator(_readable),
]


class NewClass(Strict):
    name: Annotated[Name, Field(examples=["Neural networks, Tuesdays"])]


class ClassEdit(Strict):
    name: Name | None = None
    joining: Annotated[bool | None, Field(description="Whether new students may join.", examples=[False])] = None


class Joining(Strict):
    code: Annotated[Code, Field(examples=["ABCD-2345"])]
    name: Annotated[str, Field(max_length=200, description="As the lecturer will see it.", examples=["Student 1"])]


class Returning(Strict):
    code: Annotated[Code, Field(examples=["ABCD-2345-EFGH"])]


class NewAssignment(Strict):
    """A lesson, or a network. Students get the network as it is after Restart."""

    network: Annotated[Id | None, Field(description="The id of one of your networks.")] = None
    lesson: Annotated[Id | None, Field(description="A lesson's id. Its tasks are the goals.")] = None
    title: Name
    instructions: Instructions = ""
    locks: Annotated[
        Annotated[list[Id], Field(max_length=100)] | None,
        Field(description='Such as "model" or "settings.hidden". Left out: all but the settings.'),
    ] = None
    own_seeds: Annotated[bool, Field(description="Each student draws first weights from another seed.")] = False
    goals: Annotated[list[Check], Field(max_length=MAX_GOALS)] = []  # noqa: RUF012 (pydantic copies defaults)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.network is None) == (self.lesson is None):
            raise Refusal(_("An assignment needs either a network or a lesson."))
        if self.lesson and (self.locks or self.goals or self.own_seeds):
            raise Refusal(_("A lesson has its own tasks, so it takes no locks, goals or seeds."))
        return self


class AssignmentEdit(Strict):
    """Locks and goals never change, so that every hand-in is judged alike."""

    title: Name | None = None
    instructions: Instructions | None = None
    open: Annotated[bool | None, Field(description="Whether it takes hand-ins.", examples=[False])] = None
