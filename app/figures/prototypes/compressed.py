"""An image beside what the network makes of it."""

from functools import cached_property
from typing import Any

from app.data.compression import Compression
from app.data.tiles import WHITE
from app.engine.arrays import Floats
from app.figures.pictures import colour_picture
from app.figures.scene import Figure, Scene


class Compressed(Figure):
    template = "figures/prototypes/compressed.svg"
    width, height = 660, 340

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @property
    def key(self) -> Any:
        return self.template, self.scene.data

    @cached_property
    def compression(self) -> Compression:
        return Compression(self.scene.run, self.scene.data)

    @staticmethod
    def picture(greys: Floats) -> str:
        return colour_picture(greys / WHITE)
