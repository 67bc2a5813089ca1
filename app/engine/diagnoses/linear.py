"""What can be wrong with any layered network: rows that no line parts, and weights that run away."""

from typing import Any

from app.engine.diagnoses.curves import is_exploding
from app.engine.diagnoses.facts import extent
from app.engine.diagnoses.separability import inseparable_output
from app.engine.diagnoses.wording import at_most, roughly
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.messages import Message, _
from app.engine.run import Outcome, Run

LARGE_INPUT = 5.0
USE_AN_MLP = Remedy(Message(_("Switch to a multilayer perceptron")), {"model": "mlp", "preset": None})
_SHAPES = {1: _("No single threshold"), 2: _("No straight line"), 3: _("No plane")}


def restart_with(label: str, settings: dict[str, Any], **values: object) -> Remedy:
    return Remedy(Message(label, values), {"settings": settings, "restart": True})


def not_separable(run: Run, remedy: Remedy, tolerable_share: float = 0.0) -> list[Diagnosis]:
    """For a network whose boundary is flat, once it has had an epoch and gets more than this share of rows wrong."""
    if not run.epoch or 1 - run.scores.get("accuracy", 1) <= tolerable_share:
        return []
    output, task = inseparable_output(run.examples), run.model.task
    if output is None:
        return []
    text = (
        _("%(shape)s separates these rows, so this network will always get some wrong. They need a hidden layer.")
        if task.outputs == 1
        else _("%(shape)s separates these rows as output %(output)s must. They need a hidden layer.")
    )
    shape = Message(_SHAPES.get(task.inputs, _("No hyperplane")))
    return [Diagnosis("not_separable", Message(text, {"shape": shape, "output": output + 1}), remedy)]


def wants_scaling(run: Run) -> bool:
    sizes = extent(run.examples)
    largest = max(sizes.largest_input, sizes.highest_target, -sizes.lowest_target)
    return largest > LARGE_INPUT and run.model.settings.scaling == "none"


def running_away(run: Run, outcome: Outcome) -> bool:
    return outcome == "diverged" or is_exploding(run)


def diverged(run: Run, outcome: Outcome, advice: Message, remedy: Remedy) -> Diagnosis:
    if outcome == "diverged":
        text = _("Training diverged at step %(step)s. These are the weights from just before. %(advice)s")
        return Diagnosis("diverged", Message(text, {"step": run.step + 1, "advice": advice}), remedy)
    text = _("Training is diverging: by step %(step)s the error has grown to %(error)s. %(advice)s")
    values = {"step": run.step, "error": roughly(run.errors["training"], 2), "advice": advice}
    return Diagnosis("diverged", Message(text, values), remedy)


def stable_rate(run: Run, factor: float) -> float:
    """Δw = c η e x shrinks the error of every row when η < 2 / (c max‖x‖²). `factor` is c."""
    return 2 / (factor * extent(run.examples).longest_row)


def delta_rule_diverged(run: Run, outcome: Outcome, rate: float, factor: float) -> Diagnosis:
    sizes, stable = extent(run.examples), stable_rate(run, factor)
    if wants_scaling(run):
        advice = _("The data are large: scale them, or keep the learning rate below %(stable)s, where it is stable.")
        safe = min(rate, at_most(0.5 / (factor * sizes.longest_standardised_row)))
        remedy = restart_with(_("Scale the data and start again"), {"scaling": "standard", "learning_rate": safe})
    else:
        advice = _("Each correction overshoots. On these rows it is stable with a learning rate below %(stable)s.")
        safe = at_most(stable / 4)
        remedy = restart_with(_("Start again with η = %(rate)s"), {"learning_rate": safe}, rate=safe)
    return diverged(run, outcome, Message(advice, {"stable": at_most(stable, 2)}), remedy)


def overflowed(run: Run) -> Diagnosis:
    """For rules that cannot overshoot without bound: only huge numbers make them diverge."""
    advice = Message(_("The weights or the data are too large to compute with."))
    change = {"settings": {"scaling": "standard"}, "seed": run.seed}
    return diverged(run, "diverged", advice, Remedy(Message(_("Scale the data and start again")), change))
