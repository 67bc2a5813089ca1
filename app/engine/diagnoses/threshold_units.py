"""What can be wrong with a McCulloch-Pitts network or a Madaline."""

from app.engine.diagnoses.facts import tolerable_error
from app.engine.diagnoses.linear import USE_AN_MLP, delta_rule_diverged, not_separable, restart_with
from app.engine.diagnosis import Diagnosis
from app.engine.messages import Message, _
from app.engine.run import Outcome, Run

_PATIENT_EPOCHS = 2000
_RECENT_POINTS = 250  # of the curve


def wrong_rows(run: Run, outcome: Outcome) -> list[Diagnosis]:
    """Once a pass through the rows has ended: the weights set by hand do not give the targets."""
    rows = run.examples.training
    wrong = round((1 - run.scores.get("accuracy", 1)) * rows)
    if not run.model.settings.hidden:
        layer = restart_with(_("Add a hidden layer"), {"hidden": [min(run.model.task.inputs, 8)]})
        if impossible := not_separable(run, layer):
            return impossible
    if not (wrong and outcome):
        return []
    text = _("Wrong rows: %(wrong)s of %(rows)s. This network does not learn: edit its weights and thresholds.")
    return [Diagnosis("wrong_rows", Message(text, {"wrong": wrong, "rows": rows}))]


def madaline_findings(run: Run, outcome: Outcome) -> list[Diagnosis]:
    if outcome == "diverged":
        return [delta_rule_diverged(run, outcome, run.model.settings.learning_rate, 1)]
    if run.epoch < _PATIENT_EPOCHS:
        return []
    least = min(run.history(run.epoch)[1][-_RECENT_POINTS:, 0].min(), run.errors["training"])
    if 4 * least <= tolerable_error(run.examples):  # a wrong ±1 answer has e² = 4
        return []
    text = _("The mistakes have not died out. Try more Adalines, or the other way of joining them.")
    return [Diagnosis("stalled", Message(text), USE_AN_MLP)]
