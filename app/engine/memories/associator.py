"""The linear associator: y = W x, in one pass. Without targets, each pattern is its own key."""

from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from app.engine.answers import Options
from app.engine.arithmetic.lines import Explanation, Line
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, cases, compare, quantity
from app.engine.arrays import Arrays, Floats
from app.engine.diagnosis import Diagnosis
from app.engine.memories import explaining
from app.engine.memories.crowding import crowding
from app.engine.memories.memory import MemorySettings
from app.engine.memories.recall import Held, Outcome, Recall, Rest, of_moves, place_among
from app.engine.memories.storing import Rule, Storing, pseudo_inverse
from app.engine.messages import Refusal, _
from app.engine.run import Outcome as Ending
from app.engine.run import Run
from app.engine.settings import Shown

_LARGEST, _SMALLEST = 1e9, 1e-9  # products and quotients of values between these stay far from overflow


class AssociatorSettings(MemorySettings):
    rule: Rule = "outer_product"
    normalise: Annotated[
        bool,
        Shown(
            _("Divide by ‖x‖²"),
            _("Then orthogonal keys of any length are recalled exactly."),
            main=True,
            only_when={"rule": ("outer_product",)},
        ),
    ] = False
    output: Annotated[
        Literal["linear", "threshold"],
        Shown(
            _("Output"),
            _("A linear output interpolates between the patterns. A threshold rounds it to their two levels."),
            {"linear": _("Linear"), "threshold": _("Threshold")},
            main=True,
        ),
    ] = "linear"


def _check_range(rows: Floats, field: str) -> None:
    longest = np.abs(rows).max(axis=1, initial=0)
    for row in np.flatnonzero((longest > _LARGEST) | ((longest > 0) & (longest < _SMALLEST)))[:1]:
        text = _("%(field)s: the largest value of row %(row)s must be 0, or between 1e-9 and 1e9 in size.")
        raise Refusal(text, field=field, row=int(row) + 1)


class Associator(Storing[AssociatorSettings]):
    name = "associator"
    title = _("Linear associator")
    summary = _("One matrix maps keys to values. Keys that overlap leak into each other's answers.")
    settings_class = AssociatorSettings
    example: ClassVar = {"dataset": "letter_pairs", "settings": {"normalise": True}}
    figures = ("recall", "patterns", "crosstalk")
    targets = "optional"
    binary = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.paired or self.task.inputs, self.task.inputs

    @property
    def value_low(self) -> float:
        return self.lows[1] if self.paired else self.lows[0]

    def check_inputs(self, inputs: Floats) -> None:
        _check_range(inputs, "dataset.inputs")

    def check_targets(self, targets: Floats) -> None:
        _check_range(targets, "dataset.targets")

    def coded(self, patterns: Floats) -> Floats:
        return patterns

    def uncoded(self, patterns: Floats) -> Floats:
        return patterns

    def coded_alone(self, pattern: Floats) -> Floats:
        _check_range(pattern[None, self.input_units], "inputs")
        _check_range(pattern[None, self.target_units], "targets")
        return pattern

    def read_probes(self, rows: Floats, options: Any) -> tuple[Floats, float]:
        return rows, self.value_low

    def written(self, answers: Floats, low: float) -> Floats:
        return answers

    def pairs(self, patterns: Floats) -> tuple[Floats, Floats]:
        return patterns[:, self.input_units], patterns[:, self.sides(Options()).answered]

    def _lengths(self, keys: Floats) -> Floats:
        """What each key is divided by."""
        squares = (keys**2).sum(axis=1, keepdims=True)
        return np.where((squares > 0) & self.settings.normalise, squares, 1.0)

    def _readers(self, keys: Floats) -> Floats:
        return pseudo_inverse(keys) if self.settings.rule == "pseudo_inverse" else keys / self._lengths(keys)

    def rule(self, patterns: Floats) -> Arrays:
        """W = Σ y xᵀ, or Y X⁺."""
        keys, values = self.pairs(patterns)
        return {"W": values.T @ self._readers(keys)}

    def shares(self, held: Held, probe: Floats) -> Floats:
        """How much of each stored value the rule puts in the answer. All but the wanted one are crosstalk."""
        return self._readers(held.patterns[:, self.input_units]) @ probe

    def rounded(self, nets: Floats) -> Floats:
        return np.where(nets > (self.value_low + 1) / 2, 1.0, self.value_low)

    def _outputs(self, nets: Floats) -> Floats:
        return nets if self.settings.output == "linear" else self.rounded(nets)

    def faults(self, held: Held, patterns: Floats) -> Floats:
        """The mean squared error of the outputs."""
        keys, values = self.pairs(patterns)
        errors = values - self._outputs(keys @ held.weights.T)
        exact = np.abs(errors) <= 1e-9 * np.abs(values).max(initial=0)
        return np.asarray((np.where(exact, 0, errors) ** 2).mean(axis=1))

    def recall(self, held: Held, probe: Floats, options: Any) -> Recall:
        nets, outputs = held.weights @ probe + 0.0, slice(self.task.inputs, sum(self.shape))
        return of_moves(np.append(probe, np.zeros(len(nets))), [(outputs, nets, self._outputs(nets))])

    def pattern_in(self, held: Held, state: Floats) -> Floats:
        return state if self.paired else state[self.task.inputs :]

    def outcome(self, held: Held, rest: Rest) -> Outcome:
        values, outputs = self.pairs(held.patterns)[1], rest.state[self.task.inputs :]
        if not len(values):
            return Outcome("empty")
        gaps = np.abs(values - outputs).max(axis=1)
        if gaps.min() <= 1e-9 * np.abs(values).max():
            return Outcome("stored", int(gaps.argmin()))
        two_levels = np.isin(values, (self.value_low, 1)).all()  # quantities are not rounded
        place = place_among(values, self.rounded(outputs)) if two_levels else None
        return Outcome("blend") if place is None else Outcome("rounded", place)

    def unit_lines(self, held: Held, recall: Recall, update: int, at: int) -> list[Line]:
        total = explaining.weighted(held.weights[at], recall.start[self.input_units], "x", at)
        output, net = quantity("y", recall.values[at], at), quantity("net", recall.nets[at], at)
        if self.settings.output == "linear":
            return [Line(output, total, role="output")]
        rounded = cases((1, compare(net, ">", (self.value_low + 1) / 2)), otherwise=self.value_low)
        return [Line(net, total, role="net"), Line(output, rounded, role="output")]

    def explain(self, step: Step) -> Explanation:
        if not explaining.is_first_showing(step):
            return explaining.nothing_stored()
        keys, values = self.pairs(step.after.state["patterns"])
        if self.settings.rule == "pseudo_inverse":
            phase, formula = explaining.correction(keys, values)
            return Explanation([phase, explaining.changes_phase(step, formula)])
        length = quantity("‖x‖", self._lengths(keys)[-1, 0] ** 0.5)

        def product(j: int, i: int) -> Term:
            both = quantity("t" if self.paired else "x", values[-1, j], j) * quantity("x", keys[-1, i], i)
            return both / length**2 if self.settings.normalise else both

        return Explanation([explaining.changes_phase(step, product)])

    def diagnose(self, run: Run, outcome: Ending) -> list[Diagnosis]:
        return crowding(self, self.held(run), self.settings.rule == "outer_product")
