"""A layered network drawn: links by sign and size, and each neuron as a picture of its response."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, cast

import numpy as np

from app.engine.arrays import Arrays, Floats
from app.engine.layered.model import Layered, activation_range
from app.engine.messages import Message
from app.engine.model import part_key
from app.figures.axes import bounded
from app.figures.pictures import by_largest, signed_picture, signed_pictures, thinned
from app.figures.plane import Plane, plane_of, samples_for
from app.figures.scene import Figure, Scene
from app.figures.topology_layout import Column, Gap, Link, Node, drawing_for

_MATRIX_SIDE = 96


class Tile(NamedTuple):
    node: Node
    picture: str
    pixelated: bool
    look: str
    bias: float | None  # as the notation has it: a threshold has its sign turned
    bias_length: float  # from 0 to 1
    bias_look: str
    value: float | None  # its output for the probe


class Topology(Figure):
    template = "figures/topology.svg"

    def __init__(self, scene: Scene) -> None:
        assert isinstance(scene.run.model, Layered)
        self._lay_out(scene, scene.run.model.sizes)

    def _lay_out(self, scene: Scene, sizes: tuple[int, ...]) -> None:
        self.scene, self.split, self.sizes = scene, scene.data.split, sizes
        self.model = cast(Layered[Any], scene.run.model)
        long_names = len(self.split.dataset.input_names[0]) > 3
        label_room = 104 if long_names and not scene.compact else 58 if self.split.choice.derived else 40
        self.drawing = drawing_for(sizes, scene.compact, label_room, 76 if self.split.targets.kind == "one_hot" else 40)
        self.threshold = getattr(self.model.settings, "bias_notation", None) == "threshold"
        self.resizable = scene.editable and scene.resizable and "hidden" in type(self.model.settings).model_fields

    @property
    def key(self) -> Hashable:
        return self.template, self.drawing, self.scene.data, self.resizable

    def input_name(self, node: Node) -> Message:
        return self.split.feature_names[node.index]

    def output_name(self, node: Node) -> object | None:
        """The class that an output stands for, if it stands for one."""
        targets = self.split.targets
        return targets.names[node.index] if targets.names and targets.kind == "one_hot" else None

    @cached_property
    def _weights(self) -> Arrays:
        return self.scene.run.weights

    @cached_property
    def _full_size(self) -> float:
        """The weight that gets the widest stroke: fixed while weights are small, so that they are seen to grow."""
        least = 1e-9 if self.model.answers_in_levels else 3.0  # to a threshold neuron only proportions matter
        return max(least, *(float(np.abs(array).max()) for array in self._weights.values()))

    def _look(self, part: str, value: float | None = None) -> str:
        scene = self.scene
        look = "" if value is None else "negative" if value < 0 else "positive"
        if part in scene.run.lesions:
            look += f" {scene.run.lesions[part]}"
        return f"{look} lit" if part == scene.selected or part in scene.lit else look

    def strokes(self, gap: Gap) -> Iterator[tuple[str, str, float]]:
        """Each link's path, look and width."""
        weights = self._weights[f"W{gap.layer}"]
        # For a probe, a link is as wide as the signal on it.
        sizes = weights if self._probed is None else weights * self._probed[gap.layer - 1]
        widths = 0.5 + (6.5 if self.drawing.labelled else 4.5) * np.fmin(np.abs(sizes) / self._full_size, 1) ** 0.8
        for (link, weight), width in zip(self.weighted(gap), widths.round(1).ravel().tolist(), strict=True):
            yield link.path, self._look(link.part, weight), width

    def weighted(self, gap: Gap) -> Iterator[tuple[Link, float]]:
        return zip(gap.links, self._weights[f"W{gap.layer}"].ravel().tolist(), strict=True)

    def matrix(self, gap: Gap) -> str:
        return signed_picture(by_largest(thinned(self._weights[f"W{gap.layer}"], _MATRIX_SIDE)))

    def _by_layer(self, inputs: Floats) -> list[Floats]:
        outputs = bounded(self.model.activity(self.scene.run.new_machine(), inputs)[1])
        ends = accumulate(self.sizes[1:], initial=0)
        return [inputs, *(outputs[:, start:end] for start, end in pairwise(ends))]

    @cached_property
    def _probed(self) -> list[Floats] | None:
        probe = self.scene.probe
        return None if probe is None else [row[0] for row in self._by_layer(self.scene.data.encode(np.array([probe])))]

    @cached_property
    def _side(self) -> int:
        return samples_for(
            4 * self.model.size, (40 if self.drawing.tile > 40 else 24) // (2 if self.scene.coarse else 1)
        )

    @cached_property
    def _responses(self) -> list[Floats]:
        return self._by_layer(self._plane.grid(self.scene.data, self._side))

    @cached_property
    def _plane(self) -> Plane:
        return plane_of(self.scene.data, self.scene.axes)

    def _response_pictures(self, layer: int) -> list[str]:
        return signed_pictures(self._signed_responses(layer).T.reshape(self.sizes[layer], -1, self._side))

    def _reach(self, layer: int) -> tuple[float, float] | None:
        neurons = self.model.neurons
        return activation_range(neurons.output if layer == len(self.sizes) - 1 else neurons.hidden)

    def _signed_responses(self, layer: int) -> Floats:
        """Each neuron's output over the plane, from −1 (as low as it goes) to 1."""
        outputs, is_output = self._responses[layer], layer == len(self.sizes) - 1
        reach = self._reach(layer) if layer else None
        targets = self.split.targets
        if is_output and targets.are_classes:
            return 2 * (self.scene.data.decode(outputs) - targets.middle) / (targets.high - targets.low)
        if reach:
            return (2 * outputs - sum(reach)) / (reach[1] - reach[0])
        signed: Floats = outputs / np.maximum(np.abs(outputs).max(axis=0), 1e-300)
        return signed

    def _pictures(self, column: Column) -> list[str]:
        shape = self.split.dataset.picture
        if not shape and column.layer == 0:
            return self._plane.once(("inputs", self._side), lambda: self._response_pictures(0))
        if not shape:
            return self._response_pictures(column.layer)
        # Over a picture's pixels no plane means much, so show what each neuron looks for.
        if column.layer == 0:
            return [""] * column.size
        patterns = self._weights["W1"][:, : shape[0] * shape[1]]
        for layer in range(2, column.layer + 1):
            patterns = self._weights[f"W{layer}"] @ by_largest(patterns)
        return [signed_picture(by_largest(pattern.reshape(shape))) for pattern in patterns]

    def tiles(self, column: Column) -> Iterator[Tile]:
        pixelated = bool(self.split.dataset.picture)
        for node, picture in zip(column.nodes, self._pictures(column) if column.nodes else [], strict=True):
            value = None if self._probed is None else float(self._probed[column.layer][node.index])
            if column.layer == 0:
                yield Tile(node, picture, pixelated, self._look(node.part), None, 0, "", value)
                continue
            bias = float(self._weights[f"b{column.layer}"][node.index]) * (-1 if self.threshold else 1)
            length = min(abs(bias) / self._full_size, 1) ** 0.8
            look = self._look(part_key(f"b{column.layer}", node.index), bias)
            yield Tile(node, picture, pixelated, self._look(node.part), bias, length, look, value)
