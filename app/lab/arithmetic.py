"""A network's arithmetic: its last step as a worked exercise, its answer to any row, and the trace table."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice
from typing import NamedTuple, get_args

import numpy as np

from app.engine.arithmetic.lines import Each, Line, Phase, Role
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Quantity, Term, call, quantity
from app.engine.arrays import Floats
from app.engine.messages import Conflict, Message, _
from app.engine.model import part_key
from app.lab.network import Network
from app.lab.past import Memo, replay_seconds, run_at

MAX_TABLE_STEPS = 200
_LIVE_SECONDS, _TABLE_SECONDS = 0.004, 0.25
_COPYING_STEPS = 100  # what copying the state and reading it cost, in steps
_TABLE_GROUPS = 24  # neurons or weights of each phase
_TABLE_COLUMNS = 32  # of each role


@dataclass(frozen=True)
class Worked:
    step: Step
    row: int  # in the data set, from 1
    phases: list[Phase]
    notes: list[Message]

    @property
    def number(self) -> int:
        return self.step.before.step + 1

    @property
    def epoch(self) -> int:
        """The one that the step belongs to, from 1."""
        return self.step.before.epoch + 1

    def weights(self) -> Iterator[tuple[str, Floats, Floats]]:
        """Each array's name, old and new. Units that the step made start from 0."""
        for name, new in self.step.new.items():
            old, before = np.zeros(new.shape), self.step.old[name]
            shared = tuple(slice(min(sizes)) for sizes in zip(before.shape, new.shape, strict=True))
            old[shared] = before[shared]
            yield name, old, new


def _derived(own: list[Quantity], derived: Collection[str]) -> list[Term]:
    """The formulas of `with_derived`'s further columns."""
    formulas = [x**2 for x in own] if "squares" in derived else []
    formulas += [a * b for a, b in combinations(own, 2)] if "product" in derived else []
    return formulas + ([call("sin", np.sin, x) for x in own] if "sines" in derived else [])


def _scaled(raw: Term, offset: float, unit: float, *index: int) -> Term:
    shifted = raw - quantity("c", offset, *index) if offset else raw
    return shifted / quantity("s", unit, *index) if unit != 1 else shifted


def _inputs_phase(network: Network, raw: Floats, inputs: Floats, row: int | None = None) -> Phase:
    """From the data's units to the network's. A training `row` brings its targets."""
    data, derived = network.data, network.data.split.choice.derived
    scaler, names = data.input_scaler, data.split.feature_names

    def own(i: int) -> Quantity:
        return quantity("x" if scaler.is_identity else "X", raw[i], i)

    further = _derived([own(i) for i in range(len(raw))], derived) if derived else []

    def input_line(i: int) -> list[Line]:
        x = quantity("x", inputs[i], i)
        formula = _scaled(own(i) if i < len(raw) else further[i - len(raw)], scaler.offset[i], scaler.unit[i], i)
        name = names[i] if i < len(raw) and not re.fullmatch(r".?[0-9₀-₉]*", names[i].render()) else None
        return [Line(x, None if formula == x else formula, (part_key("n0", i),), "input", name)]

    def target_line(k: int) -> list[Line]:
        index, scaler = (k,) if len(targets) > 1 else (), data.target_scaler
        raw = quantity("T", data.split.targets.values[row][k], *index)
        formula = None if scaler.is_identity else _scaled(raw, scaler.offset[k], scaler.unit[k], *index)
        return [Line(quantity("t", targets[k], *index), formula, (), "target")]

    row = row if data.split.supervised else None
    targets = np.empty(0) if row is None else data.examples.targets[row]
    scales = not (scaler.is_identity and (row is None or data.target_scaler.is_identity))
    note = Message(_("Capitals are in the data's units. Scaling takes away c and divides by s.")) if scales else None
    content = [Each("n0", inputs.shape, input_line), Each("t", targets.shape, target_line)]
    return Phase("inputs", Message(_("Inputs")), content, note)


def _worked(network: Network, number: int) -> Worked:
    step = Step(run_at(network, number - 1))
    explanation, split = step.before.model.explain(step), network.data.split
    first = [_inputs_phase(network, split.inputs[step.row], step.inputs, step.row)] if explanation.shows_row else []
    notes = [explanation.note] if explanation.note else []
    return Worked(step, int(split.rows[step.row]) + 1, [*first, *explanation.phases], notes)


def last_step(network: Network) -> Worked:
    if not network.run.step:
        raise Conflict(_("This network has taken no step yet. Take one, and its arithmetic will be here."))
    worked = _worked(network, network.run.step)
    if any(change.step == worked.number for change in network.timeline.changes[: network.applied]):
        worked.notes.append(Message(_("The network was changed by hand after this step.")))
    return worked


def _explaining_seconds(network: Network) -> float:
    return network.model.step_seconds * (network.model.batch_size + _COPYING_STEPS)


def is_at_hand(network: Network) -> bool:
    """The last step is quick enough to explain while training goes on."""
    return replay_seconds(network, network.run.step - 1) + _explaining_seconds(network) < _LIVE_SECONDS


def answer_to(network: Network, row: Floats) -> list[Phase]:
    """How the network, as it stands, answers one row of inputs in the data's units."""
    with np.errstate(all="ignore"):
        inputs = network.data.encode(row[None, :])[0]
    phases = network.model.explain_answer(network.run, inputs)
    return [_inputs_phase(network, row, inputs), *phases]


class Column(NamedTuple):
    role: Role
    symbol: Quantity


class TableRow(NamedTuple):
    step: int
    epoch: int
    row: int
    cells: dict[Column, float]
    whole: bool  # no line was left out


class Table(NamedTuple):
    columns: list[Column]
    rows: list[TableRow]
    whole: bool


_ROWS: Memo[TableRow] = Memo(100_000, lambda row: 10 + len(row.cells))


def _table_row(network: Network, number: int) -> TableRow:
    if known := _ROWS.get(network, number):
        return known
    worked = _worked(network, number)
    lines = [line for phase in worked.phases for group in islice(phase.groups(), _TABLE_GROUPS) for line in group]
    cells = {Column(line.role, replace(line.result, number=0)): line.result.value for line in lines if line.role}
    row = TableRow(number, worked.epoch, worked.row, cells, all(it.size <= _TABLE_GROUPS for it in worked.phases))
    _ROWS.put(network, number, number - 1, row)
    return row


def trace_table(network: Network, steps: int) -> Table:
    """The last steps, one to a row, as in a hand exercise."""
    now = network.run.step
    affordable = min(steps, max(int(_TABLE_SECONDS / _explaining_seconds(network)), 1))
    rows = [_table_row(network, number) for number in range(max(now - affordable, 0) + 1, now + 1)]
    found = dict.fromkeys(column for row in rows for column in row.cells)
    by_role = ([column for column in found if column.role == role] for role in get_args(Role))
    columns = [column for alike in by_role for column in alike[:_TABLE_COLUMNS]]
    complete = len(rows) == min(steps, now) and len(columns) == len(found)
    return Table(columns, rows, complete and all(row.whole for row in rows))
