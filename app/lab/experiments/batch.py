"""Trials of one cell, trained side by side in slices. A batch touches no database, so any executor can run it."""

import pickle
import time
from collections import deque
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from app.data.dataset import Dataset
from app.data.matching import Matched, match
from app.data.table import Table
from app.engine.arrays import Arrays
from app.engine.lanes import SEEDS
from app.engine.messages import Refusal
from app.engine.run import Moment, Outcome, Run
from app.engine.together import advance_together
from app.lab.data import Shelf
from app.lab.experiments.plan import Cell
from app.lab.experiments.trial import Trial, figures_of, thin_curve, trial_row
from app.lab.network import Network
from app.lab.recipe import weight_arrays

_CALL_SECONDS = 600e-6  # of a slice, for each run in it: below this, entering the kernel would outweigh training
_MOST_TOGETHER = 4 * SEEDS
_GROUP_SECONDS = 2.0  # results come at least this often, where trials are short enough
_GROUP_NUMBERS = 5_000_000
_LIGHT_NUMBERS = 300_000  # another process is sent them, and prepares them again, for every slice


@dataclass
class _Attempt:
    """A trial under way."""

    number: int
    run: Run
    first: Arrays
    seconds: float = 0.0
    outcome: Outcome = None
    before_best: Moment | None = None  # where the slice of least validation error began


