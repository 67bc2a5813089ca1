"""What the five memories share: one matrix, patterns in either form, and a recall that changes nothing."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from app.engine.answers import Answer
from app.engine.arithmetic.lines import Each, Line, Phase
from app.engine.arrays import Arrays, Floats
from app.engine.memories import lesions
from app.engine.memories.forms import check_levels, check_patterns, in_form, low_of, signed
from app.engine.memories.recall import Held, Outcome, Recall, Rest, named
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Model, Task
from app.engine.run import Run
from app.engine.settings import Settings, Shown

MAX_PATTERNS = 500
_MOST_SECONDS = 20  # of recalls in one request
_MOST_EXPLAINED = 40  # layer updates


class MemorySettings(Settings):
    scaling: Annotated[Literal["none"], Shown(_("Scaling"), _("Patterns are stored as they are."))] = "none"
    shuffle: Annotated[bool, Shown(_("Shuffle rows"), _("Present the patterns in a random order."))] = False


@dataclass(frozen=True)
class Sides:
    """Which units a probe sets, and which of them are the answer."""

    asked: slice
    answered: slice


class Memory[M: MemorySettings](Model[M]):
    family = "memories"
    error_pass_answers = False
    figures: ClassVar[tuple[str, ...]] = ("recall", "patterns", "descent")
    portrait = "drawing"
    analyses: ClassVar[tuple[str, ...]] = ("trials", "recall_noise", "recall_load", "recall_damage")
    hint = _("Pick a pattern, damage it or paint on it, and press Recall.")
    most_units: ClassVar[int] = 1600  # in a pattern
    two_way: ClassVar[bool] = False  # wᵢⱼ and wⱼᵢ are one link
    binary: ClassVar[bool] = True  # its patterns have two levels

    def __init__(self, settings: M, task: Task) -> None:
        super().__init__(settings, task)
        self.paired = task.outputs if self.targets != "none" else 0
        self.width = task.inputs + self.paired
        self.input_units, self.target_units = slice(0, task.inputs), slice(task.inputs, self.width)
        # The lower level of the inputs and of the targets. Real values are taken as they are, like ±1.
        self.lows = (0.0 if task.input_low == 0 else -1.0, 0.0 if task.classes and not task.bipolar else -1.0)
        if self.width > self.most_units:
            text = _("These patterns have %(count)s values; this model takes at most %(limit)s.")
            raise Refusal(text, count=self.width, limit=self.most_units)
        if task.rows > MAX_PATTERNS:
            text = _("These data have %(count)s patterns; a memory takes at most %(limit)s.")
            raise Refusal(text, count=task.rows, limit=MAX_PATTERNS)

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]:
        """Of W, at its largest."""

    @property
    def hidden_units(self) -> slice:
        return slice(0, 0)

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def recall_seconds(self, held: Held) -> float:
        """Roughly, for sizing experiments."""
        return 1e-4 + 3e-9 * held.weights.size

    def check_inputs(self, inputs: Floats) -> None:
        check_patterns(inputs, "dataset.inputs")

    def check_targets(self, targets: Floats) -> None:
        if self.paired:
            check_patterns(targets, "dataset.targets")

    def coded(self, patterns: Floats) -> Floats:
        """Rows of inputs then targets, from the data's form to the rule's."""
        sides = zip((self.input_units, self.target_units), self.lows, strict=True)
        return np.hstack([signed(patterns[:, units], low) for units, low in sides])

    def uncoded(self, patterns: Floats) -> Floats:
        sides = zip((self.input_units, self.target_units), self.lows, strict=True)
        return np.hstack([in_form(patterns[:, units], low) for units, low in sides])

    def joined(self, inputs: Floats, targets: Floats) -> Floats:
        return self.coded(np.hstack([inputs, targets[:, : self.paired]]))

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        return {}

    def warm_up(self, run: Run) -> None:
        self.explain_answer(run, run.examples.inputs[0])

    def weights(self, state: Arrays) -> Arrays:
        return {name: state[name].copy() for name in ("W", "b") if name in state}

    def memory(self, state: Arrays) -> Arrays:
        return {name: array.copy() for name, array in state.items() if name not in ("W", "b")}

    def write(self, state: Arrays, named: Arrays) -> None:
        state.update({name: np.array(array, np.float64, order="C") for name, array in named.items()})

    def injure(self, state: Arrays, before: Lesions, after: Lesions) -> None:
        lesions.injure(state, after, self.shape, self.two_way)

    @abstractmethod
    def held_in(self, machine: Any) -> Held: ...

    def held(self, run: Run) -> Held:
        return self.held_in(run.new_machine())

    def sides(self, options: Any) -> Sides:
        if options.backwards:
            return Sides(self.target_units, self.input_units)
        return Sides(self.input_units, self.target_units if self.paired else self.input_units)

    @abstractmethod
    def recall(self, held: Held, probe: Floats, options: Any) -> Recall:
        """Every update, from one coded probe to rest."""

    def rests(self, held: Held, probes: Floats, options: Any) -> list[Rest]:
        return [self.recall(held, probe, options).rest for probe in probes]

    def pattern_in(self, held: Held, state: Floats) -> Floats:
        """The coded pattern that a state of all the units stands for."""
        return state[: self.width]

    def glimpse(self, held: Held, state: Floats) -> Floats:
        """The same for a recall that is still under way, to be drawn."""
        return self.pattern_in(held, state)

    def outcome(self, held: Held, rest: Rest) -> Outcome:
        return named(held, self.pattern_in(held, rest.state), rest.period)

    def remarks(self, held: Held, probe: Floats, rest: Rest, options: Any) -> dict[str, Any]:
        """What else `predict` tells of one recall."""
        return {}

    def read_probes(self, rows: Floats, options: Any) -> tuple[Floats, float]:
        """The coded probes, and the lower level of their answers. A −1 shows the ±1 form, whatever the data's."""
        asked, answered = self.lows[::-1] if options.backwards else self.lows if self.paired else self.lows[:1] * 2
        if low_of(rows) < asked:
            asked = answered = -1.0
        check_levels(rows, "inputs", (asked, (asked + 1) / 2, 1.0))
        return signed(rows, asked), answered

    def written(self, answers: Floats, low: float) -> Floats:
        return in_form(answers, low)

    def answers_in(self, held: Held, rests: list[Rest], options: Any) -> Floats:
        return np.array([self.pattern_in(held, rest.state)[self.sides(options).answered] for rest in rests])

    def answer(self, run: Run, inputs: Floats, options: Any) -> Answer:
        held, (probes, low) = self.held(run), self.read_probes(inputs, options)
        if len(probes) > (most := int(_MOST_SECONDS / self.recall_seconds(held))):
            text = _("inputs has %(count)s rows, but this memory recalls at most %(limit)s at once.")
            raise Refusal(text, count=len(probes), limit=most)
        rests = self.rests(held, probes, options)
        told = [
            {"outcomes": kind, "patterns": pattern, "updates": rest.updates, "periods": rest.period}
            | self.remarks(held, probe, rest, options)
            for probe, rest in zip(probes, rests, strict=True)
            for kind, pattern in [self.outcome(held, rest)]
        ]
        answers = self.answers_in(held, rests, options)
        labels = [it["patterns"] if it["outcomes"] in ("stored", "rounded", "tie") else None for it in told]
        return Answer(self.written(answers, low), labels, {name: [it[name] for it in told] for name in told[0]})

    def respond(self, machine: Any, inputs: Floats) -> Floats:
        held, options = self.held_in(machine), self.options_class()
        probes, low = self.read_probes(inputs, options)
        distinct, copies = np.unique(probes, axis=0, return_inverse=True)
        return self.written(self.answers_in(held, self.rests(held, distinct, options), options), low)[copies]

    @abstractmethod
    def unit_lines(self, held: Held, recall: Recall, update: int, at: int) -> list[Line]:
        """The arithmetic of one unit in an update (from 1). `at` is its place in the recall's lists."""

    def update_phase(self, held: Held, recall: Recall, update: int) -> Phase:
        span = recall.span(update)
        each = Each(
            "unit", (span.stop - span.start,), lambda at: self.unit_lines(held, recall, update, span.start + at)
        )
        return Phase("update", Message(_("Update %(number)s"), {"number": update}), [each])

    def recall_phases(self, held: Held, recall: Recall) -> list[Phase]:
        if len(recall) != len(recall.units):  # an empty Hamming network updates a layer of no units
            return [self.update_phase(held, recall, it) for it in range(1, min(len(recall), _MOST_EXPLAINED) + 1)]
        each = Each("update", (len(recall),), lambda at: self.unit_lines(held, recall, at + 1, at))
        return [Phase("updates", Message(_("Updates, one unit at a time")), [each])]

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        held, options = self.held(run), self.options_class()
        return self.recall_phases(held, self.recall(held, self.read_probes(inputs[None], options)[0][0], options))
