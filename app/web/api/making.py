"""Making data sets without a file."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Form, UploadFile
from pydantic import BaseModel, Field

from app.data.layout import Layout
from app.data.making.cells import Edits, Sheet
from app.data.making.images import ink_of
from app.data.making.patterns import Patterns, Side
from app.data.making.points import Drawing
from app.data.making.source import Label, Made, editable
from app.data.making.truth import TruthTable
from app.data.table import Table
from app.engine.settings import Strict
from app.lab.requests import Data, Name
from app.lab.service import Lab
from app.web.access import TheLab, Tongue, Workspace
from app.web.api.datasets import DatasetShown, shown
from app.web.language import Language

router = APIRouter(prefix="/datasets", tags=["making data"])


class Named(Strict):
    name: Name = "—"


class FromRows(Named):
    rows: Annotated[list[Any], Field(description="Lists of cells. A column is text if all its cells are.")]
    names: Annotated[list[Label] | None, Field(description="The columns' names.")] = None
    layout: Annotated[Layout | None, Field(description="Left out, it is suggested as for a file.")] = None


class FromEdits(Edits, Named):
    dataset: Annotated[Data, Field(description="The set to start from, as a network would name it.")]


class FromTruthTable(TruthTable, Named): ...


class FromDrawing(Drawing, Named): ...


class FromPatterns(Patterns, Named): ...


class ImageUpload(Strict):
    file: Annotated[UploadFile, Field(description="PNG, JPEG, GIF, BMP or WebP.")]
    rows: Side
    columns: Side
    grey: bool = False


class Pixels(BaseModel):
    pixels: Annotated[list[list[float]], Field(description="From 0 for the lightest to 1 for the darkest.")]


async def _keep(lab: Lab, workspace: str, language: Language, name: str, make: Callable[[], Made]) -> DatasetShown:
    return shown(await lab.datasets.create(workspace, name, *await lab.threads.answer(make)), language)


@router.post("/from-rows", status_code=201)
async def dataset_from_rows(asked: FromRows, lab: TheLab, workspace: Workspace, language: Tongue) -> DatasetShown:
    table = await lab.threads.answer(partial(Table.of_rows, asked.rows, asked.names))
    return shown(await lab.datasets.create(workspace, asked.name, table, asked.layout), language)


@router.post("/from-edits", status_code=201)
async def dataset_from_edits(asked: FromEdits, lab: TheLab, workspace: Workspace, language: Tongue) -> DatasetShown:
    """An edited copy of any set. Rows and columns count from 0, with added ones after the set's own."""

    def make() -> Made:
        return Sheet(editable(lab.shelf.whole(asked.dataset, workspace), language.say), asked).made()

    return await _keep(lab, workspace, language, asked.name, make)


@router.post("/from-truth-table", status_code=201)
async def dataset_from_truth_table(
    asked: FromTruthTable, lab: TheLab, workspace: Workspace, language: Tongue
) -> DatasetShown:
    """Rows count up in binary from all zeros."""
    return await _keep(lab, workspace, language, asked.name, asked.made)


@router.post("/from-points", status_code=201)
async def dataset_from_points(asked: FromDrawing, lab: TheLab, workspace: Workspace, language: Tongue) -> DatasetShown:
    """The strokes are played in order, in the data's units."""
    return await _keep(lab, workspace, language, asked.name, asked.made)


@router.post("/from-patterns", status_code=201)
async def dataset_from_patterns(
    asked: FromPatterns, lab: TheLab, workspace: Workspace, language: Tongue
) -> DatasetShown:
    """The originals come first, then one copy of each pattern after another."""
    return await _keep(lab, workspace, language, asked.name, asked.made)


@router.post("/pixels")
async def pixels_of_image(
    upload: Annotated[ImageUpload, Form(media_type="multipart/form-data")], lab: TheLab, _workspace: Workspace
) -> Pixels:
    """An image as a pattern for `from-patterns`, with `levels` of [0, 1]. Stores nothing."""
    reading = partial(ink_of, await upload.file.read(), upload.rows, upload.columns, upload.grey)
    return Pixels(pixels=(await lab.datasets.in_turn(reading)).tolist())
