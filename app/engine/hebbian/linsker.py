"""Linsker's network: Hebbian layers that grow receptive fields from nothing but noise."""

import math
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.one_layer import Index
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, clip, quantity, setting, summed
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.hebbian import fields
from app.engine.hebbian.fields import Layer, Machine, Rule, Wiring
from app.engine.hebbian.linsker_settings import LinskerSettings
from app.engine.loop import Loop, Rows
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions, Task, part_key
from app.engine.named import Named, Shapes
from app.engine.randomness import Purpose, stream_for, uniform
from app.engine.run import Outcome, Run
from app.engine.settings import Preset
from app.engine.stopping import StopRules

C_ACROSS = 4
CENTRE, SURROUND = 0.7, 1.8  # in σ
_SAMPLED_ROWS = 50


def _is_noise(rows: Floats) -> bool:
    """In 0/1 noise, every other pixel differs from the one before."""
    return bool(np.isin(rows, (0, 1)).all() and abs(np.abs(np.diff(rows)).mean() - 0.5) < 0.05)


def cell_kinds(weights: Floats, offsets: Floats, spread: float) -> Integers:
    """1 for an on-centre cell, −1 for an off-centre one, 0 for any other.

    The centre's mean weight must pass half the limit, and each quadrant of the surround must oppose it.
    """

    def mean(among: NDArray[np.bool]) -> Floats:
        return np.asarray((weights * among).sum(axis=1) / np.maximum(among.sum(axis=1), 1))

    distances = np.linalg.norm(offsets, axis=2) / spread
    quadrants = 2 * (offsets[..., 0] >= 0) + (offsets[..., 1] >= 0)
    centre = mean(distances < CENTRE)
    opposed = np.all([centre * mean((distances > SURROUND) & (quadrants == it)) < 0 for it in range(4)], axis=0)
    return np.where(opposed & (np.abs(centre) > 0.5 / weights.shape[1]), np.sign(centre), 0).astype(np.int64)


def _outputs_phase(layer: Layer, weights: Floats, below: Floats, number: int) -> Phase:
    letter = " BC"[number]

    def line(cell: int) -> list[Line]:
        def product(i: Index, w: float, x: float) -> Term:
            return quantity("w", w, cell, i, above=letter) * quantity("x", x, cell, i)

        total = setting("a", layer.rule.a1, "1") + summed("i", product, weights[cell], below[layer.sources[cell]])
        y = quantity("y", layer.outputs[cell], cell, above=letter)
        return [Line(y, total, (part_key(f"n{number}", cell),), "output")]

    title = Message(_("Outputs of layer %(letter)s"), {"letter": letter})
    note = Message(_("x is what reaches a cell's synapse from the layer below."))
    return Phase("outputs", title, [Each(f"n{number}", (len(weights),), line)], note)


def _changes_phase(step: Step, layer: Layer, below: Floats, letter: str) -> Phase:
    name, limit = f"layer_{letter.lower()}", setting("L", layer.rule.limit)
    a2, a3, a4, a5 = (setting("a", layer.rule[k], str(k + 1)) for k in range(1, 5))

    def line(cell: int, i: int) -> list[Line]:
        x = quantity("x", below[layer.sources[cell, i]], cell, i)
        y = quantity("y", layer.outputs[cell], cell, above=letter)
        grown = quantity("w", step.old[name][cell, i], cell, i, above=letter) + a2 * x * y + a3 * x + a4 * y + a5
        new = quantity("w", step.new[name][cell, i], cell, i, above=letter, when=_("new"))
        return [Line(new, clip(grown, -limit, limit), (part_key(name, cell, i),), "weight")]

    return Phase("changes", Message(_("Changes")), [Each(name, layer.weights.shape, line)])


