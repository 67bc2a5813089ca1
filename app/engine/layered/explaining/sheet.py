"""A layered network's numbers under their textbook names. Layers count from 1; layer 0 is the inputs."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from app.engine.arithmetic.terms import Quantity, quantity
from app.engine.arrays import Arrays, Floats
from app.engine.layered.machine import Machine
from app.engine.messages import Message, _
from app.engine.model import part_key
from app.engine.run import Run

if TYPE_CHECKING:
    from app.engine.layered.model import Layered

Index = int | str  # a letter, in the general term of a sum


def neuron_key(layer: int, j: int) -> str:
    return part_key(f"n{layer}", j)


def weight_key(layer: int, j: int, i: int | None) -> str:
    """The source `None` is the bias input."""
    return part_key(f"b{layer}", j) if i is None else part_key(f"W{layer}", j, i)


@dataclass(frozen=True)
class Sheet:
    run: Run  # whose scratch arrays are read
    weights: Arrays  # those that the row met
    place: int = 0  # of the row in the kernel's block

    @cached_property
    def model(self) -> Layered[Any]:
        return cast("Layered[Any]", self.run.model)

    @property
    def machine(self) -> Machine:
        return cast(Machine, self.run.machine)

    @cached_property
    def depth(self) -> int:
        return len(self.model.sizes) - 1

    @cached_property
    def uses_threshold(self) -> bool:
        return bool(self.model.settings.bias_notation == "threshold")

    def activation(self, layer: int) -> int:
        neurons = self.machine.neurons
        return neurons.output if layer == self.depth else neurons.hidden

    def read(self, scratch: Floats, layer: int, place: int | None = None) -> Floats:
        """A layer's values in one of the machine's rows of activity."""
        rows = scratch.reshape(-1, self.machine.row_slots)
        return rows[self.place if place is None else place, self.model.layout.neurons[layer]]

    def is_cut(self, layer: int, j: int) -> bool:
        return self.run.lesions.get(neuron_key(layer, j)) == "cut"

    def title(self, text: str, layer: int) -> Message:
        """A phase's title, with the layer if there are several."""
        if self.depth == 1:
            return Message(text)
        hidden = Message(_("hidden layer") if self.depth == 2 else _("hidden layer %(number)s"), {"number": layer})
        where = Message(_("output layer")) if layer == self.depth else hidden
        return Message("%(phase)s: %(layer)s", {"phase": Message(text), "layer": where})

    def symbol(self, name: str, value: float, layer: int, j: Index, *i: Index, when: str = "") -> Quantity:
        """Of neuron j, or of its weight from i. Indices that could have only one value are left out."""
        if self.depth > 1:
            return quantity(name, value, j, *i, above=f"({layer})", when=when)
        return quantity(name, value, *self._among_outputs(j), *i, when=when)

    def _among_outputs(self, k: Index) -> tuple[Index, ...]:
        return (k,) if self.model.sizes[-1] > 1 else ()

    def of_output(self, name: str, value: float, k: Index) -> Quantity:
        """y, t or e."""
        return quantity(name, value, *self._among_outputs(k))

    def signal(self, value: float, layer: int, j: Index) -> Quantity:
        """What a neuron sends on: x, h or y."""
        if layer == self.depth:
            return self.of_output("y", value, j)
        return quantity("h" if layer else "x", value, j, above=f"({layer})" if layer and self.depth > 2 else "")

    def net(self, layer: int, j: int) -> Quantity:
        return self.symbol("net", self.read(self.machine.nets, layer)[j], layer, j)

    def output(self, layer: int, j: int) -> Quantity:
        return self.signal(self.read(self.machine.outputs, layer)[j], layer, j)

    def error(self, k: int) -> Quantity:
        return self.of_output("e", self.read(self.machine.blames, self.depth)[k], k)

    def delta(self, layer: int, j: int) -> Quantity:
        return self.symbol("δ", self.read(self.machine.deltas, layer)[j], layer, j)

    def weight(self, arrays: Arrays, layer: int, j: int, i: int | None, when: str = "") -> Quantity:
        """w, or for the source `None` b or θ."""
        if i is not None:
            return self.symbol("w", arrays[f"W{layer}"][j, i], layer, j, i, when=when)
        bias = arrays[f"b{layer}"][j]
        return self.symbol(*(("θ", -bias) if self.uses_threshold else ("b", bias)), layer, j, when=when)
