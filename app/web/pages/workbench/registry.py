"""The figures that a memory can list. They follow the page's recall, so they take the whole bench."""

from collections.abc import Callable

from app.figures.scene import Figure
from app.web.pages.bench import Bench
from app.web.pages.workbench.charts import Competition, Crosstalk, Descent
from app.web.pages.workbench.panels import FrequenciesPanel, PatternsPanel, RecallPanel

WORKBENCH: dict[str, Callable[[Bench], Figure]] = {
    "recall": RecallPanel,
    "patterns": PatternsPanel,
    "frequencies": FrequenciesPanel,
    "descent": Descent,
    "competition": Competition,
    "crosstalk": Crosstalk,
}
