"""The editor of points. The page adds strokes to a field; the plot is drawn here from all of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import TypeAdapter

from app.data.dataset import Dataset
from app.data.making.points import MAX_CLASSES, MAX_POINTS, Drawing, Stroke
from app.data.making.source import Made, editable
from app.data.tables import LARGEST_VALUE
from app.engine.arrays import Floats, Integers
from app.engine.messages import Message, Refusal, _
from app.figures.axes import Axis, padded_range
from app.figures.marks import marks
from app.figures.plot import Marks
from app.web.language import Language
from app.web.pages.making.editor import Editor, Posted

_STROKES = TypeAdapter(list[Stroke])
Span = tuple[float, float]


def _span(posted: Posted, axis: str) -> Span:
    low, high = posted.number(f"{axis}-low"), posted.number(f"{axis}-high")
    size = max(abs(low), abs(high))
    if not (size <= LARGEST_VALUE and high - low > 1e-9 * max(size, 1e-20)):
        raise Refusal(_("An axis must run from a smaller number to a larger one."))
    return low, high


def _span_around(values: Floats) -> Span:
    low, high = padded_range(values, 0.2)
    digits = 1 - int(np.log10(high - low) // 1)
    return round(low, digits), round(high, digits)


@dataclass
class Points(Editor):
    name, title, summary = "points", _("Points"), _("Click or spray points of several classes on a plane.")
    width, height = 640, 540

    drawing: Drawing
    spans: tuple[Span, Span] = ((-5, 5), (-5, 5))
    given: int = 0  # the first strokes hold the set's own points, and cannot be undone

    @classmethod
    def opened(cls, dataset: Dataset | None, language: Language) -> Self | None:
        if dataset is None:
            return cls(Drawing())
        drawing = Drawing.of(editable(dataset, language.say), dataset.targets.are_classes)
        if drawing is None:
            return None
        across, up = map(_span_around, drawing.points()[0].T)
        return cls(drawing, (across, up), len(drawing.strokes))

    @classmethod
    def after(cls, posted: Posted, dataset: Dataset | None, language: Language) -> Self:
        strokes = _STROKES.validate_json(posted.text("strokes"))
        spans = _span(posted, "x"), _span(posted, "y")
        given = posted.count("given", _("Points"), 0, MAX_POINTS)
        if posted.action == "undo" and len(strokes) > given:
            strokes.pop()
        elif posted.action == "clear":
            strokes.append(Stroke(tool="erase", path=[(0, 0)], reach=(LARGEST_VALUE, LARGEST_VALUE)))
        elif posted.action == "add":
            label = posted.count("label", _("Class"), 0, MAX_CLASSES - 1)
            strokes.append(Stroke(label=label, path=[(posted.number("x"), posted.number("y"))]))
        labels = [posted.text(f"label-{at}") for at in range(MAX_CLASSES)]
        names = posted.text("x-name"), posted.text("y-name")
        return cls(Drawing(strokes=strokes, labels=labels, names=names, learn=posted.text("learn")), spans, given)

    @property
    def strokes(self) -> str:
        return _STROKES.dump_json(self.drawing.strokes).decode()

    def _axis(self, which: int, start: float, end: float) -> Axis:
        return Axis(*self.spans[which], start, end, Message("%(name)s", {"name": self.drawing.names[which]}))

    @property
    def x(self) -> Axis:
        return self._axis(0, 60, self.width - 12)

    @property
    def y(self) -> Axis:
        return self._axis(1, self.height - 42, 8)

    @cached_property
    def points(self) -> tuple[Floats, Integers]:
        places, classes = self.drawing.points()
        return places, classes if self.drawing.learn == "classes" else np.ones_like(classes)

    @property
    def outside(self) -> int:
        low, high = np.transpose(self.spans)
        return int(((self.points[0] < low) | (self.points[0] > high)).any(axis=1).sum())

    @property
    def groups(self) -> list[tuple[int, Marks]]:
        """Each class that has points: how many, and their marks."""
        places, classes = self.points
        chosen = {style: places[classes == style].T for style in np.unique(classes).tolist()}
        return [
            (len(xs), Marks(marks(self.x.at(xs), self.y.at(ys), style, 4.5), style, False))
            for style, (xs, ys) in chosen.items()
        ]

    @staticmethod
    def sample(style: int) -> Marks:
        return Marks(marks(np.array([7.0]), np.array([7.0]), style, 4.5), style, False)

    def made(self) -> Made:
        return self.drawing.made()
