"""LVQ-1: each prototype has a class. The winner moves towards a row of its class, and away from any other."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from app.engine.arithmetic.lines import Explanation
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.compiling import inlined
from app.engine.diagnosis import Diagnosis, Remedy
from app.engine.loop import WEIGHT_CEILING, Lesson, Loop, Rows, compile_loop
from app.engine.messages import Message, Refusal, _
from app.engine.model import Lesions
from app.engine.prototypes import explaining
from app.engine.prototypes.layer import RATE, WINNER, Layer, compete
from app.engine.prototypes.model import Normalise, Prototypes
from app.engine.prototypes.schedule import Rate, Schedule, Scheduled, rate_at
from app.engine.prototypes.starts import first_prototypes
from app.engine.prototypes.winner import move
from app.engine.settings import Shown

if TYPE_CHECKING:
    from app.engine.arithmetic.step import Step
    from app.engine.run import Outcome, Run

_FAR = 10  # times the data's own reach
_POOR_ACCURACY = 0.8
_MOST_PER_CLASS = 64


class Quantiser(NamedTuple):
    layer: Layer
    schedule: Schedule
    classes: Floats  # for each unit, the targets of its class
    repulsion: bool


@inlined
def _is_right(net: Quantiser, unit: int, targets: Floats, row: int) -> bool:
    right = True
    for k in range(targets.shape[1]):
        right &= net.classes[unit, k] == targets[row, k]
    return right


@inlined
def lvq_rule(net: Quantiser, rows: Rows, first: int, last: int, step: int) -> Lesson:
    """w += α (x − w) if the winner has the row's class, else w −= α (x − w)."""
    layer, row = net.layer, rows.order[first]
    winner, rate = compete(layer, rows.inputs, row), rate_at(net.schedule, step)
    layer.noted[WINNER], layer.noted[RATE] = winner, rate
    if _is_right(net, winner, rows.targets, row):
        move(layer.columns, winner, layer.x, 0, rate)
    elif net.repulsion:
        move(layer.columns, winner, layer.x, 0, -rate)
        for i in range(rows.inputs.shape[1]):
            if not abs(layer.columns[i, winner]) <= WEIGHT_CEILING:
                return Lesson.DIVERGED
    return Lesson.LEARNED if rate else Lesson.NOTHING_TO_LEARN


@inlined
def wrong_rows(net: Quantiser, rows: Rows, first: int, last: int) -> float:
    wrong = 0.0
    for row in range(first, last):
        winner = compete(net.layer, rows.inputs, row)
        wrong += not _is_right(net, winner, rows.targets, row)
        for k in range(rows.targets.shape[1]):
            rows.answers[row, k] = net.classes[winner, k]
    return wrong


_LOOP = compile_loop(lvq_rule, wrong_rows)


class LvqSettings(Scheduled):
    learning_rate: Rate = 0.05
    per_class: Annotated[
        int,
        Field(ge=1, le=_MOST_PER_CLASS),
        Shown(_("Prototypes per class"), _("More of them can follow a more winding border."), main=True, new_run=True),
    ] = 1
    repulsion: Annotated[
        bool, Shown(_("Repulsion"), _("A winner of the wrong class is pushed away from the row."), main=True)
    ] = True
    start: Annotated[
        Literal["first", "rows", "centre"],
        Shown(
            _("First weights"),
            _("Where each class's prototypes begin, among that class's rows."),
            {"first": _("On the first rows"), "rows": _("On random rows"), "centre": _("Near the mean")},
            new_run=True,
        ),
    ] = "rows"
    normalise: Normalise = False


_MOONS = {"dataset": "double_moon", "settings": {"per_class": 4, "start": "centre", "learning_rate": 0.01}}


