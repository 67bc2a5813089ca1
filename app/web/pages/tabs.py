"""The tabs under the drawing."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from app.engine.messages import _
from app.figures.scene import Figure
from app.lab.analyses.registry import analyses_for
from app.lab.network import Network
from app.web.pages.analysis import AnalysisTab
from app.web.pages.arithmetic import ArithmeticTab
from app.web.pages.bench import Bench, competes
from app.web.pages.panels import Panel
from app.web.pages.tables import HistoryTab, OutputsTab, WeightsTab
from app.web.pages.testing.tabs import ForecastTab, TestTab
from app.web.pages.units import UnitsTab
from app.web.pages.workbench.panels import RecallTab


@dataclass(frozen=True)
class Tab:
    title: str
    figure: Callable[[Bench], Figure]
    suits: Callable[[Network], bool] = lambda network: True
    tall: bool = False


def _forecasts(network: Network) -> bool:
    return network.data.split.dataset.series and network.data.split.supervised


TABS = {
    "recall": Tab(_("Recall"), RecallTab, lambda network: "recall" in network.model.figures),
    "arithmetic": Tab(_("Arithmetic"), ArithmeticTab),
    "weights": Tab(_("Weights"), WeightsTab),
    "units": Tab(_("Units"), UnitsTab, competes),
    "outputs": Tab(_("Outputs"), OutputsTab, lambda network: network.data.split.supervised),
    "analysis": Tab(_("Analysis"), AnalysisTab, lambda network: bool(analyses_for(network)), tall=True),
    "test": Tab(_("Test"), TestTab, lambda network: not _forecasts(network), tall=True),
    "forecast": Tab(_("Forecast"), ForecastTab, _forecasts, tall=True),
    "history": Tab(_("History"), HistoryTab),
}


def tabs_for(network: Network) -> dict[str, Tab]:
    return {name: tab for name, tab in TABS.items() if tab.suits(network)}


def open_tab(bench: Bench) -> str:
    """Until the user picks one: a recall, or the confusion matrix where there are several classes, else the weights."""
    if bench.view.tab and bench.view.tab in tabs_for(bench.network):
        return bench.view.tab
    if TABS["recall"].suits(bench.network):
        return "recall"
    split = bench.network.data.split
    if competes(bench.network) and not split.supervised:
        return "units"
    return "outputs" if split.supervised and split.targets.kind == "one_hot" else "weights"


class TabBar(Panel):
    template = "lab/tab_bar.html"

    @property
    def key(self) -> Hashable:
        return tuple(self.tabs), self.open, self.view.digits, self.tall

    @property
    def tall(self) -> bool:
        return TABS[self.open].tall if self.view.tall is None else self.view.tall

    @property
    def tabs(self) -> dict[str, Tab]:
        return tabs_for(self.network)

    @property
    def open(self) -> str:
        return open_tab(self.bench)
