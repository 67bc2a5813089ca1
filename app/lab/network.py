"""A network: a recipe, the run that it began, and that run's past. Nothing here stores or waits."""

import copy
import time
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from app.data.categories import coded_rows
from app.data.census import Census
from app.data.dataset import Dataset
from app.data.prepared import Prepared, metric_name
from app.engine.answers import Answer, Options
from app.engine.arrays import Floats
from app.engine.curve import MAX_EPOCH
from app.engine.diagnosis import Diagnosis
from app.engine.messages import Refusal, _
from app.engine.model import Model
from app.engine.prototypes.model import Competing
from app.engine.run import NEVER, NO_RULES, Outcome, Run
from app.engine.settings import Preset
from app.engine.soundness import require
from app.engine.stopping import CONVERGING, StopReason, StopRules
from app.lab.data_notes import data_notes
from app.lab.recipe import Recipe
from app.lab.requests import Steps
from app.lab.terms import Terms
from app.lab.timeline import Change, Checkpoint, Timeline
from app.lab.validation import refusing

Status = Literal["ready", "training", "converged", "stopped", "diverged"]
_CHECKPOINT_SECONDS = 0.004
_PATIENCE = 200


def default_rules(model: Model[Any], preset: Preset | None, validates: bool) -> StopRules:
    rules = model.stop_rules(preset)
    return rules.model_copy(update={"patience": _PATIENCE}) if validates else rules


class Goal(NamedTuple):
    until_step: int = NEVER
    until_epoch: int = MAX_EPOCH
    rules: StopRules = NO_RULES


@dataclass(frozen=True)
class Filing:
    """Where a network is stored, and what is already there."""

    id: str = ""
    workspace: str = ""
    version: int = 0
    checkpoints: frozenset[str] = frozenset()
    curve: bytes = b""
    dataset_id: str | None = None
    terms: Terms | None = None  # if it is work on an assignment
    changes: tuple[Change, ...] = ()


