"""A model in training: its state, and the ways to move it."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from app.engine.arrays import Arrays, Floats, Integers
from app.engine.curve import EPOCHS, MAX_EPOCH, PARTS, empty_curve, slots_through
from app.engine.lanes import aligned_zeros
from app.engine.loop import CLOCK, OFF, WEIGHT_CEILING, Ending, Plan, Rows, arrange
from app.engine.messages import Refusal, _
from app.engine.model import Lesions, Model
from app.engine.randomness import Purpose, stream_for
from app.engine.stopping import StopReason, StopRules

NEVER = 2**62
_ERROR_FIELDS = dict(zip(PARTS, ("error", "validation_error", "test_error"), strict=True))
NO_RULES = StopRules(max_epochs=None)
Outcome = StopReason | Literal["diverged"] | None


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows in the network's own units: training rows first, then validation rows, then test rows."""

    inputs: Floats
    targets: Floats
    validation: int = 0
    tests: int = 0
    score: Callable[[Floats], dict[str, float]] | None = None  # further metrics, from every row's outputs

    def __post_init__(self) -> None:
        # Kernels are compiled for one array type, and trust these shapes.
        for name in ("inputs", "targets"):
            object.__setattr__(self, name, np.require(getattr(self, name), np.float64, ["C", "W"]))
        if not (self.inputs.ndim == self.targets.ndim == 2 and len(self.inputs) == len(self.targets)):
            raise Refusal(_("Inputs and targets must be tables with the same number of rows."))
        if self.training < 1:
            raise Refusal(_("No row is left for training. Hold out fewer rows."))

    @property
    def training(self) -> int:
        return len(self.inputs) - self.validation - self.tests

    @cached_property
    def parts(self) -> dict[str, slice]:
        """The parts that have rows."""
        bounds = (0, self.training, self.training + self.validation, len(self.inputs))
        spans = zip(PARTS, bounds, bounds[1:], strict=False)
        return {part: slice(first, last) for part, first, last in spans if last > first}


@dataclass(frozen=True)
class Moment:
    """A run's whole state, in a form that does not depend on the kernels' layout."""

    clock: dict[str, float]
    arrays: Arrays
    lesions: Lesions
    scores: dict[str, float]


def _last_epoch(rules: StopRules) -> int:
    return MAX_EPOCH if rules.max_epochs is None else rules.max_epochs


def _aligned_copy(state: Arrays) -> Arrays:
    copies = {name: aligned_zeros(array.size).reshape(array.shape) for name, array in state.items()}
    for name, array in state.items():
        copies[name][:] = array
    return copies


