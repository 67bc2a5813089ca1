"""The Boltzmann machine: stochastic units that learn to visit the patterns as often as the data do."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, cases, compare, exp, quantity, setting
from app.engine.arrays import Arrays, Flags, Floats, Integers
from app.engine.loop import Loop, Rows
from app.engine.memories import explaining
from app.engine.memories.kernels import sampling
from app.engine.memories.lesions import LESION_ARRAYS, places
from app.engine.memories.memory import Memory, MemorySettings
from app.engine.memories.recall import Held, Recall, Rest
from app.engine.messages import Message, _
from app.engine.model import Lesions, Task, part_key
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.run import Run
from app.engine.settings import LearningRate, Shown

_COOLING = (0.7, 0.5, 0.3)  # recall goes on down from the schedule's end, as shares of it
QUENCHES, TRIES = 8, 12
_OPENING_EPOCHS = 2000
Chance = Annotated[float, Field(ge=0, le=0.5)]


class BoltzmannSettings(MemorySettings):
    hidden_units: Annotated[
        int, Field(ge=0, le=32), Shown(_("Hidden units"), _("Units that no pattern sets."), main=True, new_run=True)
    ] = 2
    learning_rate: LearningRate = 0.1
    temperatures: Annotated[
        list[Annotated[float, Field(ge=0.01, le=1000)]],
        Field(min_length=1, max_length=50),
        Shown(_("Temperatures"), _("The annealing schedule. Learning then samples at 1."), main=True),
    ] = [2, 1.5, 1.2, 1, 1]  # noqa: RUF012 (pydantic copies defaults)
    sweeps: Annotated[
        int, Field(ge=1, le=20), Shown(_("Sweeps at each"), _("How often every unit is updated at each temperature."))
    ] = 2
    samples: Annotated[
        int, Field(ge=1, le=100), Shown(_("Sweeps sampled"), _("How many states each phase counts for each row."))
    ] = 10
    weight_decay: Annotated[
        float, Field(ge=0, le=1), Shown(_("Weight decay"), _("λ: keeps valleys shallow enough to be left again."))
    ] = 0.005
    on_to_off: Annotated[
        Chance, Shown(_("Clamp noise, on to off"), _("The chance that a unit that is on is clamped off instead."))
    ] = 0.0
    off_to_on: Annotated[
        Chance, Shown(_("Clamp noise, off to on"), _("The chance that a unit that is off is clamped on instead."))
    ] = 0.0


class Boltzmann(Memory[BoltzmannSettings]):
    name = "boltzmann"
    title = _("Boltzmann machine")
    summary = _("Noisy units, cooled slowly. It learns to dream of the patterns as often as it sees them.")
    settings_class = BoltzmannSettings
    example: ClassVar = {"dataset": "encoder"}
    examples: ClassVar = {
        _("Pairs: 4-2-4 encoder"): example,
        _("Uneven frequencies"): {
            "dataset": "uneven",
            "settings": {"hidden_units": 3, "learning_rate": 0.085, "samples": 25, "weight_decay": 0.001},
        },
    }
    figures = ("recall", "frequencies", "descent")
    analyses = ("frequencies", "trials", "recall_noise", "recall_damage")
    targets = "optional"
    taught = ("unsupervised", "supervised")
    pace = "fast"
    most_units = 100
    two_way = True

    @classmethod
    def suited(cls, settings: BoltzmannSettings, task: Task) -> dict[str, Any]:
        """Pairs train far better with noisy clamping. Frequencies are to be learned as they are."""
        noise = {"on_to_off": 0.15, "off_to_on": 0.05} if task.outputs else {}
        return {name: value for name, value in noise.items() if name not in settings.model_fields_set}

    @property
    def units(self) -> int:
        return self.width + self.settings.hidden_units

    @property
    def hidden_units(self) -> slice:
        return slice(self.width, self.units)

    @property
    def shape(self) -> tuple[int, int]:
        return self.units, self.units

    @property
    def batch_size(self) -> int:
        return self.task.rows

    @property
    def annealing(self) -> Floats:
        return np.repeat(np.array(self.settings.temperatures, np.float64), self.settings.sweeps)

    @property
    def cooling(self) -> Floats:
        """The temperature of each sweep of a recall."""
        return np.append(self.annealing, self.annealing[-1] * np.array(_COOLING))

    @property
    def step_seconds(self) -> float:
        return (len(self.annealing) + 2 * self.settings.samples) * (3e-8 * self.units + 1.5e-9 * self.size)

    @property
    def opening_epochs(self) -> int:
        return _OPENING_EPOCHS if _OPENING_EPOCHS * self.task.rows * self.step_seconds < 0.3 else 0

    def recall_seconds(self, held: Held) -> float:
        return 1e-3 + TRIES * self.step_seconds

    @property
    def links(self) -> Flags:
        """Within the inputs, within the targets, and from both to the hidden units."""
        group = np.searchsorted([self.task.inputs, self.width], np.arange(self.units), side="right")
        hidden = group == 2
        linked: Flags = np.not_equal.outer(hidden, hidden) | (np.equal.outer(group, group) & ~hidden)
        return linked & ~np.eye(self.units, dtype=bool)

    def blank(self) -> Arrays:
        return {"W": np.zeros(self.shape), "b": np.zeros(self.units)} | {it: np.zeros(0) for it in LESION_ARRAYS}

    def write(self, state: Arrays, named: Arrays) -> None:
        """A link is one weight for both ways, and no unit feeds itself: without that there is no energy."""
        if "W" in named:
            new = named["W"]
            new = np.where(new == state["W"], new.T, new)
            named = named | {"W": (new + new.T) / 2 * (1 - np.eye(self.units)) + 0.0}
        super().write(state, named)

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> sampling.Machine:
        settings, links = self.settings, self.links
        for name in ("cut_at", "frozen_at"):
            links.flat[places(state, name)] = False
        return sampling.Machine(
            state["W"],
            state["b"],
            np.column_stack([links, np.ones(self.units, bool)]),
            self.width,
            self.annealing,
            settings.samples,
            settings.learning_rate,
            settings.weight_decay,
            settings.on_to_off,
            settings.off_to_on,
            seed,
            stream_for(seed, Purpose.SAMPLING),
            np.zeros(self.units),
            *np.zeros((3, self.units, self.units + 1)),
        )

    @property
    def loop(self) -> Loop:
        return sampling.LOOP

    def measure(self, machine: sampling.Machine, rows: Rows, first: int, last: int) -> float:
        return sampling.measure(machine, rows, first, last)

    def rows_of(self, run: Run) -> Floats:
        training = run.examples.parts["training"]
        return self.joined(run.examples.inputs[training], run.examples.targets[training])

    def held_in(self, machine: sampling.Machine) -> Held:
        return Held(machine.weights, machine.biases, np.zeros((0, self.width)), machine.seed)

    def held(self, run: Run) -> Held:
        """Its patterns are those of its data."""
        rows = self.rows_of(run)
        firsts = np.sort(np.unique(rows, axis=0, return_index=True)[1])
        return Held(run.state["W"], run.state["b"], rows[firsts], run.seed)

    def energies(self, held: Held, states: Floats) -> Floats:
        return np.asarray(0.0 - (states * (states @ held.weights / 2 + held.biases)).sum(axis=-1))

    def walk(self, held: Held, start: Floats, units: Integers, temperatures: Floats, draws: Floats) -> Recall:
        """Update these units in turn, each at its temperature and with its random number."""
        nets, values = np.zeros((2, len(units)))
        sampling.wander(held.weights, held.biases, start.copy(), units, temperatures, draws, nets, values)
        return Recall(start, units, nets, values, np.arange(len(units) + 1), 1, None, temperatures, draws)

    def recall(self, held: Held, probe: Floats, options: Any) -> Recall:
        """Hold the probe's known units, anneal the others down to 0, and keep the best of several tries.

        A whole pattern leaves nothing to find, so it is let go at 0, where it rolls to the nearest valley.
        """
        given = np.append(probe, np.zeros(self.units - len(probe)))
        free = np.flatnonzero(given == 0)
        cold = free if free.size and free[0] < self.width else np.arange(self.units)
        schedule = self.cooling
        units = np.append(np.tile(free, len(schedule)), np.tile(cold, QUENCHES))
        temperatures = np.append(np.repeat(schedule, len(free)), np.zeros(QUENCHES * len(cold)))
        tries = []
        for draws in uniform(stream_for(held.seed, Purpose.SAMPLING, 0), TRIES, self.units + len(units)):
            start = np.where(given == 0, np.where(draws[: self.units] < 0.5, 1.0, -1.0), given)
            tries.append(self.walk(held, start, units, temperatures, draws[self.units :]))
        ends = np.array([it.state_after(len(it)) for it in tries])
        return self._trimmed(held, tries[int(self.energies(held, ends).argmin())], len(cold))

    def _trimmed(self, held: Held, walk: Recall, sweep: int) -> Recall:
        """With its energies, and only until a cold sweep has changed nothing."""
        quiet = max(walk.rest.updates, int(np.count_nonzero(walk.temperatures))) + sweep
        count, falls = min(quiet, len(walk)), np.zeros(len(walk) + 1)
        falls[walk.changes] = 2 * (walk.values * walk.nets)[walk.changes - 1]
        energies = self.energies(held, walk.start) - np.cumsum(falls[: count + 1])
        units, nets, values, ends = walk.units[:count], walk.nets[:count], walk.values[:count], walk.ends[: count + 1]
        period = int(quiet <= len(walk))
        return Recall(walk.start, units, nets, values, ends, period, energies, walk.temperatures[:count], walk.chances)

    def remarks(self, held: Held, probe: Floats, rest: Rest, options: Any) -> dict[str, Any]:
        return {"energies": float(self.energies(held, rest.state)), "hidden": rest.state[self.hidden_units].tolist()}

    def unit_lines(self, held: Held, recall: Recall, update: int, at: int) -> list[Line]:
        unit, before = int(recall.units[at]), recall.state_after(update - 1)
        net, value = quantity("net", recall.nets[at], unit), quantity("s", recall.values[at], unit)
        total = explaining.weighted(held.weights[unit], before, "s", unit) + quantity("b", held.biases[unit], unit)
        if not recall.temperatures[at]:
            return [Line(net, total, role="net"), explaining.decision(net, value, before[unit], -1, fires_on_tie=False)]
        logistic = 1 / (1 + exp(-2 * net / quantity("T", recall.temperatures[at])))
        chance = quantity("p", logistic.value, unit)
        tossed = cases((1, compare(quantity("r", recall.chances[at]), "<", chance)), otherwise=-1)
        return [Line(net, total, role="net"), Line(chance, logistic), Line(value, tossed, role="output")]

    def explain(self, step: Step) -> Explanation:
        if step.rows_to_come:
            wait = Message(_("The weights change once an epoch, after both phases have run for every row."))
            return Explanation([Phase("changes", Message(_("Changes")), [Line(quantity("ΔW", 0))])], wait)
        machine, old = step.after.machine, np.column_stack([step.old["W"], step.old["b"]])
        rate, decay = setting("η", self.settings.learning_rate), setting("λ", self.settings.weight_decay)

        def change(j: int, i: int) -> Term | None:
            letter, index = ("w", (j, i)) if i < self.units else ("b", (j,))
            gap = quantity("p", machine.clamped[j, i], *index, above="+")
            gap_less_free = gap - quantity("p", machine.free[j, i], *index, above="−")
            return (
                rate * (gap_less_free - decay * quantity(letter, old[j, i], *index)) if machine.plastic[j, i] else None
            )

        def bias(j: int) -> list[Line]:
            return [
                Line(quantity("Δb", machine.changes[j, -1], j), change(j, self.units), (part_key("b", j),), "change")
            ]

        note = _("p⁺ is the mean of sᵢ·sⱼ with the patterns clamped, and p⁻ with the machine running free.")
        return Explanation([explaining.changes_phase(step, change, Each("b", (self.units,), bias))], Message(note))
