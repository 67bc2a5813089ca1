"""What competing units stand for, and images to compress with them."""

from typing import Annotated, Any

from fastapi import APIRouter, Form
from pydantic import BaseModel, Field

from app.data.census import Census
from app.data.compression import Compression, compresses
from app.engine.messages import Refusal, _
from app.engine.prototypes.model import NO_UNIT, Competing
from app.lab.datasets import name_for
from app.lab.network import Network
from app.web.access import TheLab, Tongue, Workspace
from app.web.api.datasets import DatasetShown, shown
from app.web.tiling import ImageToTile, tiled_upload

router = APIRouter(tags=["self-organisation"])


class Unit(BaseModel):
    rows: Annotated[list[int], Field(description="The training rows that it wins, from 1.")]
    label: Annotated[Any, Field(description="Its class, where the rows have classes.")]
    u_matrix: Annotated[float | None, Field(description="On a map, its mean distance to its neighbours.")]


class Units(BaseModel):
    units: list[Unit]
    unclaimed: Annotated[list[int], Field(description="Rows that no unit takes.")]


class Compressed(BaseModel):
    ratio: float
    psnr: Annotated[float | None, Field(description="In decibels. Null if nothing is lost.")]
    original_bits: int
    compressed_bits: Annotated[int, Field(description="A unit's number for each block, and the codebook.")]
    result: Annotated[list[list[int]], Field(description="The image from the codebook, from 0 to 255.")]


@router.post("/datasets/from-image", status_code=201)
async def dataset_from_image(
    upload: Annotated[ImageToTile, Form(media_type="multipart/form-data")],
    lab: TheLab,
    workspace: Workspace,
    language: Tongue,
) -> DatasetShown:
    """An image in greys, cut into blocks that are their own targets: for `counterprop` to compress."""
    made = await tiled_upload(upload, lab)
    return shown(await lab.datasets.create(workspace, name_for(upload.file.filename), *made), language)


@router.get("/networks/{network_id}/units")
async def units(network_id: str, lab: TheLab, workspace: Workspace) -> Units:
    """Each competing unit, in the order of the weights' rows."""

    def answer(network: Network) -> Units:
        if not isinstance(network.model, Competing):
            raise Refusal(_("This model's units do not compete."))
        census = Census(network.run, network.data)
        distances = [None] * len(census.hits) if census.u_matrix is None else census.u_matrix.tolist()
        found = [
            Unit(rows=census.rows_of(at), label=census.class_name(at), u_matrix=it) for at, it in enumerate(distances)
        ]
        return Units(units=found, unclaimed=census.rows_of(NO_UNIT))

    return await lab.networks.read(workspace, network_id, answer)


@router.get("/networks/{network_id}/compression")
async def compression(network_id: str, lab: TheLab, workspace: Workspace) -> Compressed:
    def answer(network: Network) -> Compressed:
        if not compresses(network.run, network.data):
            raise Refusal(_("This is not a counterpropagation network on the blocks of an image."))
        found = Compression(network.run, network.data)
        return Compressed(
            ratio=found.ratio,
            psnr=found.psnr,
            original_bits=found.original_bits,
            compressed_bits=found.compressed_bits,
            result=found.result.astype(int).tolist(),
        )

    return await lab.networks.read(workspace, network_id, answer)
