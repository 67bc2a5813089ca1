"""The figures of merit, as curves against noise and against damage."""

from app.engine.messages import Message, _
from app.figures.chart import ORANGE, Chart, Curve, Scale
from app.figures.error_curve import PART_NAMES
from app.lab.analyses.report import Analysis, Asked, Reading, Report, sample_note
from app.lab.merit import Merit
from app.lab.network import Network


def _merit(network: Network, asked: Asked) -> Report:
    merit, model, classes = Merit(network), network.model, network.data.split.targets.are_classes
    noise = Curve("noise", _("with noise"), *merit.against_noise())
    damage = []
    if links := merit.against_lost_links():
        damage.append(Curve("links", _("links"), *links))
    if neurons := merit.against_lost_neurons():
        damage.append(Curve("neurons", _("neurons"), *neurons, colour=ORANGE))
    worst = max(float(curve.ys.max()) for curve in (noise, *damage))
    score = Scale(_("rows right"), (0, 1), "share") if classes else Scale(_("RMS error"), (0, 1.05 * worst or 1))
    charts = [Chart(_("Noise immunity"), Scale(_("noise, in deviations of each input"), (0, 1)), score, [noise])]
    if damage:
        removed = _("share removed") if neurons else _("links removed")
        charts.append(Chart(_("Plasticity"), Scale(removed, (0, 1), "share"), score, damage))
    name = Message(
        "%(score)s (%(part)s)", {"score": Message(str(score.label)), "part": Message(PART_NAMES[merit.part])}
    )
    readings = [
        Reading("accuracy" if classes else "rms_error", name, merit.score, classes),
        Reading("answer_operations", _("multiply-adds to answer"), model.size),
    ]
    if model.learning_operations:
        readings.append(Reading("step_operations", _("in a plain learning step"), model.learning_operations))
    meaning = _(
        "The flatter a curve, the better the network bears noisy inputs or the loss of random parts, with no"
        " retraining. Each point is a mean over seeded trials."
    )
    return Report(meaning, charts, readings, sample_note(len(merit.rows), merit.total))


MERIT = Analysis(_("Figures of merit"), _merit)
