"""Turning figures into HTML: all of them for a new page, then only what has changed."""

import time
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from app.figures.scene import Figure
from app.web.language import Language
from app.web.templating import environment

# Nobody can read tables that change faster, and laying them out is most of a frame's cost.
_SLOW_PANELS, _SLOW_SECONDS = {"tab"}, 0.25


def _partial(target: str, swap: str, html: str) -> str:
    return f'<hx-partial hx-target="#{target}" hx-swap="{swap}">{html}</hx-partial>'


class _Sent(NamedTuple):
    key: Hashable
    whole: Markup
    moving: Markup


class Frames:
    """Remembers what one page has been sent."""

    def __init__(self, language: Language) -> None:
        self._environment = environment(language)
        self._sent: dict[str, _Sent] = {}
        self._slow_at = 0.0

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
            return "" if sent and (sent.key, sent.whole) == (key, whole) else _partial(panel, "innerMorph", whole)
        return "" if sent and sent.moving == moving else _partial(f"{panel}-moving", "outerMorph", moving)

    def changes(self, panels: Mapping[str, Figure], hurried: bool) -> str:
        """Partials for htmx. When `hurried`, slow panels wait their turn."""
        now = time.monotonic()
        slow_too = not hurried or now - self._slow_at >= _SLOW_SECONDS
        self._slow_at = now if slow_too else self._slow_at
        return "".join(self._change(panel, it) for panel, it in panels.items() if slow_too or panel not in _SLOW_PANELS)
