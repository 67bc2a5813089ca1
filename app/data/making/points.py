"""Points on a plane, as the strokes that drew them. Playing the strokes again gives the same points."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from app.data.categories import cell_text
from app.data.layout import Layout
from app.data.making.cells import labelled
from app.data.making.source import Label, Made, Number
from app.data.table import Column, Table
from app.engine.arrays import Floats, Integers
from app.engine.messages import Refusal, _
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.settings import Strict

MAX_POINTS, MAX_CLASSES = 5000, 8
PUFF = 3  # points that the spray leaves at each place on its path
_Reach = Annotated[Number, Field(ge=1e-50)]
Learning = Literal["classes", "curve", "unlabelled"]


class Stroke(Strict):
    tool: Literal["point", "spray", "erase"] = "point"
    label: Annotated[int, Field(ge=0, lt=MAX_CLASSES, description="The class's place in `labels`.")] = 0
    path: Annotated[list[tuple[Number, Number]], Field(min_length=1, max_length=MAX_POINTS)]
    reach: Annotated[tuple[_Reach, _Reach], Field(description="Of the spray or eraser, along each axis.")] = (0.5, 0.5)


class Drawing(Strict):
    strokes: Annotated[list[Stroke], Field(max_length=2 * MAX_POINTS)] = []  # noqa: RUF012 (pydantic copies defaults)
    labels: Annotated[list[Label], Field(max_length=MAX_CLASSES)] = list("ABCDEFGH")  # noqa: RUF012
    names: tuple[Label, Label] = ("x₁", "x₂")
    learn: Annotated[Learning, Field(description="`curve` makes the second coordinate the target.")] = "classes"

    @classmethod
    def of(cls, source: Made, has_classes: bool) -> Self | None:
        """A set's points, in their order, if it can be drawn."""
        inputs, targets = source.columns("input"), source.columns("target")
        curve = len(inputs) == len(targets) == 1 and not has_classes
        axes, classes = inputs + targets if curve else inputs, targets[0].distinct() if has_classes else []
        if not (source.is_plain and len(axes) == 2 and len(targets) == (curve or has_classes)):
            return None
        if source.table.row_count > MAX_POINTS or len(classes) > MAX_CLASSES:
            return None
        places = np.column_stack([axis.values for axis in axes])
        groups = np.unique(targets[0].values, return_inverse=True)[1] if classes else np.zeros(len(places), int)
        runs = np.split(np.arange(len(places)), np.flatnonzero(np.diff(groups)) + 1)
        labels = [cell_text(name)[:100] for name in classes]
        digits = all(label.isdigit() for label in labels) and labels
        spare = [name for name in ("01234567" if digits else "ABCDEFGH") if name not in labels]
        return cls(
            strokes=[Stroke(label=int(groups[run[0]]), path=places[run].tolist()) for run in runs],
            labels=[*labels, *spare][:MAX_CLASSES],
            names=(axes[0].name[:100], axes[1].name[:100]),
            learn="curve" if curve else "classes" if classes else "unlabelled",
        )

    def points(self) -> tuple[Floats, Integers]:
        """Their places and their classes."""
        if sum(len(stroke.path) for stroke in self.strokes) > 4 * MAX_POINTS:
            raise Refusal(_("The drawing has too many strokes. Save it, then go on from the saved set."))
        rows = np.empty((0, 3))
        for number, stroke in enumerate(self.strokes):
            places, reach = np.array(stroke.path), np.array(stroke.reach)
            if stroke.tool == "erase":
                for place in places:
                    rows = rows[np.hypot(*((rows[:, :2] - place) / reach).T) > 1]
                continue
            if stroke.tool == "spray":
                outward, around = uniform(stream_for(number, Purpose.DATA), len(places) * PUFF, 2).T
                offsets = np.sqrt(outward) * [np.cos(2 * np.pi * around), np.sin(2 * np.pi * around)]
                places = np.round(places.repeat(PUFF, axis=0) + offsets.T * reach, 2 - int(np.log10(reach.min()) // 1))
            rows = np.vstack([rows, np.column_stack([places, np.full(len(places), stroke.label)])])
            if len(rows) > MAX_POINTS:
                raise Refusal(_("A drawing holds at most %(limit)s points. Undo the last stroke."), limit=MAX_POINTS)
        return rows[:, :2], rows[:, 2].astype(np.int64)

    def made(self) -> Made:
        places, classes = self.points()
        if not len(places):
            raise Refusal(_("There are no points yet. Draw some first."))
        axes = [Column(name or usual, it) for name, usual, it in zip(self.names, ("x₁", "x₂"), places.T, strict=True)]
        if self.learn == "curve":
            return Made(Table(tuple(axes)), Layout(roles=["input", "target"]))
        if self.learn == "unlabelled":
            return labelled(axes, None)
        for at in np.unique(classes).tolist():
            if at >= len(self.labels) or not self.labels[at]:
                raise Refusal(_("Class %(number)s has points but no name."), number=at + 1)
        return labelled(axes, [self.labels[at] for at in classes])
