"""Turning figures into HTML: all of them for a new page, then only what has changed."""

import re
import time
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from app.figures.scene import Figure
from app.web.language import Language
from app.web.templating import environment


class _Pace(NamedTuple):
    """How often a panel is drawn during play. A costly one is drawn less often, so a huge network takes no more."""

    share: float  # of one thread's time, for this panel on all playing pages together
    least_seconds: float = 0.0


_PACES = {
    "progress": _Pace(1.0),
    "plot": _Pace(1.0),
    "drawing": _Pace(0.1),
    "curve": _Pace(0.04),
    "inspector": _Pace(0.005),
    "verdict": _Pace(0.02),
    "goals": _Pace(0.01, 0.25),
    "tab": _Pace(0.02, 0.25),  # nobody can read a table that changes faster
}
_OTHER_PACE = _Pace(0.005, 0.1)
_FIRST_GUESS = 0.001
# Users' text is escaped by now, so only our own tags can match.
_WORDS_IN_BUTTON = re.compile(r'<button class="(link|pictures)"[^>]*>(.*?)</button>', re.DOTALL)
_CONTROL = re.compile(r'<(select|details|button(?![^>]*class="saver))\b.*?</\1>|<input\b[^>]*>', re.DOTALL)


def swap_in(target: str, swap: str, html: str) -> str:
    return f'<hx-partial hx-target="#{target}" hx-swap="{swap}">{html}</hx-partial>'


def still(markup: str) -> Markup:
    """A part of a live page without its controls, other than those that copy and save."""
    return Markup(_CONTROL.sub("", _WORDS_IN_BUTTON.sub(r'<span class="was-\1">\2</span>', markup)))


class _Sent(NamedTuple):
    key: Hashable
    whole: Markup
    moving: Markup


class Frames:
    """Remembers what one page has been sent."""

    def __init__(self, language: Language) -> None:
        self._environment = environment(language)
        self._sent: dict[str, _Sent] = {}
        self._costs: dict[str, tuple[float, float]] = {}  # when each panel was last drawn, and how long it took

    def _draw(self, panel: str, figure: Figure, whole: bool) -> tuple[Markup, Markup]:
        """The whole figure if it is wanted, and its moving part if it has one."""
        macros = vars(self._environment.get_template(figure.template).module)
        with np.errstate(all="ignore"):  # a diverged network is still drawn
            if "moving" not in macros:
                return Markup(macros["whole"](figure) if whole else ""), Markup()
            tag = figure.moving_tag
            moving = Markup(f'<{tag} id="{panel}-moving" class="moving">{macros["moving"](figure)}</{tag}>')
            return Markup(macros["whole"](figure, moving) if whole else ""), moving

    def whole(self, panels: Mapping[str, Figure]) -> dict[str, Markup]:
        return {panel: self._draw(panel, figure, whole=True)[0] for panel, figure in panels.items()}

    def _change(self, panel: str, figure: Figure) -> str:
        key, sent = figure.key, self._sent.get(panel)
        stale = sent is None or key is None or key != sent.key
        whole, moving = self._draw(panel, figure, stale)
        self._sent[panel] = _Sent(key, whole, moving)
        if stale:
            return "" if sent and (sent.key, sent.whole) == (key, whole) else swap_in(panel, "innerMorph", whole)
        return "" if sent and sent.moving == moving else swap_in(f"{panel}-moving", "outerMorph", moving)

    def _is_due(self, panel: str, players: int) -> bool:
        if panel not in self._costs:
            return True
        drawn_at, seconds = self._costs[panel]
        share, least = _PACES.get(panel.rstrip("-0123456789"), _OTHER_PACE)
        return time.perf_counter() - drawn_at >= max(seconds * (players - 1) / share, least)

    def _timed_change(self, panel: str, figure: Figure) -> str:
        began = time.perf_counter()
        change = self._change(panel, figure)
        seconds = time.perf_counter() - began
        # One slow drawing, such as the first or a whole one, says little of the next.
        self._costs[panel] = began, min(seconds, 2 * self._costs.get(panel, (0, _FIRST_GUESS))[1])
        return change

    def changes(self, panels: Mapping[str, Figure], players: int = 0) -> str:
        """Partials for htmx. While this page is one of so many `players`, each panel waits until it is due."""
        due = [panel for panel in panels if not players or self._is_due(panel, players)]
        return "".join(self._timed_change(panel, panels[panel]) for panel in due)