@dataclass
class Batch:
    cell: Cell
    dataset: Dataset | None  # unless it is built in
    test_table: Table | None
    curve_detail: int
    waiting: deque[tuple[int, int]]  # number and seed
    rows: list[dict[str, Any]] = field(default_factory=list)  # of ended trials, for the caller to take
    spent: float = 0.0  # the last slice's processor time
    is_light: bool | None = None  # its data and runs are quick to send; None until it is weighed
    _pace: float = 1.0  # how much longer steps take than the model expects
    _training: list[_Attempt] = field(default_factory=list)
    _ended: list[_Attempt] = field(default_factory=list)
    _gathering: bool = True
    _packed: bytes = b""  # runs on their way between processes; the server passes them on unread
    _packed_progress: float = 0.0

    def __getstate__(self) -> dict[str, Any]:
        """Between processes a run goes as its moment: its arrays must be aligned again, and its scratch is no use."""
        runs = [
            (vars(it) | {"run": None}, it.run.seed, it.run.moment(), it.run.history(it.run.epoch)[1])
            for it in self._training + self._ended
        ]
        packed = pickle.dumps(runs) if runs else self._packed
        return vars(replace(self, _training=[], _ended=[], _packed=packed, _packed_progress=self.under_way))

    def _unpack(self) -> None:
        for fields, seed, moment, curve in pickle.loads(self._packed) if self._packed else ():
            attempt = _Attempt(**fields | {"run": self._run(seed, moment)})
            attempt.run.curve[: len(curve)] = curve
            (self._ended if attempt.outcome else self._training).append(attempt)
        self._packed, self._packed_progress = b"", 0.0

    @cached_property
    def _network(self) -> Network:
        network = self.cell.start(Shelf(), dataset=self.dataset)
        network.run.copy().advance(until_step=1)  # loading the kernel is no part of any trial's time
        return network

    @cached_property
    def _test(self) -> Matched | None:
        return match(self.test_table, self._network.data.split) if self.test_table else None

    @property
    def _epoch_seconds(self) -> float:
        model = self._network.model
        return model.step_seconds * model.task.rows * self._pace

    @property
    def is_done(self) -> bool:
        return not (self.waiting or self._training or self._ended or self._packed)

    @property
    def under_way(self) -> float:
        """How many trials' worth the unfinished ones have come."""
        epochs = sum(it.run.epoch for it in self._training)
        return self._packed_progress + len(self._ended) + epochs / ((self.cell.rules.max_epochs or 0) + 1)

    def _run(self, seed: int, moment: Moment | None = None) -> Run:
        run = Run(self._network.model, self._network.data.examples, seed, moment)
        if self.cell.weights and not moment:
            run.change(weights=weight_arrays(self.cell.weights, run.weights))
        return run

    def weigh(self) -> None:
        examples, source = self._network.data.examples, self.dataset and self.dataset.source
        tables = (source[0] if source else None, self.test_table)
        cells = sum(table.row_count * len(table.columns) for table in tables if table)
        numbers = cells + examples.inputs.size + examples.targets.size + SEEDS * self._network.model.size
        self.is_light = numbers <= _LIGHT_NUMBERS

    def _group_size(self, seconds: float) -> int:
        """As many runs as can take an epoch together in a slice."""
        model, examples, epoch = self._network.model, self._network.data.examples, self._epoch_seconds
        for_results = max(_GROUP_SECONDS / (epoch * (self.cell.rules.max_epochs or 1)), SEEDS)
        for_memory = _GROUP_NUMBERS / (4 * model.size + examples.targets.size + examples.training)
        most = int(min(seconds / max(epoch, _CALL_SECONDS), for_results, for_memory, _MOST_TOGETHER))
        return 1 if model.max_repeats else most // SEEDS * SEEDS or max(most, 1)

    def work_elsewhere(self, seconds: float) -> Self:
        """As `work`, in another process, where its data and runs must first be made again."""
        began = time.thread_time()
        self._unpack()
        _ = self._network
        making = time.thread_time() - began
        self.work(max(seconds, min(4 * making, _GROUP_SECONDS)))
        self.spent += making
        return self

    def work(self, seconds: float) -> Self:
        """Go on for about this long. It answers with itself, because in another process it is a copy."""
        began, deadline = time.thread_time(), time.perf_counter() + seconds
        self._unpack()
        self.weigh()
        size, worked, group_began = self._group_size(seconds), False, deadline - seconds
        while not self.is_done:
            if self._ended:
                self._finish(self._ended.pop(0))
            elif self.waiting and (not self._training or (self._gathering and len(self._training) < size)):
                if not self._training:
                    if worked and 2 * time.perf_counter() - group_began > deadline:
                        break  # between groups there are no runs to pack
                    group_began = time.perf_counter()
                self._gathering = True
                self._begin(*self.waiting.popleft())
            else:
                self._gathering = False
                if (left := deadline - time.perf_counter()) < seconds / 2 and worked:
                    break  # a short call would be mostly overhead
                self._train(max(left, seconds / 2))
            worked = True
            if time.perf_counter() >= deadline:
                break
        self.spent = time.thread_time() - began
        return self

    def _begin(self, number: int, seed: int) -> None:
        try:
            run = self._run(seed)
        except Refusal:  # its first weights overflow the error
            self.rows.append(trial_row(Trial(number, "failed")))
        else:
            self._training.append(_Attempt(number, run, run.weights))

    def _train(self, seconds: float) -> None:
        runs, rules, model = [it.run for it in self._training], self.cell.rules, self._network.model
        starts = [run.moment() for run in runs] if rules.keep_best and runs[0].examples.validation else None
        before, began = [run.step for run in runs], time.thread_time()
        epochs = seconds / (self._epoch_seconds * len(runs))
        if rules.max_epochs and rules.max_epochs - runs[0].epoch < 1.5 * epochs:
            epochs *= 1.5  # rather than a second call for the little that would be left
        if len(runs) == 1:  # a lone run can stop in mid-epoch, however long its epochs are
            outcomes = [runs[0].advance(before[0] + max(1, int(epochs * model.task.rows)), rules=rules)]
        else:
            outcomes = advance_together(runs, runs[0].epoch + max(1, int(epochs)), rules)
        taken, steps = time.thread_time() - began, [run.step - step for run, step in zip(runs, before, strict=True)]
        total = max(sum(steps), 1)
        pace = taken / (total * model.step_seconds)
        if pace < self._pace or not all(outcomes):  # runs that end early say little of how slow a long call is
            self._pace = min(max(pace, self._pace / 4), 4 * self._pace, 100)
        for at, attempt in enumerate(self._training):
            attempt.outcome = outcomes[at]
            attempt.seconds += taken * steps[at] / total
            if starts and attempt.run.clock["best_step"] >= before[at]:
                attempt.before_best = starts[at]
        self._ended = [it for it in self._training if it.outcome]
        self._training = [it for it in self._training if not it.outcome]

    def _finish(self, attempt: _Attempt) -> None:
        assert attempt.outcome
        network, curve = replace(self._network, run=attempt.run), thin_curve(attempt.run, self.curve_detail)
        network.end(attempt.outcome)
        if (best := network.best_step(self.cell.rules)) is not None:
            network.run = self._run(attempt.run.seed, attempt.before_best)
            network.run.advance(until_step=best)
        run, figures = network.run, figures_of(network, self._test)
        ending = (network.status, network.stopped_by, run.epoch, run.step, attempt.seconds)
        trial = Trial(attempt.number, *ending, network.metrics, figures)
        self.rows.append(trial_row(trial, curve, attempt.first, run.moment()))
