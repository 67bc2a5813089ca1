"""Hebb's rule: Δw = η y x, where y is the target if there is one, and else the unit's own output."""

from typing import Annotated, ClassVar

import numpy as np

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.one_layer import Index, OneLayer
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, setting, sqrt, summed
from app.engine.diagnoses.linear import restart_with
from app.engine.diagnoses.wording import roughly
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.hebbian.linear import Linear, LinearSettings
from app.engine.messages import Message, _
from app.engine.model import Task
from app.engine.named import Shapes
from app.engine.run import Examples, Outcome, Run
from app.engine.settings import Preset, Shown
from app.engine.stopping import StopRules

_RUNAWAY_LENGTH = 10


class HebbSettings(LinearSettings):
    renormalise: Annotated[
        bool, Shown(_("Renormalise"), _("After each change, bring each unit's weights back to length 1."), main=True)
    ] = False


class Hebb(Linear[HebbSettings]):
    name = "hebb"
    title = _("Hebb's rule")
    summary = _("Links grow between neurons that are active together, and nothing makes them stop.")
    settings_class = HebbSettings
    example: ClassVar = {"dataset": "cloud"}
    examples: ClassVar = {
        _("Weights that run away"): example,
        _("Held to length 1"): {"dataset": "cloud", "settings": {"renormalise": True}},
        _("OR in one pass, with targets"): {"dataset": "or_bipolar", "preset": "fausett"},
        _("T against H in one pass"): {"dataset": "t_against_h"},
    }
    figures = ("hebbian", "hebbian_plot", "curve")
    targets = "optional"
    taught = ("unsupervised", "supervised")

    @property
    def has_teacher(self) -> bool:
        return self.task.outputs > 0

    @property
    def renormalises(self) -> bool:
        return self.settings.renormalise

    @property
    def output_range(self) -> tuple[float, float] | None:
        """A target of 0 teaches nothing, so classes are best coded as ±1."""
        return (-1.0, 1.0) if self.task.classes else None

    @property
    def weight_shapes(self) -> Shapes:
        units = max(self.task.outputs, 1)
        return {"W": (units, self.task.inputs), "b": (units,)}

    def stop_rules(self, preset: Preset | None) -> StopRules:
        """More epochs would only make the same weights larger."""
        return StopRules(max_epochs=1 if self.has_teacher else 200)

    def warm_up(self, run: Run) -> None:
        Run(Hebb(self.settings, Task(1, 1, 1)), Examples(np.ones((1, 1)), np.ones((1, 1))), 0).advance(1)

    def explain(self, step: Step) -> Explanation:
        net, layer = step.after.machine, OneLayer(step.old, step.inputs)
        name, activity = ("t", step.targets) if self.has_teacher else ("y", net.outputs)
        changes = {"W": net.changes} | ({"b": net.bias_changes} if self.has_teacher else {})

        def rule(j: int, i: int | None) -> Term:
            return layer.times_source(setting("η", net.rate) * layer.of_unit(name, activity[j], j), i)

        def grown(j: int, i: Index, w: float, change: float) -> Term:
            return layer.of_unit("w", w, j, i) + layer.of_unit("u", change, j, i)

        def renormalised(j: int) -> list[Line]:
            squares = summed("i", lambda i, w, u: grown(j, i, w, u) ** 2, step.old["W"][j], net.changes[j])
            return [Line(layer.of_unit("L", net.lengths[j], j), sqrt(squares), (layer.unit_key(j),))]

        def own_step(j: int, i: int) -> list[Line]:
            return [Line(layer.of_unit("u", net.changes[j, i], j, i), rule(j, i), layer.parts(j, i))]

        def shrunk(j: int, i: int) -> list[Line]:
            total = grown(j, i, step.old["W"][j, i], net.changes[j, i])
            formula = total / layer.of_unit("L", net.lengths[j], j) if net.lengths[j] else total
            return [Line(layer.new_weight(step.new, j, i), formula, layer.parts(j, i), "weight")]

        phases = [] if self.has_teacher else [layer.outputs_phase(net.outputs)]
        note = Message(_("The target stands in for the output, which is never computed.")) if self.has_teacher else None
        if not self.renormalises:
            return Explanation([*phases, layer.changes_phase(changes, step.new, rule, note)])
        shape, bias = changes.pop("W").shape, layer.changes_phase(changes, step.new, rule)
        phases.append(Phase("changes", bias.title, [Each("W", shape, own_step), *bias.content], note))
        lines = [layer.each_unit(renormalised), Each("W", shape, shrunk)]
        return Explanation([*phases, Phase("renormalising", Message(_("Back to length 1")), lines)])

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if self.has_teacher and outcome != "diverged":
            return self._misses_rows(run)
        length = float(np.linalg.norm(run.state["W"], axis=1).max())
        if length < _RUNAWAY_LENGTH and outcome != "diverged":
            return []
        text = _("The weights have length %(length)s and keep growing: Hebb's rule only ever adds to them.")
        remedy = restart_with(_("Renormalise and start again"), {"renormalise": True})
        code = "diverged" if outcome == "diverged" else "unbounded"
        return [Diagnosis(code, Message(text, {"length": roughly(length)}), None if self.renormalises else remedy)]

    def _misses_rows(self, run: Run) -> list[Diagnosis]:
        if not run.epoch or run.scores.get("accuracy", 1) > 0.9:
            return []
        text = _("Hebb's rule adds up correlations and never looks at its mistakes, so more epochs will not mend them.")
        remedy = Remedy(Message(_("Switch to a perceptron")), {"model": "perceptron", "preset": None})
        return [Diagnosis("uncorrected", Message(text), remedy)]
