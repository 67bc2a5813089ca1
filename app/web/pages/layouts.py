"""Which panels each kind of live page has, by the id of the element that holds them."""

from collections.abc import Callable
from dataclasses import replace

from app.engine.messages import Refusal, _
from app.figures.registry import FIGURES
from app.figures.scene import Figure, Scene
from app.web.pages.bench import Bench
from app.web.pages.classes.brief import Goals
from app.web.pages.exports import ExportMenu
from app.web.pages.facts import Facts
from app.web.pages.inspector import Inspector
from app.web.pages.panels import Controls, Notice, Panel, Progress, Setup, Status
from app.web.pages.saving import WholeTab
from app.web.pages.tabs import TABS, TabBar, open_tab
from app.web.pages.workbench.registry import WORKBENCH

# A model's three figures fill these, in the order in which it lists them.
_SLOTS = ("drawing", "plot", "curve")


class Verdict(Panel):
    template = "lab/verdict.html"


def _figures(scene: Scene, suffix: str = "") -> dict[str, Figure]:
    return {slot + suffix: FIGURES[name](scene) for slot, name in zip(_SLOTS, scene.run.model.figures, strict=True)}


def _lab_figure(bench: Bench, slot: str, name: str) -> Figure:
    if name in WORKBENCH:
        return WORKBENCH[name](bench)
    # An earlier state has no curve of its own.
    return FIGURES[name](bench.scene if slot == "curve" else bench.worksheet.staged(bench.scene))


def _lab(bench: Bench) -> dict[str, Figure]:
    figures = zip(_SLOTS, bench.network.model.figures, strict=True)
    return {slot: _lab_figure(bench, slot, name) for slot, name in figures} | {
        "controls": Controls(bench),
        "progress": Progress(bench),
        "export-menu": ExportMenu(bench),
        "setup": Facts(bench) if bench.onlooking else Setup(bench),
        "status": Status(bench),
        "inspector": Inspector(bench),
        "tab-bar": TabBar(bench),
        "tab": TABS[open_tab(bench)].figure(bench),
        "whole-tab": WholeTab(bench),
        "notice": Notice(bench),
        **({"goals": Goals(bench)} if bench.network.filing.terms else {}),
    }


def _gates(bench: Bench) -> dict[str, Figure]:
    panels: dict[str, Figure] = {"controls": Controls(bench), "notice": Notice(bench)}
    for number, network in enumerate(bench.networks):
        if set(network.model.figures) - FIGURES.keys():
            raise Refusal(_("This page is for networks that learn gates. Open this one in the lab."))
        panels |= _figures(
            Scene(network.run, network.data, presented=bench.view.presented(network), compact=True), f"-{number}"
        )
        panels[f"verdict-{number}"] = Verdict(replace(bench, networks=(network,)))
    return panels


LAYOUTS: dict[str, Callable[[Bench], dict[str, Figure]]] = {"lab": _lab, "gates": _gates}
