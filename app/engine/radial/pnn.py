"""Specht's probabilistic neural network: a Parzen window on every stored row, summed by class."""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
import scipy
from pydantic import Field

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.one_layer import Index
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, quantity, setting, summed
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.loop import Lesson, Loop, Rows, make_loop
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Task, part_key
from app.engine.named import Named, Shapes
from app.engine.radial.explaining import distance_line, window
from app.engine.run import Run
from app.engine.settings import Settings, Shown

MOST_ROWS = 5000
_CELLS_AT_ONCE = 1_000_000


class PnnSettings(Settings):
    sigma: Annotated[
        float,
        Field(ge=1e-9, le=1e9),
        Shown(_("Window width"), _("σ: narrow windows follow every row, and wide ones smooth."), main=True),
    ] = 0.3
    priors: Annotated[
        Literal["rows", "equal"],
        Shown(
            _("Class priors"),
            _("Whether a class with more rows is likelier from the start."),
            {"rows": _("As in the rows"), "equal": _("All equal")},
            main=True,
        ),
    ] = "rows"


class Machine(NamedTuple):
    patterns: Floats  # a place for each training row
    stored: Floats  # 1 once that row has been presented
    classes: Integers  # of each place
    codes: Floats  # each class's targets


class Windows(NamedTuple):
    """Each has a row for each row of inputs."""

    distances: Floats  # squared, to each stored pattern
    heights: Floats  # of each window, divided by that of the nearest
    sums: Floats  # by class
    chances: Floats


def store_row(net: Machine, rows: Rows, first: int, last: int, step: int) -> Lesson:
    row = rows.order[first]
    if net.stored[row]:
        return Lesson.NOTHING_TO_LEARN
    net.patterns[row], net.stored[row] = rows.inputs[row], 1
    return Lesson.LEARNED


