"""Whole steps of the networks of threshold units: McCulloch-Pitts and the Madaline."""

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term
from app.engine.layered.explaining.answer import error_phase, forward_phases
from app.engine.layered.explaining.changes import Link, change_phase
from app.engine.layered.explaining.sheet import Sheet, neuron_key
from app.engine.messages import Message, _

_ONE = _("One Adaline changing its answer would mend the output, and this one's net is the nearest to 0.")
_ALL = _("The output stays wrong until all its Adalines agree with the target, and this one does not.")


def explain_presentation(step: Step) -> Explanation:
    sheet = Sheet(step.after, step.old)
    note = Message(_("This network does not learn: a step only presents a row."))
    return Explanation([*forward_phases(sheet), error_phase(sheet, step.targets, None)], note)


def explain_mri(step: Step) -> Explanation:
    sheet = Sheet(step.after, step.old)
    errors = sheet.read(sheet.machine.blames, 2)

    def blame(j: int) -> list[Line]:
        delta, parts = sheet.delta(1, j), (neuron_key(1, j),)
        if not delta.value:
            return [Line(delta, None, parts, "delta", Message(_("This Adaline is left as it is.")))]
        wanted = -sheet.output(1, j).value
        k = int(((errors * wanted > 0) & (step.old["W2"][:, j] > 0)).argmax())
        needs_all = (wanted < 0) != (step.old["b2"][k] < 0)
        formula = sheet.of_output("t", wanted, k) - sheet.net(1, j)
        return [Line(delta, formula, parts, "delta", Message(_ALL if needs_all else _ONE))]

    def rule(link: Link) -> tuple[list[Line], Term]:
        return [], link.times_source(link.rate * sheet.delta(1, link.j))

    phases = [*forward_phases(sheet), error_phase(sheet, step.targets, None)]
    phases.append(Phase("deltas", Message(_("Which Adalines learn")), [Each("n1", (sheet.model.sizes[1],), blame)]))
    note = (
        _("Only the Adalines learn; the output neuron never changes.")
        if errors.any()
        else _("The answer was right, so nothing changes.")
    )
    return Explanation([*phases, change_phase(step, sheet, 1, rule, Message(note))])
