"""What all layered models share: their arrays, their lesions and their forward pass."""

import re
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Annotated, ClassVar, Literal

import numpy as np

from app.engine.arithmetic.lines import Phase
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.lanes import aligned_zeros
from app.engine.layered import forward
from app.engine.layered.explaining.rules import answer_phases
from app.engine.layered.layout import BLOCK, Layout, layout_for
from app.engine.layered.machine import Activation, Learning, Machine, Neurons, Optimizer
from app.engine.layered.starts import Initialiser, first_weights
from app.engine.loop import Rows
from app.engine.messages import Refusal, _
from app.engine.model import Lesions, Model, Task
from app.engine.randomness import Purpose, stream_for
from app.engine.run import Run
from app.engine.settings import Settings, Shown

MAX_WEIGHTS = 500_000

_RANGES = {
    Activation.SIGMOID: (0.0, 1.0),
    Activation.TANH: (-1.0, 1.0),
    Activation.SIEBERT: (0.0, 1.0),
    Activation.SOFTMAX: (0.0, 1.0),
    Activation.STEP: (0.0, 1.0),
    Activation.SIGN: (-1.0, 1.0),
}
_PART = re.compile(r"([Wbn])(0|[1-9]\d?)((?:\.(?:0|[1-9]\d{0,5})){1,2})", re.ASCII)


BiasNotation = Annotated[
    Literal["bias", "threshold"],
    Shown(
        _("Bias shown as"),
        _("A threshold is the bias with its sign turned: θ = −b."),
        {"bias": _("Bias, input +1"), "threshold": _("Threshold, input −1")},
    ),
]


class LayeredSettings(Settings):
    initialiser: Initialiser = "glorot"
    bias_notation: BiasNotation = "bias"


def activation_range(kind: int) -> tuple[float, float] | None:
    return _RANGES.get(Activation(kind))


