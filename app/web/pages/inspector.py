"""The card that opens on a chosen link or neuron, to edit, cut or freeze it."""

from dataclasses import dataclass
from functools import cached_property

from app.engine.model import part_key
from app.lab.parts import find_weight, shown_sign, shows_threshold
from app.web.pages.panels import Panel


@dataclass(frozen=True)
class Chosen:
    part: str
    layer: int
    neuron: int
    source: int | None  # for a link
    weight_part: str | None  # the link itself, or a neuron's bias
    value: float


class Inspector(Panel):
    template = "lab/inspector.html"

    @property
    def threshold(self) -> bool:
        return shows_threshold(self.network)

    @cached_property
    def chosen(self) -> Chosen | None:
        part, weights = self.view.selected or "", self.network.run.weights if self.view.selected else {}
        if part.startswith("n0.") and find_weight(weights, part_key("W1", 0) + part[2:]):
            return Chosen(part, 0, int(part[3:]), None, None, 0.0)
        weight_part = "b" + part[1:] if part.startswith("n") else part
        found = find_weight(weights, weight_part)
        if not (found and found[0][1:].isdecimal()):
            return None
        array, index = found
        value = float(weights[array][index]) * shown_sign(self.network, array)
        return Chosen(part, int(array[1:]), index[0], index[1] if len(index) > 1 else None, weight_part, value)
