"""A workspace's own data sets."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, UploadFile
from pydantic import BaseModel, Field, field_validator

from app.data.layout import Layout, Role
from app.data.reading.overrides import Overrides
from app.data.reading.reader import Reading, Understood
from app.data.table import Cell
from app.engine.settings import Strict
from app.lab.dataset_records import StoredSet
from app.lab.datasets import name_for
from app.lab.requests import Name
from app.web.access import TheLab, Tongue, Workspace
from app.web.language import Language

router = APIRouter(prefix="/datasets", tags=["datasets"])
_PREVIEW_ROWS = 20


class Upload(Overrides):
    """`mends` and `text_columns` come as JSON."""

    file: Annotated[UploadFile, Field(description="CSV, TSV, space-aligned text, xls, xlsx, ods, ARFF or .mat.")]
    name: Annotated[Name | None, Field(description="The file's name, if left out.")] = None

    @field_validator("mends", "text_columns", mode="before")
    @classmethod
    def _from_json(cls, parts: list[Any]) -> list[Any]:
        """One list, or one part for each item."""
        items = [json.loads(part) if isinstance(part, str) else part for part in parts if part != ""]
        return items[0] if len(items) == 1 and isinstance(items[0], list) else items


class Derivation(Layout):
    """Fields that are left out stay as they are."""

    roles: list[Role] = []  # noqa: RUF012 (pydantic copies defaults)
    name: Name | None = None


class Renaming(Strict):
    name: Name


class ColumnShown(BaseModel):
    name: str
    type: Literal["number", "text"]
    role: Role


class DatasetShown(BaseModel):
    id: Annotated[str, Field(description="Give this as a network's `dataset`.")]
    name: str
    row_count: int
    columns: list[ColumnShown]
    layout: Layout
    options: Annotated[dict[str, Any], Field(description="What a network's `dataset` may set, with the defaults.")]
    notes: Annotated[list[str], Field(description="What was skipped or assumed.")]


class Rows(BaseModel):
    rows: list[list[Cell]]


class Preview(Rows):
    row_count: int
    names: list[str]
    understood: Understood
    notes: list[str]


_Uploaded = Annotated[Upload, Form(media_type="multipart/form-data")]


def shown(stored: StoredSet, language: Language) -> DatasetShown:
    return DatasetShown(**vars(stored) | {"notes": list(map(language.say, stored.notes))})


async def _read(lab: TheLab, upload: Upload) -> Reading:
    return await lab.datasets.read(await upload.file.read(), upload)


@router.post("", status_code=201)
async def upload_dataset(upload: _Uploaded, lab: TheLab, workspace: Workspace, language: Tongue) -> DatasetShown:
    """A damaged file gets 422 with its `cells`. An ambiguous one gets `choices`, each with the `overrides` to send."""
    reading, name = await _read(lab, upload), upload.name or name_for(upload.file.filename)
    return shown(await lab.datasets.keep(workspace, name, reading), language)


@router.post("/preview")
async def preview_dataset(upload: _Uploaded, lab: TheLab, _workspace: Workspace, language: Tongue) -> Preview:
    """How a file would be read, and its first rows. Stores nothing."""
    reading = await _read(lab, upload)
    table, notes = reading.whole_table(), list(map(language.say, reading.notes))
    rows = table.rows(0, _PREVIEW_ROWS)
    return Preview(rows=rows, row_count=table.row_count, names=table.names, understood=reading.understood, notes=notes)


@router.get("")
async def list_datasets(
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
) -> list[DatasetShown]:
    """Newest first."""
    return [shown(stored, language) for stored in await lab.datasets.newest(workspace, offset, limit)]


@router.get("/{dataset_id}")
async def get_dataset(dataset_id: str, lab: TheLab, workspace: Workspace, language: Tongue) -> DatasetShown:
    return shown(await lab.datasets.get(workspace, dataset_id), language)


@router.get("/{dataset_id}/rows")
async def dataset_rows(
    dataset_id: str,
    lab: TheLab,
    workspace: Workspace,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 10_000,
) -> Rows:
    """Every column as it was read."""
    return Rows.model_construct(rows=await lab.datasets.rows(workspace, dataset_id, offset, limit))


@router.patch("/{dataset_id}")
async def rename_dataset(
    dataset_id: str, renaming: Renaming, lab: TheLab, workspace: Workspace, language: Tongue
) -> DatasetShown:
    return shown(await lab.datasets.rename(workspace, dataset_id, renaming.name), language)


@router.post("/{dataset_id}/derive", status_code=201)
async def derive_dataset(
    dataset_id: str, derivation: Derivation, lab: TheLab, workspace: Workspace, language: Tongue
) -> DatasetShown:
    """A set never changes, so other roles make a new one."""
    changes = derivation.model_dump(exclude_unset=True, exclude={"name"})
    return shown(await lab.datasets.derive(workspace, dataset_id, changes, derivation.name), language)


@router.delete("/{dataset_id}", status_code=204)
async def delete_dataset(dataset_id: str, lab: TheLab, workspace: Workspace) -> None:
    """409, with their ids in `networks`, while networks train on it."""
    await lab.datasets.delete(workspace, dataset_id)
