"""Hopfield's network: every unit feeds the others, and stored patterns are valleys of its energy."""

from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from app.engine.answers import Options
from app.engine.arithmetic.lines import Explanation, Line
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, quantity, setting
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.diagnosis import Diagnosis
from app.engine.memories import explaining
from app.engine.memories.crowding import crowding
from app.engine.memories.kernels.settling import NO_REST, Threshold, new_log, settle
from app.engine.memories.memory import Memory, MemorySettings
from app.engine.memories.recall import MOST_ROUNDS, Held, Move, Recall, Rest, by_turns
from app.engine.memories.storing import Rule, Storing, pseudo_inverse
from app.engine.messages import Message, Refusal, _
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.run import Outcome, Run
from app.engine.settings import Shown

CAPACITY = 0.138  # patterns for each unit
_ONE_WAY = Message(_("The weights are not symmetric, so the energy may rise and recall may never come to rest."))


class HopfieldSettings(MemorySettings):
    rule: Rule = "outer_product"
    update: Annotated[
        Literal["asynchronous", "synchronous"],
        Shown(
            _("Update"),
            _("One unit at a time always comes to rest. All at once may swing between two states."),
            {"asynchronous": _("Asynchronous"), "synchronous": _("Synchronous")},
            main=True,
        ),
    ] = "asynchronous"
    self_connections: Annotated[
        bool, Shown(_("Self-connections"), _("Keep the matrix's diagonal, as the crossbar memory does."), main=True)
    ] = False
    unit_order: Annotated[
        Literal["in_order", "random"],
        Shown(
            _("Order of units"),
            _("The same in every round. The seed draws the random one."),
            {"in_order": _("First to last"), "random": _("Random")},
            only_when={"update": ("asynchronous",)},
        ),
    ] = "in_order"
    normalise: Annotated[
        bool,
        Shown(
            _("Divide by N"),
            _("Scales weights and energy; recall is the same."),
            only_when={"rule": ("outer_product",)},
        ),
    ] = False
    tie: Annotated[
        Literal["keep", "fire"],
        Shown(_("At net 0"), _("What a unit does when its net is exactly 0."), {"keep": _("Keep"), "fire": _("Fire")}),
    ] = "keep"
    unit_values: Annotated[
        Literal["bipolar", "binary"],
        Shown(
            _("Unit values"),
            _("What the units hold during recall. Patterns are always stored as −1 and 1."),
            {"bipolar": _("−1 and 1"), "binary": _("0 and 1")},
        ),
    ] = "bipolar"


class HopfieldOptions(Options):
    order: Annotated[
        Annotated[list[Annotated[int, Field(ge=0)]], Field(min_length=1, max_length=Memory.most_units * 4)] | None,
        Field(description="Units to update in turn, counted from 0. Any left out follow; it repeats until rest."),
    ] = None


