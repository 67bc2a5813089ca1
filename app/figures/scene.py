"""What a figure is drawn from, and what a figure is."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import ClassVar

from app.data.prepared import Prepared
from app.engine.arrays import Floats, Integers
from app.engine.run import Run


@dataclass(frozen=True)
class OtherCurve:
    name: str
    epochs: Integers
    errors: Floats


@dataclass(frozen=True)
class Scene:
    """A run, and how someone is looking at it."""

    run: Run
    data: Prepared
    axes: tuple[int, int] = (0, 1)  # the inputs along the plot's x and y
    digits: int = 4
    lit: frozenset[str] = frozenset()  # parts to pick out, by key
    selected: str | None = None
    probe: tuple[float, ...] | None = None  # one row of inputs, in the data's units, to follow through the network
    presented: int | None = None  # the row to point at, when rows go by slowly enough
    editable: bool = False
    read_only: bool = False  # parts can be picked and points followed, but no weight changed
    resizable: bool = True  # the controls for its shape are shown, if it is editable
    compact: bool = False  # one of several side by side
    coarse: bool = False  # speed matters more than detail
    newest_epoch: int = 0  # past the run's own after a rewind
    change_epochs: tuple[int, ...] = ()
    other: OtherCurve | None = field(default=None, compare=False)


class Figure:
    """Something that a template draws. Keep `__init__` cheap, and work things out in cached properties.

    The template has a macro `whole(figure)`. If the figure has a `key`, `whole` is sent to a live page only
    when the key changes. A template can also have `moving(figure)`, SVG that is drawn anew for every frame;
    `whole(figure, moving)` then puts it in its place.
    """

    template: ClassVar[str]
    moving_tag: ClassVar[str] = "svg"  # the element around what `moving` draws

    @property
    def portrait(self) -> Figure:
        """What stands for it in the gallery, where nothing can be used."""
        return self

    @property
    def key(self) -> Hashable | None:
        """Everything that `whole` depends on, or None to draw it for every frame."""
        return None