class Linsker(Named[LinskerSettings]):
    name = "linsker"
    title = _("Linsker's layers")
    summary = _("Fed only noise, Hebbian layers grow the centre-surround cells that an eye has before birth.")
    settings_class = LinskerSettings
    portrait = "drawing"
    default_dataset = "noise_32"
    example: ClassVar = {"dataset": "noise_16"}
    examples: ClassVar = {
        _("A retina of 16 × 16"): example,
        _("A retina of 32 × 32"): {"dataset": "noise_32"},
        _("Without layer B's blur"): {"dataset": "noise_16", "settings": {"b_spread": 0.1}},
    }
    figures = ("receptive_fields", "field_profile", "undecided_weights")
    family = "self_organising"
    targets = "none"
    quiet_epoch = "stable"

    def __init__(self, settings: LinskerSettings, task: Task) -> None:
        self.side = math.isqrt(task.inputs)
        if self.side**2 != task.inputs or self.side < C_ACROSS:
            text = _("Linsker's layers look at square pictures of 4 × 4 or more, and these rows have %(count)s inputs.")
            raise Refusal(text, count=task.inputs)
        super().__init__(settings, task)

    @property
    def weight_shapes(self) -> Shapes:
        settings = self.settings
        return {"layer_b": (self.task.inputs, settings.b_synapses), "layer_c": (C_ACROSS**2, settings.c_synapses)}

    @property
    def step_seconds(self) -> float:
        return 1.2e-9 * self.size

    @property
    def loop(self) -> Loop:
        return fields.LOOP

    def stop_rules(self, preset: Preset | None) -> StopRules:
        epochs = (self.settings.b_steps + self.settings.c_steps) // self.task.rows + 2
        return StopRules(max_epochs=max(epochs, 10_000))

    def wirings(self, seed: int) -> tuple[Wiring, Wiring]:
        settings = self.settings
        return (
            fields.wiring(seed, 1, self.side, self.side, settings.b_synapses, settings.b_spread),
            fields.wiring(seed, 2, self.side, C_ACROSS, settings.c_synapses, settings.c_spread),
        )

    def kinds(self, run: Run) -> Integers:
        """Of layer C's cells: see `cell_kinds`."""
        return cell_kinds(run.state["layer_c"], self.wirings(run.seed)[1].offsets, self.settings.c_spread)

    def last_seen(self, run: Run) -> Floats:
        """The retina at the last step."""
        if not self.settings.fresh_noise:
            return run.examples.inputs[run.last_row if run.step else 0, :]
        stream = np.array([stream_for(run.seed, Purpose.SPONTANEOUS_ACTIVITY)])
        return np.asarray(fields.is_lit(stream, np.array([run.step]), np.arange(self.task.inputs)), np.float64)

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if not self.settings.fresh_noise or _is_noise(run.examples.inputs[:_SAMPLED_ROWS]):
            return []
        text = _("The retina sees fresh noise, not these rows: they only give its size.")
        remedy = Remedy(Message(_("Show it the rows")), {"settings": {"fresh_noise": False}, "restart": True})
        return [Diagnosis("rows_unused", Message(text), remedy)]

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        return {
            name: (2 * uniform(stream_for(seed, Purpose.FIRST_WEIGHTS, number), *shape) - 1) / shape[1]
            for number, (name, shape) in enumerate(self.weight_shapes.items())
        }

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Machine:
        def layer(weights: Floats, constants: list[float], wiring: Wiring) -> Layer:
            rule = Rule._make([*map(float, constants), 1 / weights.shape[1]])
            return Layer(rule, wiring.sources, weights, np.zeros(len(weights)))

        settings, (b, c) = self.settings, self.wirings(seed)
        return Machine(
            layer(state["layer_b"], settings.b_constants, b),
            layer(state["layer_c"], settings.c_constants, c),
            settings.b_steps,
            settings.c_steps,
            settings.fresh_noise,
            stream_for(seed, Purpose.SPONTANEOUS_ACTIVITY),
            np.zeros(self.task.inputs),
        )

    def measure(self, machine: Machine, rows: Rows, first: int, last: int) -> float:
        return fields.measure(machine, rows, first, last)

    def respond(self, machine: Machine, inputs: Floats) -> Floats:
        outputs = np.empty((len(inputs), C_ACROSS**2))
        fields.record(machine, np.require(inputs, np.float64, ["C", "W"]), outputs)
        return outputs

    def _forward_phases(self, net: Machine, weights: Arrays) -> list[Phase]:
        return [
            _outputs_phase(net.b, weights["layer_b"], net.retina, 1),
            _outputs_phase(net.c, weights["layer_c"], net.b.outputs, 2),
        ]

    def explain(self, step: Step) -> Explanation:
        net, number, shows_row = step.after.machine, step.before.step + 1, not self.settings.fresh_noise
        if number > net.b_steps + net.c_steps:
            done = Phase("changes", Message(_("Changes")), [], Message(_("Both layers have had all their steps.")))
            return Explanation([done], shows_row=False)
        b, c = self._forward_phases(net, step.old)
        if number <= net.b_steps:
            note = Message(_("Layer B is developing. Layer C waits."))
            return Explanation([b, _changes_phase(step, net.b, net.retina, "B")], note, shows_row)
        note = Message(_("Layer B stays as it is while layer C develops."))
        return Explanation([b, c, _changes_phase(step, net.c, net.b.outputs, "C")], note, shows_row)

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        net = run.new_machine()
        self.respond(net, inputs[None, :])
        return self._forward_phases(net, run.weights)
