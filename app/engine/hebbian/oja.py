"""Oja's rule, Δw = η y (x − y w), and Sanger's for several units: they find the principal components."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Explanation
from app.engine.arithmetic.one_layer import Index, OneLayer
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, quantity, setting, summed
from app.engine.diagnoses.linear import diverged, restart_with
from app.engine.diagnosis import Diagnosis
from app.engine.hebbian.linear import Linear, LinearSettings
from app.engine.messages import Message, Refusal, _
from app.engine.model import Task
from app.engine.named import Shapes
from app.engine.run import Outcome, Run
from app.engine.settings import Shown

_CHECKED_ROWS = 500


class OjaSettings(LinearSettings):
    components: Annotated[
        int,
        Field(ge=1, le=64),
        Shown(
            _("Components"),
            _("Output units. With several, Sanger's rule gives each what those before it have left."),
            main=True,
            new_run=True,
        ),
    ] = 1


class Oja(Linear[OjaSettings]):
    name = "oja"
    title = _("Oja's rule")
    summary = _("Hebb's rule with forgetting: the weights settle, at length 1, on the data's principal axis.")
    settings_class = OjaSettings
    portrait = "drawing"
    example: ClassVar = {"dataset": "cloud", "stop": {"max_epochs": 200}}
    examples: ClassVar = {
        _("The principal axis"): example,
        _("Iris in two components"): {"dataset": "iris", "settings": {"components": 2}, "stop": {"max_epochs": 2000}},
        _("What digits are made of"): {
            "dataset": "digits",
            "settings": {"components": 8, "learning_rate": 1e-6},
            "stop": {"max_epochs": 200},
        },
    }
    figures = ("hebbian", "hebbian_plot", "curve")
    targets = "none"
    forgets = True

    @classmethod
    def implied_by(cls, weights: Any) -> dict[str, Any]:
        rows = weights.get("W")
        return {"components": len(rows)} if rows and isinstance(rows[0], list) else {}

    @classmethod
    def suited(cls, settings: OjaSettings, task: Task) -> dict[str, Any]:
        if settings.components > task.inputs:
            text = _("components is %(count)s, but data with %(inputs)s inputs have no more components than that.")
            raise Refusal(text, count=settings.components, inputs=task.inputs)
        return {}

    @property
    def weight_shapes(self) -> Shapes:
        return {"W": (self.settings.components, self.task.inputs)}

    def explain(self, step: Step) -> Explanation:
        net, layer = step.after.machine, OneLayer(step.old, step.inputs)

        def rule(j: int, i: int | None) -> Term:
            assert i is not None

            def rebuilt(k: Index, y: float, w: float) -> Term:
                return layer.of_unit("y", y, k) * layer.of_unit("w", w, k, i)

            explained = summed("k", rebuilt, net.outputs[: j + 1], step.old["W"][: j + 1, i])
            rest = quantity("x", step.inputs[i], i) - explained
            return setting("η", net.rate) * layer.of_unit("y", net.outputs[j], j) * rest

        return Explanation([layer.outputs_phase(net.outputs), layer.changes_phase({"W": net.changes}, step.new, rule)])

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        if outcome == "diverged":
            advice = Message(_("The forgetting term overshoots: the learning rate is too large for these rows."))
            remedy = restart_with(_("Start again with the automatic rate"), {"learning_rate": None})
            return [diverged(run, outcome, advice, remedy)]
        rows = run.examples.inputs[: run.examples.training : -(-run.examples.training // _CHECKED_ROWS)]
        if (
            self.settings.scaling in ("auto", "standard")
            or np.sum(rows.mean(axis=0) ** 2) <= rows.var(axis=0).sum() / 10
        ):
            return []
        text = _("These rows are not centred, so the weights lean towards their mean instead of their principal axis.")
        return [Diagnosis("not_centred", Message(text), restart_with(_("Centre the data"), {"scaling": "standard"}))]
