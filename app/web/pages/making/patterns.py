"""The editor of patterns. The grid holds the open one, and a hidden field all the others."""

from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase, digits
from typing import Any, Self

import numpy as np

from app.data.dataset import Dataset
from app.data.making.images import ink_of
from app.data.making.patterns import MAX_SIDE, Pattern, Patterns
from app.data.making.source import Made
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.figures.pictures import pattern_picture
from app.lab.datasets import name_for
from app.web.language import Language, read_numbers
from app.web.pages.making.editor import Editor, Posted
from app.web.pages.tables import window

_PAGE, _SAMPLES = 24, 6
_NEXT_LABEL = {
    label: following for run in (ascii_uppercase, ascii_lowercase, digits) for label, following in pairwise(run)
}


def _copying(posted: Posted) -> dict[str, Any]:
    return {
        "copies": posted.count("copies", _("Copies of each"), 0, 100),
        "noise": posted.within("noise", _("Flipped pixels (%%)"), 0, 100, whole=False) / 100,
        "missing": posted.within("missing", _("Missing pixels (%%)"), 0, 100, whole=False) / 100,
        "originals": "originals" in posted.fields,
        "seed": posted.count("seed", _("Seed"), 0, 10**9),
    }


@dataclass
class Painter(Editor):
    name, title, summary = "patterns", _("Patterns"), _("Paint on a grid of pixels, or upload images.")
    page = _PAGE

    set: Patterns
    current: int = 0
    labelled: bool = True

    @classmethod
    def opened(cls, dataset: Dataset | None, language: Language) -> Self | None:
        if dataset is None:
            return cls(Patterns(rows=9, columns=7, patterns=[Pattern(label="A", pixels=[])]))
        patterns = Patterns.of(dataset)
        return cls(patterns, labelled=dataset.targets.values.size > 0) if patterns else None

    @classmethod
    def after(cls, posted: Posted, dataset: Dataset | None, language: Language) -> Self:
        shown = Patterns.model_validate_json(posted.text("patterns"))
        shown.check()
        editor = cls(
            shown, posted.count("current", _("Pattern"), 0, len(shown.patterns) - 1), "labelled" in posted.fields
        )
        editor._take_grid(posted)
        levels = read_numbers(posted.text("levels"))
        if len(levels) == 2 and levels[0] < levels[1] and tuple(levels) != shown.levels:
            editor.set = shown.recoded((levels[0], levels[1]))
        shape = {
            side: posted.count(side, title, 1, MAX_SIDE)
            for side, title in (("rows", _("Height")), ("columns", _("Width")))
        }
        editor.set = Patterns.model_validate(dict(editor.set) | shape | _copying(posted))
        editor._act(posted)
        editor._take_images(posted)
        editor.set.check()
        before, after = ((it.rows, it.columns, it.levels) for it in (shown, editor.set))
        editor.redrawn = bool(posted.files) or before != after
        return editor

    @property
    def pattern(self) -> Pattern:
        return self.set.patterns[self.current]

    @property
    def pixels(self) -> Floats:
        return self.set.on_grid(self.pattern)

    def _take_grid(self, posted: Posted) -> None:
        """An untouched pattern keeps what lies beyond the grid, so a mistyped size loses nothing."""
        painted, own = read_numbers(posted.text("pixels")), self.pixels
        if len(painted) != own.size:
            raise Refusal(_("The grid has %(count)s pixels, not %(given)s."), count=own.size, given=len(painted))
        pixels = self.pattern.pixels if painted == own.ravel().tolist() else np.reshape(painted, own.shape).tolist()
        self.set.patterns[self.current] = Pattern(label=posted.text("label"), pixels=pixels)

    def _insert(self, pattern: Pattern) -> None:
        self.current += 1
        self.set.patterns.insert(self.current, pattern)

    def _act(self, posted: Posted) -> None:
        patterns, label = self.set.patterns, self.pattern.label
        match posted.action:
            case "open":
                self.current = min(max(posted.subject, 0), len(patterns) - 1)
            case "new":
                self.current = len(patterns) - 1
                self._insert(Pattern(label=_NEXT_LABEL.get(self.pattern.label, ""), pixels=[]))
            case "duplicate":
                self._insert(self.pattern)
            case "invert":
                patterns[self.current] = Pattern(label=label, pixels=(sum(self.set.levels) - self.pixels).tolist())
            case "delete" if len(patterns) > 1:
                del patterns[self.current]
                self.current = min(self.current, len(patterns) - 1)
            case "clear" | "delete":
                patterns[self.current] = Pattern(label=label, pixels=[])

    def _take_images(self, posted: Posted) -> None:
        """Each becomes a pattern, named after its file; the first takes the open one's place if that is blank."""
        for number, (name, content) in enumerate(posted.files):
            ink = ink_of(content, self.set.rows, self.set.columns, grey=posted.text("tones") == "grey")
            pattern = Pattern(label=name_for(name), pixels=self.set.in_levels(ink))
            if not number and np.all(self.pixels == self.set.levels[0]):
                self.set.patterns[self.current] = pattern
            else:
                self._insert(pattern)
            self.set.check()

    @property
    def shown(self) -> range:
        return window(self.current // _PAGE * _PAGE, len(self.set.patterns), _PAGE)

    def picture(self, index: int) -> str:
        return pattern_picture(self.set.on_grid(self.set.patterns[index]), *self.set.levels)

    @property
    def samples(self) -> list[str]:
        """Copies like those that the open pattern will have."""
        copies = self.set.noisy(self.pixels.reshape(1, -1), min(self.set.copies, _SAMPLES))
        return [pattern_picture(copy.reshape(self.pixels.shape), *self.set.levels) for copy in copies]

    def made(self) -> Made:
        if self.labelled:
            return self.set.made()
        return self.set.model_copy(update={"patterns": [Pattern(pixels=it.pixels) for it in self.set.patterns]}).made()
