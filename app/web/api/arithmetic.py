"""A step's arithmetic, with every digit."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from app.courtesy import giving_way
from app.engine.arithmetic.lines import Line, Phase, Role
from app.engine.arithmetic.writing import Pen
from app.engine.settings import Strict
from app.lab import arithmetic
from app.lab.network import Network
from app.web.access import TheLab, Workspace
from app.web.api.piecemeal import piecemeal
from app.web.language import Language, language_of

router = APIRouter(prefix="/networks/{network_id}/trace", tags=["arithmetic"])

Part = Annotated[str | None, Query(max_length=40, description="Only the lines of a part, such as W1.0.1 or n1.0.")]
Limit = Annotated[int, Query(ge=1, le=1000, description="The most neurons or weights of each phase.")]


class LineShown(BaseModel):
    symbol: str
    formula: Annotated[str | None, Field(description="Null for a number that is given.")]
    numbers: Annotated[str | None, Field(description="The formula with the numbers put in.")]
    result: float
    reason: Annotated[str | None, Field(description="Why a formula with cases took the one that it did.")]
    role: Role | None
    parts: Annotated[list[str], Field(description="The part that it is about, then others that take part.")]
    note: str | None


class PhaseShown(BaseModel):
    name: str
    title: str
    note: str | None
    lines: list[LineShown]
    left_out: Annotated[int, Field(description="Neurons or weights beyond `limit`.")]


class Moved(BaseModel):
    old: list[Any]
    change: list[Any]
    new: list[Any]


class Place(BaseModel):
    step: int
    epoch: Annotated[int, Field(description="The one that the step belongs to, from 1.")]
    row: Annotated[int, Field(description="In the data set, from 1.")]


class Trace(Place):
    notes: list[str]
    phases: list[PhaseShown]
    weights: dict[str, Moved]


class ColumnShown(BaseModel):
    symbol: str
    role: Role


class RowShown(Place):
    values: Annotated[list[float | None], Field(description="By column. Null where the step has no such line.")]


class TableShown(BaseModel):
    columns: list[ColumnShown]
    rows: list[RowShown]
    whole: Annotated[bool, Field(description="False if the network is too large for every row and column to be given.")]


class Question(Strict):
    inputs: Annotated[
        list[float | str], Field(min_length=1, description="One row, in the data's units.", examples=[[0, 1]])
    ]


def _line(line: Line, language: Language) -> LineShown:
    sides = Pen().sides(line)
    return LineShown(
        symbol=sides.symbol,
        formula=sides.formula or None,
        numbers=(sides.numbers or sides.result) if sides.formula else None,
        result=line.result.value,
        reason=sides.reason or None,
        role=line.role,
        parts=list(line.parts),
        note=language.say(line.note) if line.note else None,
    )


def _phases(phases: list[Phase], language: Language, part: str | None, limit: int) -> list[PhaseShown]:
    def lines(phase: Phase) -> Iterator[Line]:
        return giving_way(phase.about(part) if part else chain.from_iterable(islice(phase.groups(), limit)))

    return [
        PhaseShown(
            name=phase.name,
            title=language.say(phase.title),
            note=language.say(phase.note) if phase.note else None,
            lines=[_line(line, language) for line in lines(phase)],
            left_out=0 if part else max(phase.size - limit, 0),
        )
        for phase in phases
    ]


@router.get("", response_model=Trace)
async def trace(
    network_id: str, request: Request, lab: TheLab, workspace: Workspace, part: Part = None, limit: Limit = 100
) -> Response:
    """The last step: each line as formula, numbers and result, and each weight before and after. 409 at step 0."""
    language = language_of(request)

    def read(network: Network) -> Response:
        worked = arithmetic.last_step(network)
        shown = Trace(
            step=worked.number,
            epoch=worked.epoch,
            row=worked.row,
            notes=[language.say(note) for note in worked.notes],
            phases=_phases(worked.phases, language, part, limit),
            weights={},
        )
        moved = {name: {"old": old, "change": new - old, "new": new} for name, old, new in worked.weights()}
        return piecemeal(shown, weights=moved)

    return await lab.networks.read(workspace, network_id, read)


@router.get("/table")
async def trace_table(
    network_id: str,
    lab: TheLab,
    workspace: Workspace,
    steps: Annotated[int, Query(ge=1, le=arithmetic.MAX_TABLE_STEPS)] = 12,
) -> TableShown:
    """The last steps, one to a row, as in a hand exercise."""

    def read(network: Network) -> TableShown:
        columns, rows, whole = arithmetic.trace_table(network, steps)
        return TableShown(
            columns=[ColumnShown(symbol=Pen().symbol(it.symbol), role=it.role) for it in columns],
            rows=[
                RowShown(step=it.step, epoch=it.epoch, row=it.row, values=[*map(it.cells.get, columns)]) for it in rows
            ],
            whole=whole,
        )

    return await lab.networks.read(workspace, network_id, read)


@router.post("/answer")
async def trace_answer(
    network_id: str,
    question: Question,
    request: Request,
    lab: TheLab,
    workspace: Workspace,
    part: Part = None,
    limit: Limit = 100,
) -> list[PhaseShown]:
    """The arithmetic of the network's answer to any row. Changes nothing."""
    language = language_of(request)

    def read(network: Network) -> list[PhaseShown]:
        network.predict([question.inputs])  # refuses a row that overflows
        return _phases(arithmetic.answer_to(network, network.checked([question.inputs])[0]), language, part, limit)

    return await lab.networks.read(workspace, network_id, read)
