"""Which of the family's figures suits a network and its data."""

from collections.abc import Callable

from app.data.compression import compresses
from app.engine.messages import _
from app.figures.fit import Fit
from app.figures.gallery import Gallery
from app.figures.prototypes.cards import Cards, Winners
from app.figures.prototypes.cells import Boxes, Cells, Mesh, Stream
from app.figures.prototypes.compressed import Compressed
from app.figures.prototypes.lattice import Lattice
from app.figures.prototypes.search import SearchFigure
from app.figures.prototypes.wiring import Wiring
from app.figures.scene import Figure, Scene

Maker = Callable[[Scene], Figure]


def _layer(scene: Scene) -> Figure:
    wiring = Wiring(scene)
    return wiring if wiring.fits else Cards(scene)


def _over_data(plot: Maker) -> Maker:
    def make(scene: Scene) -> Figure:
        split = scene.data.split
        if split.dataset.picture:
            return Gallery(scene) if split.supervised and split.targets.are_classes else Winners(scene)
        return Fit(scene) if split.supervised and split.inputs.shape[1] == 1 else plot(scene)

    return make


def _outstars(scene: Scene) -> Figure:
    return Compressed(scene) if compresses(scene.run, scene.data) else _layer(scene)


def _codebook(scene: Scene) -> Figure:
    return Cards(scene, _("Codebook"), False) if compresses(scene.run, scene.data) else _over_data(Cells)(scene)


def _templates(scene: Scene) -> Figure:
    boxes = scene.run.model.settings.variant == "fuzzy" and not scene.data.split.dataset.picture
    return Boxes(scene) if boxes else Cards(scene, _("Templates"), False)


FIGURES: dict[str, Maker] = {
    "layer": _layer,
    "outstars": _outstars,
    "lattice": Lattice,
    "search": SearchFigure,
    "cells": _over_data(Cells),
    "class_cells": _over_data(Cells),
    "mesh": _over_data(Mesh),
    "stream": _over_data(Stream),
    "codebook": _codebook,
    "templates": _templates,
}
