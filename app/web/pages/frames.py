"""Turning figures into HTML: all of them for a new page, then only what has changed."""

import time
from collections.abc import Hashable, Mapping

import numpy as np
from markupsafe import Markup

from app.figures.scene import Figure
from app.web.language import Language
from app.web.templating import environment

# Nobody can read tables that change faster, and laying them out is most of a frame's cost.
_SLOW_PANELS, _SLOW_SECONDS = {"tab"}, 0.25
_PARTIAL = Markup('<hx-partial hx-target="#{}" hx-swap="{}">{}</hx-partial>')
_MOVING = Markup('<svg id="{}-moving" class="moving">{}</svg>')


class Frames:
    """Remembers what one page has been sent."""

    def __init__(self, language: Language) -> None:
        self._environment = environment(language)
        self._keys: dict[str, Hashable] = {}
        self._sent: dict[str, Markup] = {}
        self._slow_at = 0.0

    def _draw(self, panel: str, figure: Figure, whole: bool) -> Markup:
        macros = vars(self._environment.get_template(figure.template).module)
        with np.errstate(all="ignore"):  # a diverged network is still drawn
            if "moving" not in macros:
                return Markup(macros["whole"](figure)) if whole else Markup()
            moving = _MOVING.format(panel, macros["moving"](figure))
            return Markup(macros["whole"](figure, moving)) if whole else moving

    def whole(self, panels: Mapping[str, Figure]) -> dict[str, Markup]:
        return {panel: self._draw(panel, figure, whole=True) for panel, figure in panels.items()}

    def changes(self, panels: Mapping[str, Figure], hurried: bool) -> str:
        """Partials for htmx. When `hurried`, slow panels wait their turn."""
        now = time.monotonic()
        slow_too = not hurried or now - self._slow_at >= _SLOW_SECONDS
        self._slow_at = now if slow_too else self._slow_at
        partials = []
        for panel, figure in panels.items():
            if panel in _SLOW_PANELS and not slow_too:
                continue
            key = figure.key
            whole = key is None or key != self._keys.get(panel)
            html = self._draw(panel, figure, whole)
            if (html or whole) and html != self._sent.get(panel):
                target, swap = (panel, "innerMorph") if whole else (f"{panel}-moving", "outerMorph")
                partials.append(_PARTIAL.format(target, swap, html))
                self._sent[panel] = html
            self._keys[panel] = key
        return "".join(partials)