@dataclass
class Network:
    recipe: Recipe
    first_settings: dict[str, Any]  # in force at the start
    data: Prepared
    run: Run
    timeline: Timeline
    applied: int = 0  # how many of the timeline's changes the run has been through
    stop: StopRules = field(default_factory=StopRules)  # only the fields that the user has set count
    status: Status = "ready"
    stopped_by: StopReason | None = None
    name: str = ""
    filing: Filing = field(default_factory=Filing)
    new_dataset: Dataset | None = None  # came with a request, and is not stored yet
    _pace: float = 1.0  # how much longer steps take than the model expects

    @property
    def id(self) -> str:
        return self.filing.id

    @property
    def model(self) -> Model[Any]:
        return self.run.model

    def _settings_change(self, applied: int) -> Change | None:
        return next((change for change in reversed(self.timeline.changes[:applied]) if change.settings), None)

    @property
    def chosen(self) -> dict[str, Any]:
        change = self._settings_change(self.applied)
        return change.chosen or {} if change else self.recipe.chosen

    @property
    def is_in_the_past(self) -> bool:
        return self.run.step < self.timeline.newest_step

    def rules(self, chosen: StopRules | None = None) -> StopRules:
        defaults = default_rules(self.model, self.recipe.preset, self.run.examples.validation > 0)
        return defaults.overridden_by(chosen or self.stop)

    @property
    def metrics(self) -> dict[str, float]:
        return {metric_name(part, "error"): error for part, error in self.run.errors.items()} | self.run.scores

    def history(self) -> dict[str, list[Any]]:
        """The kept epochs up to the present one, and each part's error at them."""
        epochs, errors = self.run.curve_until_now()
        return {"epoch": epochs.tolist()} | {metric_name(part, "error"): it.tolist() for part, it in errors.items()}

    def diagnoses(self) -> list[Diagnosis]:
        outcome: Outcome = "diverged" if self.status == "diverged" else self.stopped_by
        # A memory's few patterns are bound to share some bits.
        notes = [] if self.model.family == "memories" else data_notes(self.data.split)
        with np.errstate(all="ignore"):  # the weights may be on their way to diverging
            return self.model.diagnose(self.run, outcome) + notes

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.run, twin.timeline = self.run.copy(), self.timeline.copy()
        return twin

    def checked(self, inputs: list[Any]) -> Floats:
        """Rows of inputs from a user, as numbers in the data's units."""
        dataset = self.data.split.dataset
        return coded_rows(dataset.input_columns, inputs, dataset.inputs.shape[1])

    def encode(self, inputs: list[Any]) -> Floats:
        """Rows of inputs from a user, checked and in the network's units."""
        return self.data.encode(self.checked(inputs))

    def predict(self, inputs: list[Any]) -> tuple[Floats, list[Any] | None]:
        """The outputs in the data's units and, where there are classes, each row's label."""
        answer = self.answer(inputs)
        return answer.outputs, answer.labels

    def answer(self, inputs: list[Any], chosen: dict[str, Any] | None = None) -> Answer:
        """`predict` with the model's own options, and with all that it can tell."""
        return self.answer_to(*self.question(inputs, chosen))

    def question(self, inputs: list[Any], chosen: dict[str, Any] | None) -> tuple[Floats, Options]:
        """A user's rows and options, checked."""
        kind, split = self.model.options_class, self.data.split
        with refusing(known=["inputs", *kind.model_fields]):
            options = kind.model_validate(chosen or {})
        numbers = coded_rows((), inputs, split.task.outputs) if options.backwards else self.checked(inputs)
        return numbers, options

    def answer_to(self, numbers: Floats, options: Options | None = None) -> Answer:
        """For rows that are checked already."""
        options, split = options or self.model.options_class(), self.data.split
        with np.errstate(all="ignore"):
            rows = numbers if options.backwards else self.data.encode(numbers)
            answer = self.model.answer(self.run, rows, options)
            outputs = answer.outputs if options.backwards else self.data.decode(answer.outputs)
        for row in np.flatnonzero(~np.isfinite(outputs).all(axis=1)):
            raise Refusal(_("The output for row %(row)s is too large to hold in a number."), row=int(row) + 1)
        classifies = split.supervised and split.targets.are_classes and not options.backwards
        labels = split.targets.labels(self.data.rounded(answer.outputs)) if classifies else answer.labels
        if labels and self.names_units_by_class:
            labels = Census(self.run, self.data).labels(labels)
        return Answer(outputs, labels, answer.extras)

    @property
    def names_units_by_class(self) -> bool:
        """It learned without the rows' classes, but answers with them."""
        named = isinstance(self.model, Competing) and self.model.named_by_classes
        return named and self.data.split.targets.are_classes

    def goal_of(self, steps: Steps) -> Goal:
        if steps.unit == "row":
            return Goal(until_step=self.run.step + steps.count)
        return Goal(until_epoch=min(self.run.epoch + steps.count, MAX_EPOCH))

    def work(self, goal: Goal, seconds: float) -> bool:
        """Move towards a goal for about this long. True once there, or once training has ended."""
        expected = self.model.step_seconds
        first, began = self.run.step, time.thread_time()  # waits for the GIL say nothing of the pace
        until = min(goal.until_step, first + max(1, int(seconds / (expected * self._pace))))
        outcome = self._advance(goal._replace(until_step=until))
        if self.run.step == until > first and until < goal.until_step:
            pace = (time.thread_time() - began) / (expected * (until - first))
            self._pace = min(max((self._pace + pace) / 2, 0.2), 20)
        if self.run.step > self.timeline.newest_step:
            self.timeline.newest_step, self.timeline.newest_epoch = self.run.step, self.run.epoch
        if (self.run.step - self.timeline.nearest(self.run.step).step) * expected >= _CHECKPOINT_SECONDS:
            self.keep_checkpoint()
        if outcome:
            self.end(outcome)
        return outcome is not None or self.run.step >= goal.until_step or self.run.epoch >= goal.until_epoch

    def reach(self, goal: Goal) -> Self:
        """`work` to the end, for callers with nothing else to do."""
        while not self.work(goal, 0.02):
            pass
        return self

    def opened(self) -> Self:
        """As a page first shows it."""
        return self.reach(Goal(until_epoch=self.model.opening_epochs)) if self.model.opening_epochs else self

    def _advance(self, goal: Goal) -> Outcome:
        changes = self.timeline.changes
        while True:
            next_change = changes[self.applied].step if self.applied < len(changes) else NEVER
            outcome = self.run.advance(min(goal.until_step, next_change), goal.until_epoch, goal.rules)
            if self.run.step != next_change:
                return outcome
            while self.applied < len(changes) and changes[self.applied].step == next_change:
                self.apply(changes[self.applied])
            if outcome:
                return outcome

    def end(self, outcome: StopReason | Literal["diverged"]) -> None:
        if outcome == "diverged":
            self.status, self.stopped_by = "diverged", None
            return
        stalled = outcome == "min_error_change" and any(
            found.code == "stalled" for found in self.model.diagnose(self.run, outcome)
        )
        self.status, self.stopped_by = (
            "converged" if outcome in CONVERGING and not stalled else "stopped",
            outcome,
        )

    def apply(self, change: Change) -> None:
        model = self.recipe.restore_model(self.data.split, change.settings) if change.settings else None
        own, edited = self.run.weights, {}
        for name, cells in (change.weights or {}).items():
            indices, values = zip(*cells, strict=True)
            require(f"weights.{name}", max(indices) < own[name].size)  # only an imported change can fail this
            edited[name] = own[name]
            edited[name].flat[list(indices)] = values
        if change.stored is not None:
            self.run.store(np.array(change.stored))
        elif change.forgotten is not None:
            self.run.forget(change.forgotten)
        else:
            self.run.change(model, edited, change.lesions)
        self.applied += 1

    def keep_checkpoint(self) -> None:
        self.timeline.keep(self.run.step, self.applied, self.run.moment())

    def go_to(self, checkpoint: Checkpoint) -> None:
        change = self._settings_change(checkpoint.applied)
        model = self.recipe.restore_model(self.data.split, (change and change.settings) or self.first_settings)
        curve = self.run.curve
        self.run = Run(model, self.data.examples, self.recipe.seed, self.timeline.moment(checkpoint))
        self.run.curve, self.applied = curve, checkpoint.applied

    def head_for(self, step: int) -> Goal:
        """Jump as near to a step of the past as can be; the goal replays the rest."""
        if not 0 <= step <= self.timeline.newest_step:
            raise Refusal(
                _("step is %(step)s, but this run has steps from 0 to %(newest)s."),
                step=step,
                newest=self.timeline.newest_step,
            )
        if not self.is_in_the_past:
            self.keep_checkpoint()  # a replay on another processor might not give these very bits
        nearest = self.timeline.nearest(step)
        if not (nearest.step, nearest.applied) <= (self.run.step, self.applied) or self.run.step > step:
            self.go_to(nearest)
        return Goal(until_step=step)

    def best_step(self, rules: StopRules) -> int | None:
        """The step to go back to now that training has ended, if there is one."""
        ran_out = self.stopped_by in ("validation", "max_epochs")
        if rules.keep_best and ran_out and self.run.examples.validation:
            return int(self.run.clock["best_step"])
        return None

    def fork(self) -> Self:
        """An unsaved network with this one's past up to here."""
        filing = Filing(workspace=self.filing.workspace, terms=self.filing.terms)
        twin = replace(self.copy(), filing=filing, status="ready", stopped_by=None)
        twin.run.curve = self.run.curve.copy()
        twin.timeline.end_at(self.run.step, self.run.epoch, self.applied)
        for checkpoint in twin.timeline.checkpoints:
            twin.timeline.moment(checkpoint)
        return twin