class Layered[L: LayeredSettings](Model[L]):
    figures = ("topology", "response", "curve")
    analyses: ClassVar[tuple[str, ...]] = ("merit",)
    any_depth = True  # hidden layers, if it has a setting for them, can be added and removed

    def __init__(self, settings: L, task: Task) -> None:
        super().__init__(settings, task)
        self.sizes = (task.inputs, *self.hidden, task.outputs)
        if self.size > MAX_WEIGHTS:
            raise Refusal(
                _("This network would have %(count)s weights; the limit is %(limit)s. Use smaller layers."),
                count=self.size,
                limit=MAX_WEIGHTS,
            )
        self.layout: Layout = layout_for(self.sizes)

    @property
    def hidden(self) -> tuple[int, ...]:
        return ()

    @property
    @abstractmethod
    def neurons(self) -> Neurons: ...

    @property
    def learning(self) -> Learning:
        return Learning()

    @property
    @abstractmethod
    def rates(self) -> list[float]:
        """The learning rate of each layer."""

    @property
    def past_momentum(self) -> list[float]:
        return []

    @property
    def trace_names(self) -> tuple[str, ...]:
        """The arrays, each shaped like the weights, that the optimiser keeps between updates."""
        return ()

    @property
    def trains_biases(self) -> bool:
        return True

    @property
    def size(self) -> int:
        return sum((below + 1) * size for below, size in pairwise(self.sizes))

    @property
    def output_range(self) -> tuple[float, float] | None:
        return activation_range(self.neurons.output)

    @property
    def answers_in_levels(self) -> bool:
        return self.neurons.output in (Activation.STEP, Activation.SIGN)

    def blank(self) -> Arrays:
        slots = self.layout.weight_slots
        lengths = {"weights": slots, "changes": slots, "cut": slots, "traces": slots * len(self.trace_names)}
        return {name: aligned_zeros(length) for name, length in (lengths | {"updates": 1}).items()}

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        threshold = self.settings.bias_notation == "threshold"
        return first_weights(self.settings.initialiser, self.sizes, seed, inputs, threshold)

    def by_weight(self, state: Arrays) -> Arrays:
        """Views of the state's flat arrays, other than the weights, that hold a number for each weight."""
        traces = state["traces"].reshape(-1, self.layout.weight_slots)
        return {
            "change": state["changes"],
            "cut": state["cut"],
            **dict(zip(self.trace_names, traces, strict=True)),
        }

    def weights(self, state: Arrays) -> Arrays:
        return self.layout.named(state["weights"])

    def memory(self, state: Arrays) -> Arrays:
        """Each array lists W1, b1, W2, ... end to end. Those that are all zero are left out."""
        kept = {name: flat[self.layout.parameters] for name, flat in self.by_weight(state).items() if flat.any()}
        return kept | {"updates": state["updates"].copy()}

    def write(self, state: Arrays, named: Arrays) -> None:
        flat = self.by_weight(state)
        for name, array in named.items():
            if name in self.layout.positions:
                state["weights"][self.layout.positions[name]] = array
            elif name in flat:
                flat[name][self.layout.parameters] = array
            else:
                state[name][:] = array

    def take_over(self, previous: Model[L], state: Arrays) -> Arrays:
        assert isinstance(previous, Layered)
        if previous.trace_names == self.trace_names:
            return state
        fresh = self.blank()
        return state | {"traces": fresh["traces"], "updates": fresh["updates"]}

    def _weights_of(self, part: str) -> Integers:
        """The positions of a weight, or of all the weights into a neuron."""
        match, positions = _PART.fullmatch(part), self.layout.positions
        if match:
            kind, layer, index = match[1], int(match[2]), tuple(map(int, match[3][1:].split(".")))
            if kind == "n" and len(index) == 1 and layer < len(self.sizes) and index[0] < self.sizes[layer]:
                into = [positions[f"{name}{layer}"][index].ravel() for name in "Wb" if layer]
                return np.concatenate([np.empty(0, np.int64), *into])
            array = positions.get(f"{kind}{layer}")
            if array is not None and len(index) == array.ndim and np.all(np.less(index, array.shape)):
                return np.array([array[index]])
        raise Refusal(
            _("This network has no part %(part)s. Parts are named like W1.0.1, b1.0 and n1.0, counting from 0."),
            part=part,
        )

    def injure(self, state: Arrays, before: Lesions, after: Lesions) -> None:
        parts = {part: self._weights_of(part) for part in {*before, *after}}
        for part, at in parts.items():
            was_cut, is_cut = before.get(part) == "cut", after.get(part) == "cut"
            if was_cut != is_cut and not part.startswith("n"):
                state["weights"][at], state["cut"][at] = state["cut"][at], state["weights"][at]

    def _masks(self, lesions: Lesions) -> tuple[Floats, Floats]:
        """Which neurons answer, and which weights may change."""
        alive, plastic = aligned_zeros(self.layout.row_slots), aligned_zeros(self.layout.weight_slots)
        for span in self.layout.neurons:
            alive[span] = 1
        for name, positions in self.layout.positions.items():
            plastic[positions] = self.trains_biases or name.startswith("W")
        for part, kind in lesions.items():
            plastic[self._weights_of(part)] = 0
            if part.startswith("n") and kind == "cut":
                layer, index = map(int, part[1:].split("."))
                alive[self.layout.neurons[layer].start + index] = 0
                if layer + 1 < len(self.sizes):
                    plastic[self.layout.positions[f"W{layer + 1}"][:, index]] = 0
        return alive, plastic

    @cached_property
    def _whole(self) -> tuple[Floats, Floats]:
        return self._masks({})

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Machine:
        return self.machine_on(self.layout, aligned_zeros, state, self._masks(lesions) if lesions else None, seed)

    def machine_on(
        self,
        layout: Layout,
        zeros: Callable[[int], Floats],
        state: Arrays,
        masks: tuple[Floats, Floats] | None,
        seed: int,
    ) -> Machine:
        learning = self.learning
        refined = learning.l1 or learning.l2 or learning.noise or learning.limit < np.inf or self.past_momentum
        plain = learning.optimizer == Optimizer.SGD and self.trains_biases and not (refined or masks)
        activity = zeros(4 * BLOCK * layout.row_slots)
        nets, outputs, blames, deltas = activity.reshape(4, -1, *activity.shape[1:])
        for layer in layout.layers:
            outputs[layer.sources_at :: layout.row_slots] = 1
        return Machine(
            layout.table,
            layout.row_slots,
            self.neurons,
            learning,
            plain,
            np.array(self.rates, dtype=np.float64),
            np.array(self.past_momentum, dtype=np.float64),
            stream_for(seed, Purpose.WEIGHT_NOISE) if learning.noise else np.uint64(0),
            *(masks or self._whole),
            state["weights"],
            state["changes"],
            state["traces"],
            state["updates"],
            nets,
            outputs,
            blames,
            deltas,
            zeros(layout.row_slots),
            zeros(layout.weight_slots),
            zeros(layout.weight_slots),
        )

    def measure(self, machine: Machine, rows: Rows, first: int, last: int) -> float:
        return forward.measure(machine, rows, first, last)

    def activity(self, machine: Machine, inputs: Floats, first_layer: int = 0) -> tuple[Floats, Floats]:
        """(nets, outputs): a row for each row of inputs, a column for each neuron from `first_layer` on."""
        inputs = np.require(inputs, np.float64, ["C", "W"])
        if inputs.ndim != 2 or inputs.shape[1] != self.task.inputs:
            raise Refusal(_("Each row must have %(count)s inputs."), count=self.task.inputs)
        nets, outputs = np.empty((2, len(inputs), sum(self.sizes[1 + first_layer :])))
        forward.record(machine, inputs, first_layer, nets, outputs)
        return nets, outputs

    def respond(self, machine: Machine, inputs: Floats) -> Floats:
        return self.activity(machine, inputs, len(self.hidden))[1]

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        return answer_phases(run, inputs)