class Hopfield(Storing[HopfieldSettings]):
    name = "hopfield"
    title = _("Hopfield network")
    summary = _("Patterns are valleys of an energy. A damaged one rolls down to the nearest.")
    settings_class = HopfieldSettings
    options_class = HopfieldOptions
    example: ClassVar = {"dataset": "shapes_12", "settings": {"unit_order": "random"}}
    examples: ClassVar = {
        _("Four digits"): {"dataset": "four_digits", "preset": "silva"},
        _("Overload"): {"dataset": {"name": "random_patterns", "size": 24}},
        _("All 64 states of six units"): {"dataset": "six_units"},
    }
    presets: ClassVar = {"silva": {"normalise": True}}
    analyses = ("state_space", *Storing.analyses)
    targets = "none"
    two_way = True

    @property
    def shape(self) -> tuple[int, int]:
        return self.width, self.width

    @property
    def capacity(self) -> float:
        return self.width * (CAPACITY if self.settings.rule == "outer_product" else 1)

    @property
    def low(self) -> float:
        return -1.0 if self.settings.unit_values == "bipolar" else 0.0

    def recall_seconds(self, held: Held) -> float:
        usual = super().recall_seconds(held) if self.settings.update == "synchronous" else 3e-5 + 3e-10 * self.size
        return usual if held.is_symmetric else usual * MOST_ROUNDS / 2

    def rule(self, patterns: Floats) -> Arrays:
        """W = Σ s sᵀ, or the projection onto the patterns."""
        if self.settings.rule == "pseudo_inverse":
            weights = patterns.T @ pseudo_inverse(patterns)
            weights = (weights + weights.T) / 2  # symmetric to the last bit
        else:
            weights = patterns.T @ patterns / (self.width if self.settings.normalise else 1)
        if not self.settings.self_connections:
            np.fill_diagonal(weights, 0)
        return {"W": weights}

    def states_of(self, coded: Floats) -> Floats:
        return coded + 0.0 if self.low < 0 else (coded + 1) / 2

    def pattern_in(self, held: Held, state: Floats) -> Floats:
        return state if self.low < 0 else 2 * state - 1

    def faults(self, held: Held, patterns: Floats) -> Floats:
        """The share of units whose net does not hold them. A net of 0 holds only a unit that fires on it."""
        nets = held.tidy(self.states_of(patterns) @ held.weights.T)
        backed = (nets * patterns > 0) | ((nets == 0) & (patterns > 0) & (self.settings.tie == "fire"))
        return np.asarray(1 - backed.mean(axis=1))

    def energy(self, held: Held, state: Floats) -> float:
        return float(-state @ held.weights @ state / 2) + 0.0

    def order(self, held: Held, options: HopfieldOptions) -> Integers:
        if options.order is None:
            draws = uniform(stream_for(held.seed, Purpose.UPDATE_ORDER), self.width)
            return np.argsort(draws) if self.settings.unit_order == "random" else np.arange(self.width)
        if max(options.order) >= self.width:
            text = _("order has the unit %(unit)s, but the units are counted from 0 to %(last)s.")
            raise Refusal(text, unit=max(options.order), last=self.width - 1)
        return np.concatenate([options.order, np.setdiff1d(np.arange(self.width), options.order)])

    def _threshold(self, held: Held) -> Threshold:
        return Threshold(self.low, self.settings.tie == "fire", held.slack)

    def _all_at_once(self, held: Held, start: Floats, options: HopfieldOptions) -> Recall:
        if options.order:
            raise Refusal(_("order needs asynchronous updates, and this network's are synchronous."))

        def move(state: Floats) -> Move:
            nets = held.tidy(held.weights @ state)
            on_tie = 1.0 if self.settings.tie == "fire" else state
            return self.input_units, nets, np.where(nets > 0, 1.0, np.where(nets < 0, self.low, on_tie))

        return by_turns(start, [move], lambda state: self.energy(held, state))

    def recall(self, held: Held, probe: Floats, options: HopfieldOptions) -> Recall:
        start = self.states_of(probe)
        if self.settings.update == "synchronous":
            return self._all_at_once(held, start, options)
        order = self.order(held, options)
        log = new_log(limit := MOST_ROUNDS * len(order))
        last = settle(held.outgoing, start.copy(), held.weights @ start, order, self._threshold(held), limit, log)
        count = limit if last == NO_REST else last + len(order)
        units, nets, values, energies = (it[:count].copy() for it in log)
        energies = np.append(self.energy(held, start), energies) + 0.0
        return Recall(start, units, nets, values, np.arange(count + 1), int(last != NO_REST), energies)  # type: ignore[arg-type]

    def rests(self, held: Held, probes: Floats, options: HopfieldOptions) -> list[Rest]:
        if self.settings.update == "synchronous":
            return super().rests(held, probes, options)
        states, order, rule, no_log = (
            self.states_of(probes),
            self.order(held, options),
            self._threshold(held),
            new_log(0),
        )
        limit, rests = MOST_ROUNDS * len(order), []
        for state, nets in zip(states, states @ held.outgoing, strict=True):
            last = settle(held.outgoing, state, nets, order, rule, limit, no_log)
            rests.append(Rest(state, limit, 0) if last == NO_REST else Rest(state, last, 1))
        return rests

    def remarks(self, held: Held, probe: Floats, rest: Rest, options: Any) -> dict[str, Any]:
        return {"first_energies": self.energy(held, self.states_of(probe)), "energies": self.energy(held, rest.state)}

    def unit_lines(self, held: Held, recall: Recall, update: int, at: int) -> list[Line]:
        unit, before = int(recall.units[at]), recall.state_after(update - 1)
        net, value = quantity("net", recall.nets[at], unit), quantity("s", recall.values[at], unit)
        lines = [
            Line(net, explaining.weighted(held.weights[unit], before, "s", unit), role="net"),
            explaining.decision(net, value, before[unit], self.low, self.settings.tie == "fire"),
        ]
        if self.settings.update == "asynchronous":
            change = quantity("Δs", value.number - before[unit], unit)
            own = quantity("w", held.weights[unit, unit], unit, unit)
            fall = change * net + own * change**2 / 2 if own.number else change * net
            lines.append(explaining.energy_line(recall, update, lambda energy: energy - fall))
        return lines

    def explain(self, step: Step) -> Explanation:
        if not explaining.is_first_showing(step):
            return explaining.nothing_stored()
        patterns, settings = step.after.state["patterns"], self.settings
        phases, s = explaining.signs_phase(("s", "x", patterns[-1], self.lows[0])), patterns[-1]

        def product(j: int, i: int) -> Term:
            both = quantity("s", s[j], j) * quantity("s", s[i], i)
            return both / setting("N", self.width) if settings.normalise else both

        formula: explaining.Formula = product
        if settings.rule == "pseudo_inverse":
            phase, formula = explaining.correction(patterns, patterns)
            phases.append(phase)
        changes = explaining.changes_phase(
            step, lambda j, i: formula(j, i) if i != j or settings.self_connections else None
        )
        return Explanation([*phases, changes])

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        held = self.held(run)
        one_way = [] if held.is_symmetric else [Diagnosis("asymmetric", _ONE_WAY)]
        return crowding(self, held, self.settings.rule == "outer_product") + one_way
