"""A report's numbers as JSON."""

from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field

from app.figures.chart import Chart
from app.lab.analyses.report import Report
from app.web.language import Language


class CurveShown(BaseModel):
    name: str
    x: list[float]
    y: list[float]


class FieldShown(BaseModel):
    name: str
    x: list[float]
    y: list[float]
    values: Annotated[list[list[float]], Field(description="[y][x]. With `classes`, how sure the network is.")]
    classes: list[list[int]] | None


class ChartShown(BaseModel):
    title: str
    x_label: str
    y_label: str
    names: Annotated[list[str], Field(description="Of the bars, whose y is 0, 1, 2, ...")]
    curves: dict[str, CurveShown]
    field: FieldShown | None

    @classmethod
    def of(cls, chart: Chart, language: Language) -> Self:
        say, field = language.say, chart.field
        return cls(
            title=say(chart.title),
            x_label=say(chart.across.label),
            y_label=say(chart.up.label),
            names=[say(name) for name in chart.up.names],
            curves={
                it.key: CurveShown(name=say(it.name), x=np.asarray(it.xs).tolist(), y=np.asarray(it.ys).tolist())
                for it in chart.curves
            },
            field=None
            if field is None
            else FieldShown(
                name=say(field.name),
                x=chart.grid[0].tolist(),
                y=chart.grid[1].tolist(),
                values=field.values.tolist(),
                classes=None if field.classes is None else field.classes.tolist(),
            ),
        )


class StripShown(BaseModel):
    caption: str
    good: bool | None
    pictures: Annotated[dict[str, list[list[float]]], Field(description="By name, in rows and columns.")]


class ReportShown(BaseModel):
    meaning: Annotated[str, Field(description="What to see in it.")]
    notes: Annotated[list[str], Field(description="What was sampled or left out.")]
    readings: dict[str, int | float]
    charts: list[ChartShown]
    strips: list[StripShown]


def shown(report: Report, language: Language) -> ReportShown:
    return ReportShown(
        meaning=language.say(report.meaning),
        notes=[language.say(note) for note in report.notes],
        readings=report.values,
        charts=[ChartShown.of(chart, language) for chart in report.charts],
        strips=[
            StripShown(
                caption=language.say(it.caption),
                good=it.good,
                pictures={one.key: one.values.tolist() for one in it.pictures},
            )
            for it in report.strips
        ],
    )
