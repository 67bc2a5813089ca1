"""What the models of this family share."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from app.engine.answers import Answer
from app.engine.arithmetic.lines import Phase
from app.engine.arrays import Arrays, Floats, Integers
from app.engine.loop import Rows
from app.engine.messages import Refusal, _
from app.engine.model import Model, TargetUse, Task
from app.engine.named import MAX_WEIGHTS
from app.engine.prototypes.explaining import competition
from app.engine.prototypes.layer import OUTSTAR_RATE, Layer, find_winners
from app.engine.prototypes.starts import first_prototypes, unit_length
from app.engine.prototypes.winner import as_columns, per_unit
from app.engine.settings import Settings, Shown

if TYPE_CHECKING:
    from app.engine.run import Run

NO_UNIT = -1
MAX_UNITS = 256

Units = Annotated[
    int, Field(ge=1, le=MAX_UNITS), Shown(_("Units"), _("How many units compete."), main=True, new_run=True)
]
Normalise = Annotated[
    bool, Shown(_("Rows of length 1"), _("Divide each row by its length, so only its direction counts."), new_run=True)
]


def check_size(units: int, inputs: int) -> None:
    if units * inputs > MAX_WEIGHTS:
        raise Refusal(
            _("%(units)s units of %(inputs)s inputs are more than %(limit)s weights. Use fewer units."),
            units=units,
            inputs=inputs,
            limit=MAX_WEIGHTS,
        )


def within_unit_range(inputs: Floats) -> bool:
    return bool(inputs.min() >= 0 and inputs.max() <= 1)


def scaling_to_unit_range(inputs: Floats, task: Task) -> str:
    return "none" if within_unit_range(inputs) else "bipolar" if task.input_low == -1 else "minmax"


class Competing[S: Settings](Model[S]):
    """Units that each stand for a group of rows. Unless a subclass says otherwise, the winner's output is 1."""

    family = "self_organising"
    targets: ClassVar[TargetUse] = "none"
    named_by_classes: ClassVar[bool] = False  # where rows have classes, a unit answers with that of the rows it wins

    @property
    @abstractmethod
    def units(self) -> int:
        """How many there can be."""

    @abstractmethod
    def prototypes(self, state: Arrays) -> Floats:
        """A row of scaled inputs for each unit that exists."""

    @abstractmethod
    def winners(self, machine: Any, inputs: Floats) -> tuple[Integers, Floats]:
        """Each row's unit, or NO_UNIT, and how badly that unit fits it."""

    def u_matrix(self, prototypes: Floats) -> Floats | None:
        """How far each unit is from its neighbours, where units have neighbours."""
        return None

    def unit_outputs(self, machine: Any, winners: Integers) -> Floats:
        return np.asarray(winners[:, None] == np.arange(self.units), np.float64)

    def respond(self, machine: Any, inputs: Floats) -> Floats:
        return self.unit_outputs(machine, self.winners(machine, inputs)[0])

    def measure(self, machine: Any, rows: Rows, first: int, last: int) -> float:
        return float(self.winners(machine, rows.inputs[first:last])[1].sum())

    def answer(self, run: Run, inputs: Floats, options: Any) -> Answer:
        machine = run.new_machine()
        winners, misfits = self.winners(machine, inputs)
        for row in np.flatnonzero(~np.isfinite(misfits)):
            raise Refusal(_("The output for row %(row)s is too large to hold in a number."), row=int(row) + 1)
        units = [None if unit == NO_UNIT else unit for unit in winners.tolist()]
        return Answer(self.unit_outputs(machine, winners), units, {"units": units})


class Prototypes[S: Settings](Competing[S]):
    """Competing units whose weights `W` are points among the inputs."""

    @classmethod
    def implied_by(cls, weights: Mapping[str, list[Any]]) -> dict[str, Any]:
        rows = weights.get("W")
        counts_units = "units" in cls.settings_class.model_fields and rows and isinstance(rows[0], list)
        return {"units": len(weights["W"])} if counts_units else {}

    @property
    def by_net(self) -> bool:
        return False

    @property
    def normalises(self) -> bool:
        return bool(getattr(self.settings, "normalise", False))

    @property
    def size(self) -> int:
        return self.units * self.task.inputs

    @property
    def step_seconds(self) -> float:
        return 80e-9 + 0.4e-9 * self.size

    def blank(self) -> Arrays:
        check_size(self.units, self.task.inputs)
        return {"columns": as_columns(np.zeros((self.units, self.task.inputs))), "count": np.full(1, float(self.units))}

    def presented(self, inputs: Floats) -> Floats:
        """Rows as the units see them."""
        return unit_length(inputs) if self.normalises else inputs

    def first_weights(self, seed: int, inputs: Floats) -> Arrays:
        start = getattr(self.settings, "start", "rows")
        return {"W": self.presented(first_prototypes(start, self.units, self.presented(inputs), seed))}

    def prototypes(self, state: Arrays) -> Floats:
        return state["columns"][:, : int(state["count"][0])].T.copy()

    def weights(self, state: Arrays) -> Arrays:
        return {"W": self.prototypes(state)}

    def memory(self, state: Arrays) -> Arrays:
        return {name: array.copy() for name, array in state.items() if name not in ("columns", "count", "V")}

    def write(self, state: Arrays, named: Arrays) -> None:
        for name, array in named.items():
            if name == "W":
                state["columns"][:, : len(array)], state["count"][0] = array.T, len(array)
            else:
                state[name][:] = array

    def layer(self, state: Arrays) -> Layer:
        scratch = np.zeros((1, self.task.inputs)), per_unit(self.units), np.zeros(OUTSTAR_RATE + 1)
        return Layer(state["columns"], state["count"], self.by_net, self.normalises, *scratch)

    def winners(self, machine: Any, inputs: Floats) -> tuple[Integers, Floats]:
        winners, misfits = np.zeros(len(inputs), np.int64), np.zeros(len(inputs))
        find_winners(machine.layer, np.require(inputs, np.float64, ["C", "W"]), winners, misfits)
        return (winners if machine.layer.used[0] else winners + NO_UNIT), misfits

    def explain_answer(self, run: Run, inputs: Floats) -> list[Phase]:
        machine = run.new_machine()
        winner = int(self.winners(machine, inputs[None, :])[0][0])
        return competition(machine.layer, self.prototypes(run.state), inputs, winner)