class Pnn(Named[PnnSettings]):
    name = "pnn"
    title = _("Probabilistic network")
    summary = _("Every row becomes a small bump. Where a class's bumps pile highest, that class wins.")
    settings_class = PnnSettings
    portrait = "drawing"
    example: ClassVar = {"dataset": "two_heaps", "settings": {"sigma": 0.2}}
    examples: ClassVar = {
        _("Bumps add up to densities"): example,
        _("Spirals in one pass"): {"dataset": {"name": "spiral", "test_share": 0.25}, "settings": {"sigma": 0.15}},
        _("Three kinds of iris"): {"dataset": {"name": "iris", "test_share": 0.3}},
    }
    figures = ("densities", "response", "window_widths")
    targets = "classes"
    taught = ("stored",)
    quiet_epoch = "stable"

    @classmethod
    def suited(cls, settings: PnnSettings, task: Task) -> dict[str, Any]:
        if task.rows > MOST_ROWS:
            text = _("This network keeps every training row, up to %(limit)s. These data have %(count)s.")
            raise Refusal(text, limit=MOST_ROWS, count=task.rows)
        # Scott's rule, halved because a class is narrower than the whole set.
        return (
            {}
            if "sigma" in settings.model_fields_set
            else {"sigma": round(task.rows ** (-1 / (task.inputs + 4)) / 2, 2)}
        )

    @property
    def opening_epochs(self) -> int:
        return 1

    @property
    def weight_shapes(self) -> Shapes:
        return {"patterns": (self.task.rows, self.task.inputs)}

    @property
    def memory_shapes(self) -> Shapes:
        rows = self.task.rows
        return {"stored": (rows,), "classes": (rows,), "codes": (rows, self.task.outputs)}

    @property
    def step_seconds(self) -> float:
        """With its share of the error pass."""
        return 5e-6 + 20e-9 * self.task.rows + 1e-9 * self.size

    @property
    def loop(self) -> Loop:
        return make_loop(store_row, self.measure)

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        return {}

    def first_state(self, seed: int, inputs: Floats, targets: Floats) -> Arrays:
        # Sorted from the last column, one-hot classes keep the order of their outputs.
        found, classes = np.unique(targets[:, ::-1], axis=0, return_inverse=True)
        codes = np.zeros(targets.shape)
        codes[: len(found)] = found[:, ::-1]
        return {"classes": classes.ravel().astype(np.float64), "codes": codes}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Machine:
        classes = state["classes"].astype(np.int64)
        return Machine(state["patterns"], state["stored"], classes, state["codes"][: classes.max() + 1])

    def votes(self, net: Machine) -> Floats:
        """What each stored pattern's window counts for, in each class."""
        members = np.eye(len(net.codes))[net.classes[net.stored > 0]]
        return np.asarray(members / np.maximum(members.sum(axis=0), 1)) if self.settings.priors == "equal" else members

    def windows(self, net: Machine, inputs: Floats) -> Windows:
        """exp(−d² / 2σ²) would underflow far from the rows, so the nearest one's exponent is taken from all."""
        distances = scipy.spatial.distance.cdist(inputs, net.patterns[net.stored > 0], "sqeuclidean")
        nearest = distances.min(axis=1, keepdims=True, initial=np.inf)
        heights = np.exp(-(distances - nearest) / (2 * self.settings.sigma**2))
        sums = heights @ self.votes(net) if distances.size else np.ones((len(inputs), len(net.codes)))
        return Windows(distances, heights, sums, sums / sums.sum(axis=1, keepdims=True))

    def respond(self, machine: Machine, inputs: Floats) -> Floats:
        """Each class's targets, weighted by its probability. With targets of 0 and 1 these are the probabilities."""
        blocks = np.array_split(inputs, len(inputs) * self.task.rows // _CELLS_AT_ONCE + 1)
        return np.vstack([self.windows(machine, block).chances @ machine.codes for block in blocks])

    def measure(self, machine: Machine, rows: Rows, first: int, last: int) -> float:
        rows.answers[first:last] = self.respond(machine, rows.inputs[first:last])
        return float(np.sum((rows.targets[first:last] - rows.answers[first:last]) ** 2) / 2)

    def explain(self, step: Step) -> Explanation:
        row = step.row
        if step.before.state["stored"][row]:
            note = Message(_("This row is stored already, so nothing changes. This is how the network answers it."))
            return Explanation(self.explain_answer(step.before, step.inputs), note)

        def kept(i: int) -> Line:
            new = quantity("w", step.new["patterns"][row, i], row, i, when=_("new"))
            return Line(new, quantity("x", step.inputs[i], i), (part_key("patterns", row, i),), "weight")

        note = Message(_("The row becomes the centre of a window of its own class. Nothing else is learned."))
        return Explanation([Phase("changes", Message(_("Storing")), list(map(kept, range(self.task.inputs))), note)])

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        net: Machine = run.new_machine()
        places, votes = np.flatnonzero(net.stored), self.votes(net)
        distances, heights, sums, chances = (it[0] for it in self.windows(net, inputs[None, :]))
        outputs, nearest = chances @ net.codes, quantity("m", distances.min() if len(places) else 0)

        def pattern(at: int) -> list[Line]:
            distance = distance_line("w", net.patterns, int(places[at]), inputs, distances[at])
            height = window(distance.result - nearest, setting("σ", self.settings.sigma) ** 2)
            return [distance, Line(quantity("g", heights[at], int(places[at])), height, distance.parts)]

        def class_sum(c: int) -> list[Line]:
            own = np.flatnonzero(votes[:, c])

            def height(p: Index, g: float) -> Term:
                return quantity("g", g, p if isinstance(p, str) else int(places[own[p]]))

            total = summed("p", height, heights[own])
            mean = total / setting("n", len(own), str(c + 1)) if self.settings.priors == "equal" and len(own) else total
            return [Line(quantity("S", sums[c], c), mean if len(places) else None)]

        def chance(c: int) -> list[Line]:
            whole = summed("k", lambda k, value: quantity("S", value, k), sums)
            return [Line(quantity("P", chances[c], c), quantity("S", sums[c], c) / whole)]

        def output(k: int) -> list[Line]:
            mean = summed("c", lambda c, p, t: quantity("P", p, c) * quantity("t", t, c, k), chances, net.codes[:, k])
            return [Line(quantity("y", outputs[k], k), mean, role="output")]

        note = Message(_("m is the least d². Taking it from every exponent changes no ratio, and prevents underflow."))
        return [
            Phase("windows", Message(_("Windows")), [Line(nearest), Each("window", places.shape, pattern)], note),
            Phase("sums", Message(_("Sums by class")), [Each("sum", sums.shape, class_sum)]),
            Phase("chances", Message(_("Probabilities")), [Each("chance", sums.shape, chance)]),
            Phase("outputs", Message(_("Outputs")), [Each("n2", outputs.shape, output)]),
        ]
