"""An experiment as it stands, for reading. What is not in the trials' summaries is fetched when it is asked for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from app.data.matching import Matched, match
from app.engine.arrays import Arrays, Floats
from app.engine.messages import NotFound, _
from app.lab.data import Shelf
from app.lab.experiments.plan import Cell, Plan
from app.lab.experiments.requests import SHARES, Figure, Success
from app.lab.experiments.statistics import Rate, Spread
from app.lab.experiments.trial import Trial, answers_in, curve_in, restored
from app.lab.network import Network
from app.lab.testing import Answers, answers_to
from app.store.experiments import ExperimentStore

ExperimentStatus = Literal["running", "done", "cancelled", "failed"]
FAILURES = {
    "time": _("It has used all the computing time that an experiment may have."),
    "fault": _("Something went wrong on the server. The runs that had ended are kept."),
}


def succeeds(trial: Trial, success: Success) -> bool:
    if success.figure is None:
        return trial.status == "converged"
    value = trial.numbers.get(success.figure)
    if value is None or trial.status == "diverged":
        return False
    return value >= success.threshold if success.figure in SHARES else value <= success.threshold


@dataclass(frozen=True)
class Group:
    """Ended trials: those of a cell, or all."""

    varied: dict[str, Any]
    trials: Sequence[Trial]
    success: Success

    @cached_property
    def rate(self) -> Rate | None:
        count = sum(succeeds(trial, self.success) for trial in self.trials)
        return Rate.of(count, len(self.trials)) if self.trials else None

    def values(self, figure: str) -> list[float]:
        return [trial.numbers[figure] for trial in self.trials if figure in trial.numbers]

    def spread(self, figure: str) -> Spread | None:
        return Spread.of(values) if (values := self.values(figure)) else None


@dataclass(frozen=True)
class Outcome:
    """A trial with its weights. Its network is for reading only."""

    trial: Trial
    first_weights: Arrays
    network: Network
    test: Matched | None

    def answers(self, part: str | None = None) -> Answers:
        """To one part of the data; left out, to the test table, else to the test rows, else to the training rows."""
        if part is None and self.test:
            return answers_to(self.network, self.test)
        return answers_in(self.network, part or ("test" if self.network.data.split.tests else "training"))


@dataclass
class Results:
    row: Any
    plan: Plan
    trials: Sequence[Trial]  # those that have ended, by number
    _store: ExperimentStore
    _shelf: Shelf
    _starts: dict[int, Network] = field(default_factory=dict)

    @property
    def progress(self) -> float:
        return float(min((len(self.trials) + self.row.under_way) / self.plan.total, 1))

    @cached_property
    def success(self) -> Success:
        return Success(**self.row.success)

    @cached_property
    def whole(self) -> Group:
        return Group({}, self.trials, self.success)

    @cached_property
    def cells(self) -> list[Group]:
        members: list[list[Trial]] = [[] for _cell in self.plan.cells]
        for trial in self.trials:
            members[self.plan.cell_of(trial.number)].append(trial)
        return [Group(cell.varied, it, self.success) for cell, it in zip(self.plan.cells, members, strict=True)]

    @cached_property
    def figures(self) -> list[Figure]:
        """Those that some trial has."""
        present = set[str]().union(*(trial.numbers for trial in self.trials))
        return [figure for figure in get_args(Figure) if figure in present]

    def cell_of(self, number: int) -> Cell:
        return self.plan.cells[self.plan.cell_of(number)]

    def trial(self, number: int) -> Trial:
        found = next((it for it in self.trials if it.number == number and it.status != "failed"), None)
        if found is None:
            raise NotFound(_("This experiment has no finished run %(number)s."), number=number)
        return found

    def start_of(self, cell: int) -> Network:
        """The cell's first network, untrained."""
        if cell not in self._starts:
            self._starts[cell] = self.plan.cells[cell].start(self._shelf)
        return self._starts[cell]

    def curves(self, numbers: Collection[int]) -> dict[int, Floats]:
        """See `thin_curve`. A trial that has not ended, or has failed, is left out."""
        rows = self._store.trials(self.row.id, "curve", numbers=numbers)
        return {row.number: curve for row in rows if (curve := curve_in(row)) is not None}

    def outcomes(self, trials: Sequence[Trial]) -> list[Outcome]:
        wanted, found = {trial.number: trial for trial in trials if trial.status != "failed"}, []
        tests: dict[int, Matched | None] = {}
        for row in self._store.trials(self.row.id, "document", "arrays", numbers=list(wanted)):
            start = self.start_of(cell := self.plan.cell_of(row.number))
            if cell not in tests:
                tests[cell] = match(self.plan.test, start.data.split) if self.plan.test else None
            first, network = restored(row, start, self.plan.seed_of(row.number))
            found.append(Outcome(wanted[row.number], first, network, tests[cell]))
        return found