class Run:
    def __init__(self, model: Model[Any], examples: Examples, seed: int, moment: Moment | None = None) -> None:
        """A new run, or one that goes on from `moment`."""
        if (examples.inputs.shape[1], examples.targets.shape[1]) != (model.task.inputs, model.task.outputs):
            raise Refusal(_("The rows do not have the sizes that the model was made for."))
        self.model, self.examples, self.seed = model, examples, seed
        self.state = model.blank()
        self.lesions: Lesions = dict(moment.lesions) if moment else {}
        self.curve = empty_curve()
        self._scores: dict[str, float] | Floats = moment.scores if moment else {}  # or the answers, yet to be scored
        self._clocks = np.zeros(1, np.dtype((np.record, CLOCK)))
        if moment:
            model.write(self.state, moment.arrays)
            for name, value in moment.clock.items():
                self.clock[name] = value
        else:
            training = examples.parts["training"]
            model.write(self.state, model.first_state(seed, examples.inputs[training], examples.targets[training]))
            self._measure_after_change()

    @property
    def clock(self) -> Any:
        return self._clocks[0]

    @property
    def step(self) -> int:
        return int(self._clocks["step"][0])

    @property
    def epoch(self) -> int:
        return int(self._clocks["epoch"][0])

    @property
    def weights(self) -> Arrays:
        return self.model.weights(self.state)

    @property
    def errors(self) -> dict[str, float]:
        """By part, after the last whole epoch or edit."""
        return {part: float(self._clocks[_ERROR_FIELDS[part]][0]) for part in self.examples.parts}

    @property
    def scores(self) -> dict[str, float]:
        """Further metrics, of the same moment as the errors. Most are never read, so they are worked out late."""
        if not isinstance(scores := self._scores, dict):
            assert self.examples.score
            scores = self._scores = self.examples.score(scores)
        return scores

    def history(self, through_epoch: int) -> tuple[Integers, Floats]:
        """The kept epochs, and the error of each part at them."""
        count = slots_through(through_epoch)
        return EPOCHS[:count], self.curve[:count]

    def curve_until_now(self) -> tuple[Integers, Arrays]:
        """Epochs, and errors by part. It ends on the present epoch, kept or not."""
        epochs, curve = self.history(self.epoch)
        errors = {part: curve[:, PARTS.index(part)] for part in self.examples.parts}
        if epochs[-1] == self.epoch:
            return epochs, errors
        return np.append(epochs, self.epoch), {part: np.append(errors[part], now) for part, now in self.errors.items()}

    def moment(self) -> Moment:
        clock = dict(zip(CLOCK.names or (), self.clock.item(), strict=True))
        return Moment(clock, self.weights | self.model.memory(self.state), self.lesions, self.scores)

    def copy(self) -> Self:
        """An independent run, but for the curve: both would write the same numbers there."""
        twin = copy.copy(self)
        twin._clocks = self._clocks.copy()
        twin.state = _aligned_copy(self.state)
        twin._forget_scratch()
        return twin

    def new_machine(self) -> Any:
        """Kernel arguments with scratch arrays of their own, so that threads can read a run at once."""
        return self.model.machine(self.state, self.lesions, self.seed)

    @cached_property
    def machine(self) -> Any:
        """Its scratch arrays hold the intermediate values of the last kernel call."""
        return self.new_machine()

    @cached_property
    def rows(self) -> Rows:
        examples = self.examples
        order = self._order_in(self.epoch)
        answers = np.zeros(examples.targets.shape)
        test_start = examples.training + examples.validation
        return Rows(examples.inputs, examples.targets, answers, order, examples.training, test_start)

    @property
    def last_row(self) -> int:
        """The training row that the last step presented."""
        place = int(self.clock["cursor"]) - (0 if self.clock["repeats"] else 1)
        return int(self._order_in(self.epoch - (place < 0))[place])

    def _order_in(self, epoch: int) -> Integers:
        order = np.arange(self.examples.training)
        if self.model.settings.shuffle:
            arrange(order, self.order_stream, epoch)
        return order

    @cached_property
    def order_stream(self) -> np.uint64:
        return stream_for(self.seed, Purpose.ROW_ORDER)

    def _forget_scratch(self) -> None:
        for name in ("machine", "rows"):
            vars(self).pop(name, None)

    def respond(self, inputs: Floats) -> Floats:
        return self.model.respond(self.new_machine(), inputs)

    def advance(self, until_step: int = NEVER, until_epoch: int = MAX_EPOCH, rules: StopRules = NO_RULES) -> Outcome:
        """Train up to a step, an epoch or a stop rule, whichever comes first."""
        start_clock, start_epoch = self._clocks.copy(), self.epoch
        start_state = {name: array.copy() for name, array in self.state.items()}
        ending = first_ending = self._follow(self.plan(until_step, until_epoch, rules))
        while ending == Ending.DIVERGED:
            # Replaying to the step before is cheaper than saving the state at every step.
            last_sound_step = self.step - 1
            self._clocks[:] = start_clock
            self.state = _aligned_copy(start_state)
            self._forget_scratch()
            ending = self._follow(self.plan(last_sound_step, MAX_EPOCH, NO_RULES))
        if self.epoch > start_epoch:
            self._score()
        return self.outcome(first_ending, rules)

    def outcome(self, ending: Ending, rules: StopRules) -> Outcome:
        reasons: dict[Ending, Outcome] = {
            Ending.ARRIVED: "max_epochs" if self.epoch >= _last_epoch(rules) else None,
            Ending.DIVERGED: "diverged",
            Ending.QUIET_EPOCH: self.model.quiet_epoch,
            Ending.TARGET_ERROR: "target_error",
            Ending.MIN_ERROR_CHANGE: "min_error_change",
            Ending.VALIDATION: "validation",
        }
        return reasons[ending]

    def catch_up(self, clock: Any) -> None:
        """Take the clock that goes with a state which was trained elsewhere, to the end of an epoch."""
        self._clocks[0] = clock
        if self.examples.score:
            self.model.measure(self.machine, self.rows, 0, len(self.examples.inputs))
            self._score()

    def take_bare_step(self, batch_size: int) -> None:
        """One step and no error pass, for reading the scratch arrays. The run cannot go on afterwards."""
        plan = self.plan(self.step + 1, NEVER, NO_RULES)
        self._follow(plan._replace(until_epoch=NEVER, batch_size=batch_size, bare=True))

    def _score(self) -> None:
        if self.examples.score:
            answers = self.rows.answers if self.model.error_pass_answers else self.respond(self.examples.inputs)
            self._scores = answers.copy()

    def plan(self, until_step: int, until_epoch: int, rules: StopRules) -> Plan:
        return Plan(
            until_step,
            min(until_epoch, _last_epoch(rules)),
            self.model.batch_size,
            self.model.max_repeats,
            self.model.settings.shuffle,
            self.order_stream,
            float(OFF if rules.target_error is None else rules.target_error),
            float(OFF if rules.min_error_change is None else rules.min_error_change),
            rules.patience if rules.patience and self.examples.validation else OFF,
            rules is not NO_RULES and self.model.quiet_epoch is not None,
        )

    def _follow(self, plan: Plan) -> Ending:
        with np.errstate(all="ignore"):  # rules in NumPy overflow on their way to diverging
            return self.model.loop(
                self.machine, self.rows._replace(last_step=plan.until_step), self._clocks, plan, self.curve
            )

    def change(
        self, model: Model[Any] | None = None, weights: Arrays | None = None, lesions: Lesions | None = None
    ) -> None:
        """Go on under new settings, with some weight arrays replaced, or with a new set of lesions."""
        if model is not None:
            self.state = model.take_over(self.model, self.state)
            self.model = model
        # Cut weights are set aside while they are cut, so heal first and let an edit reach them.
        lesions = self.lesions if lesions is None else dict(lesions)
        if weights:
            self.check_weights(weights)
            current = self.weights
            self.model.injure(self.state, self.lesions, {})
            healed = self.weights
            edited = {name: np.where(new == current[name], healed[name], new) for name, new in weights.items()}
            self.model.write(self.state, edited)
            self.lesions = {}
        self.model.injure(self.state, self.lesions, lesions)
        self.lesions = lesions
        self._go_on_after_change()

    def store(self, pattern: Floats) -> None:
        self.model.store(self.state, pattern)
        self._go_on_after_change()

    def forget(self, index: int) -> None:
        self.model.forget(self.state, index)
        self._go_on_after_change()

    def _go_on_after_change(self) -> None:
        self._forget_scratch()
        if self.clock["cursor"]:
            self.clock["corrections"] += 1  # the rows already passed say nothing of the changed network
        self._measure_after_change()

    def check_weights(self, weights: Arrays) -> None:
        own = self.weights
        for name, array in weights.items():
            if name not in own:
                raise Refusal(
                    _("weights: this network has no %(name)s. It has %(names)s."),
                    name=name,
                    names=", ".join(own),
                )
            if array.shape != own[name].shape:
                raise Refusal(
                    _("weights.%(name)s is %(given)s, but must be %(wanted)s: one row for each receiving neuron."),
                    name=name,
                    given="×".join(map(str, array.shape)),
                    wanted="×".join(map(str, own[name].shape)),
                )
            if not np.all(np.abs(array) <= WEIGHT_CEILING):
                raise Refusal(_("weights.%(name)s must hold numbers between -1e100 and 1e100."), name=name)

    def _measure_after_change(self) -> None:
        errors = dict.fromkeys(PARTS, 0.0)
        for part, span in self.examples.parts.items():
            loss = self.model.measure(self.machine, self.rows, span.start, span.stop)
            errors[part] = loss / (span.stop - span.start)
        if not math.isfinite(sum(errors.values())):
            raise Refusal(_("With these weights and data the error overflows. Use smaller weights, or scaling."))
        clock = self.clock
        clock["error"], clock["validation_error"], clock["test_error"] = errors.values()
        # Errors from before a change do not compare with those after it.
        clock["best_validation_error"] = errors["validation"]
        clock["best_epoch"], clock["best_step"] = self.epoch, self.step
        self._score()
        self.start_curve()

    def start_curve(self) -> None:
        """Before the first step, the curve is just the present error."""
        if self.step == 0:
            errors = self.errors
            self.curve[0] = [errors.get(part, 0.0) for part in PARTS]