class Lvq(Prototypes[LvqSettings]):
    name = "lvq"
    title = _("Learning vector quantisation")
    summary = _("Each class has prototypes, and a row gets the class of the nearest one.")
    settings_class = LvqSettings
    figures = ("layer", "class_cells", "curve")
    targets = "classes"
    quiet_epoch = "stable"
    analyses = ("merit",)
    presets: ClassVar = {"silva": {"start": "first"}, "fausett": {"start": "first", "learning_rate": 0.1}}
    example: ClassVar = _MOONS
    examples: ClassVar = {
        _("Double moon"): _MOONS,
        _("Spirals"): {"dataset": "spiral", "settings": {"per_class": 24}},
        _("Handwritten digits"): {"dataset": {"name": "digits", "test_share": 0.25}, "settings": {"per_class": 2}},
    }

    @property
    def _class_count(self) -> int:
        return max(self.task.outputs, 2)

    @property
    def units(self) -> int:
        return self.settings.per_class * self._class_count

    @property
    def loop(self) -> Loop:
        return _LOOP

    def check_targets(self, targets: Floats) -> None:
        if len(np.unique(targets, axis=0)) > self._class_count:
            raise Refusal(_("Each row must have exactly one class. Name the classes in a single target column."))

    def blank(self) -> Arrays:
        return super().blank() | {"classes": np.zeros((self.units, self.task.outputs))}

    def first_state(self, seed: int, inputs: Floats, targets: Floats) -> Arrays:
        """Class by class. A class with no training row leaves its prototypes to the others."""
        codes, each, start = np.unique(targets, axis=0), self.settings.per_class, self.settings.start
        codes = np.resize(codes[::-1] if self.task.outputs > 1 else codes, (self._class_count, self.task.outputs))
        groups = [self.presented(inputs[(targets == code).all(axis=1)]) for code in codes]
        weights = [
            np.resize(rows, (each, rows.shape[1]))
            if start == "first"
            else first_prototypes(start, each, rows, seed + k)
            for k, rows in enumerate(groups)
        ]
        return {"W": np.concatenate(weights), "classes": codes.repeat(each, axis=0)}

    def machine(self, state: Arrays, lesions: Lesions, seed: int) -> Quantiser:
        plan = self.settings.schedule(self.task.rows)
        return Quantiser(self.layer(state), plan, state["classes"], self.settings.repulsion)

    def unit_outputs(self, machine: Any, winners: Integers) -> Floats:
        return np.asarray(machine.classes[winners])

    def measure(self, machine: Any, rows: Rows, first: int, last: int) -> float:
        rows.answers[first:last] = self.respond(machine, rows.inputs[first:last])
        return float((rows.answers[first:last] != rows.targets[first:last]).any(axis=1).sum())

    def diagnose(self, run: Run, outcome: Outcome) -> list[Diagnosis]:
        reach = max(float(np.abs(run.examples.inputs[:2000]).max()), 1)
        more = {"settings": {"per_class": min(2 * self.settings.per_class, _MOST_PER_CLASS)}, "restart": True}
        remedy = (
            Remedy(Message(_("Double the prototypes")), more) if self.settings.per_class < _MOST_PER_CLASS else None
        )
        if self.settings.repulsion and np.abs(run.state["columns"]).max() > _FAR * reach:
            text = _("Prototypes that win more wrong rows than right ones are being pushed far from the data.")
            return [Diagnosis("repelled", Message(text), remedy)]
        if outcome and run.scores.get("accuracy", 1) < _POOR_ACCURACY:
            text = _("Many rows are still wrong. Either the classes overlap, or their shapes need more prototypes.")
            return [Diagnosis("few_prototypes", Message(text), remedy)]
        return []

    def explain(self, step: Step) -> Explanation:
        phases, line = explaining.competition_in(step), explaining.rate_line(step)
        if _is_right(step.after.machine, explaining.winner_of(step), step.targets[None, :], 0):
            each = [explaining.winner_changes(step, lambda w, x: w + line.result * (x - w))]
            note = _("The winner has the row's class, so it moves towards the row.")
        elif self.settings.repulsion:
            each = [explaining.winner_changes(step, lambda w, x: w - line.result * (x - w))]
            note = _("The winner has another class, so it is pushed away.")
        else:
            each, note = [], _("The winner has another class, and without repulsion it stays put.")
        return Explanation([*phases, explaining.changes_phase(line, *each, note=note)])
