"""Which lines of arithmetic a page is looking at. The tab writes them, and the drawing lights their parts."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from app.engine.arithmetic.lines import Line, Phase
from app.figures.scene import Scene
from app.lab import arithmetic
from app.lab.network import Network
from app.web.pages.view import View

TAB = "arithmetic"
PAGE = 24  # neurons or weights of one phase
_OVERVIEW = 120  # of all phases together
_READABLE_ROWS_PER_SECOND = 20


@dataclass(frozen=True)
class Section:
    index: int
    phase: Phase
    groups: list[list[Line]]
    left_out: int = 0


@dataclass(frozen=True)
class Worksheet:
    """Nothing is worked out until a drawing thread asks."""

    network: Network
    view: View

    @cached_property
    def is_too_fast(self) -> bool:
        network = self.network
        if network.status != "training" or not network.run.step:
            return False
        speed = self.view.rows_per_second(network)
        return not speed or speed > _READABLE_ROWS_PER_SECOND or not arithmetic.is_at_hand(network)

    @property
    def probe(self) -> list[float] | None:
        probe = self.view.probe
        return probe if probe and len(probe) == self.network.data.split.inputs.shape[1] else None

    @cached_property
    def worked(self) -> arithmetic.Worked | None:
        shown = self.network.run.step and not (self.is_too_fast or self.probe)
        return arithmetic.last_step(self.network) if shown else None

    @cached_property
    def phases(self) -> list[Phase]:
        if self.probe and not self.is_too_fast:
            return arithmetic.answer_to(self.network, np.array(self.probe))
        return self.worked.phases if self.worked else []

    @property
    def place(self) -> int | None:
        """The phase that is open, if the user is walking through them."""
        return None if self.view.phase is None or not self.phases else min(self.view.phase, len(self.phases) - 1)

    @property
    def part(self) -> str | None:
        return self.view.pointed or self.view.selected

    def _about(self, part: str) -> list[Section]:
        parts = [part, "b" + part[1:]] if part.startswith("n") else [part]  # a bias has no link to point at
        found = ([lines for it in parts if (lines := phase.about(it))] for phase in self.phases)
        return [Section(index, self.phases[index], groups) for index, groups in enumerate(found) if groups]

    def _section(self, index: int, first: int, count: int) -> Section:
        phase = self.phases[index]
        groups = list(islice(phase.groups(first), count))
        return Section(index, phase, groups, phase.size - len(groups))

    def _open(self, index: int) -> Section:
        last_page = max(self.phases[index].size - 1, 0) // PAGE * PAGE
        return self._section(index, min(self.view.first_line, last_page), PAGE)

    @cached_property
    def sections(self) -> list[Section]:
        if self.part:
            return self._about(self.part)
        if self.place is None:
            return [self._section(it, 0, max(_OVERVIEW // len(self.phases), 2)) for it in range(len(self.phases))]
        return [self._open(self.place)]

    def staged(self, scene: Scene) -> Scene:
        """During a walk, the phase's parts are lit, and the weights are the old ones until a phase changes them."""
        view = self.view
        if view.tab != TAB or view.table or view.phase is None or view.selected or self.place is None:
            return scene
        lines = (line for group in self._open(self.place).groups for line in group)
        scene = replace(scene, lit=frozenset(part for line in lines for part in line.parts))
        if self.worked:
            scene = replace(scene, presented=self.worked.step.row)
        names = [phase.name for phase in self.phases]
        if self.worked and "changes" in names and self.place < names.index("changes"):
            return replace(scene, run=self.worked.step.before)
        return scene
