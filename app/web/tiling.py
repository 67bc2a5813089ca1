"""An uploaded image as rows of blocks, for the API and the page."""

from typing import Annotated

from fastapi import UploadFile
from pydantic import Field

from app.data.making.images import blocks_of
from app.data.making.source import Made
from app.engine.settings import Strict
from app.lab.service import Lab


class ImageToTile(Strict):
    file: Annotated[UploadFile, Field(description="PNG, JPEG, GIF, BMP or WebP.")]
    block: Annotated[int, Field(ge=2, le=16, description="The side of a block, in pixels.")] = 4


async def tiled_upload(upload: ImageToTile, lab: Lab) -> Made:
    content = await upload.file.read()
    return await lab.datasets.in_turn(lambda: blocks_of(content, upload.block))
