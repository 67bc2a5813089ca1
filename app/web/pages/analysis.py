"""The Analysis tab."""

from functools import cached_property

from app.figures.chart_tables import ChartTable, tables_of
from app.lab.analyses.following import Finding, finding_for
from app.lab.analyses.registry import analyses_for
from app.lab.analyses.report import Analysis, Report
from app.web.pages.panels import Panel


class AnalysisTab(Panel):
    template = "lab/analysis.html"

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        return analyses_for(self.network)

    @property
    def open(self) -> str:
        return self.view.analysis if self.view.analysis in self.analyses else next(iter(self.analyses))

    @cached_property
    def finding(self) -> Finding:
        return finding_for(self.network, self.open, self.view.choices)

    @property
    def report(self) -> Report | None:
        return self.finding.report if isinstance(self.finding.report, Report) else None

    @property
    def tables(self) -> list[ChartTable]:
        charts = self.report.charts if self.report else []
        return [table for chart in charts for table in tables_of(chart, self.bench.room.cells)]
