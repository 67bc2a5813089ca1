"""The network over its data."""

from app.figures.fit import Fit
from app.figures.gallery import Gallery
from app.figures.scene import Figure, Scene
from app.figures.separation import Separation
from app.figures.series import series_chart


def response(scene: Scene) -> Figure:
    """The network over its data, in whichever way suits the data."""
    split = scene.data.split
    if split.dataset.series and split.supervised:
        return series_chart(scene)
    if split.dataset.picture and split.targets.are_classes:
        return Gallery(scene)
    return Fit(scene) if split.inputs.shape[1] == 1 else Separation(scene)
