"""Lines for a single layer whose arrays are W and, perhaps, b."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from app.engine.arithmetic.lines import Each, Line, Phase, Role
from app.engine.arithmetic.terms import Quantity, Term, quantity, summed
from app.engine.arrays import Arrays, Floats
from app.engine.messages import Message, _
from app.engine.model import part_key

Index = int | str  # a letter, in the general term of a sum
_MOST_LIT = 32


@dataclass(frozen=True)
class OneLayer:
    """A source `i` of None is the bias input."""

    weights: Arrays  # those that the row met
    signals: Floats  # what reached the layer
    signal_name: str = "x"
    threshold: bool = False  # the bias is written as θ = −b
    number: int = 1  # among the network's layers

    @property
    def size(self) -> int:
        return len(self.weights["W"])

    def of_unit(self, name: str, value: float, j: Index, *i: Index) -> Quantity:
        """A lone unit needs no index."""
        return quantity(name, value, *((j,) if self.size > 1 else ()), *i)

    def _turn(self, i: int | None) -> int:
        return -1 if i is None and self.threshold else 1

    def weight(self, j: int, i: int | None, among: Arrays | None = None) -> Quantity:
        arrays = among or self.weights
        if i is None:
            return self.of_unit("θ" if self.threshold else "b", self._turn(i) * arrays["b"][j], j)
        return self.of_unit("w", arrays["W"][j, i], j, i)

    def times_source(self, factor: Term, i: int | None) -> Term:
        return factor * (self._turn(i) if i is None else quantity(self.signal_name, self.signals[i], i))

    def unit_key(self, j: int) -> str:
        return part_key(f"n{self.number}", j)

    def each_unit(self, lines: Callable[[int], list[Line]]) -> Each:
        return Each(f"n{self.number}", (self.size,), lines)

    def net_line(self, name: str, value: float, j: int, role: Role) -> Line:
        def product(i: Index, w: float, x: float) -> Term:
            return self.of_unit("w", w, j, i) * quantity(self.signal_name, x, i)

        total = summed("i", product, self.weights["W"][j], self.signals)
        if "b" in self.weights:
            total = total - self.weight(j, None) if self.threshold else total + self.weight(j, None)
        links = [part_key("W", j, i) for i in range(min(len(self.signals), _MOST_LIT))]
        return Line(self.of_unit(name, value, j), total, (self.unit_key(j), part_key("b", j), *links), role)

    def outputs_phase(self, outputs: Floats) -> Phase:
        """For linear units."""
        lines = self.each_unit(lambda j: [self.net_line("y", outputs[j], j, "output")])
        return Phase("outputs", Message(_("Outputs")), [lines])

    def parts(self, j: int, i: int | None) -> tuple[str, str]:
        return part_key("b", j) if i is None else part_key("W", j, i), self.unit_key(j)

    def change(self, changes: Arrays, j: int, i: int | None) -> Quantity:
        change = self.weight(j, i, changes)
        return replace(change, name="Δ" + change.name)

    def new_weight(self, new: Arrays, j: int, i: int | None) -> Quantity:
        return replace(self.weight(j, i, new), when=_("new"))

    def changes_phase(
        self, changes: Arrays, new: Arrays, rule: Callable[[int, int | None], Term], note: Message | None = None
    ) -> Phase:
        """For each array in `changes`: the kernel's change as `rule` gives it, and the new weight."""

        def lines(j: int, i: int | None = None) -> list[Line]:
            change, parts = self.change(changes, j, i), self.parts(j, i)
            return [
                Line(change, rule(j, i), parts, "change"),
                Line(self.new_weight(new, j, i), self.weight(j, i) + change, parts, "weight"),
            ]

        content = [Each(name, array.shape, lines) for name, array in changes.items()]
        return Phase("changes", Message(_("Changes")), content, note)
