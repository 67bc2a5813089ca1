"""One step, caught with the kernel's intermediate values still in its scratch arrays."""

from dataclasses import dataclass
from functools import cached_property

from app.engine.arrays import Arrays, Floats, Integers
from app.engine.messages import Message, _
from app.engine.run import Run


@dataclass(frozen=True)
class Step:
    """The step that `before` takes next. That run is only read."""

    before: Run

    @cached_property
    def after(self) -> Run:
        """A copy that has taken the step. Its `machine` is as the rule left it."""
        twin = self.before.copy()
        twin.take_bare_step(self.before.model.batch_size)
        return twin

    @cached_property
    def alone(self) -> Run:
        """A copy that has learned from this row as if it were a whole batch."""
        twin = self.before.copy()
        twin.clock["batch_start"] = twin.clock["cursor"]
        twin.take_bare_step(1)
        return twin

    @cached_property
    def old(self) -> Arrays:
        return self.before.weights

    @cached_property
    def new(self) -> Arrays:
        return self.after.weights

    @cached_property
    def batch(self) -> Integers:
        """The rows of this batch so far, ending on this step's."""
        clock = self.before.clock
        return self.after.rows.order[clock["batch_start"] : clock["cursor"] + 1]

    @property
    def rows_to_come(self) -> int:
        """In this batch. Until there are none, only the cursor moves."""
        before = self.before
        end = min(before.clock["batch_start"] + before.model.batch_size, before.examples.training)
        return max(int(end - before.clock["cursor"]) - 1, 0)

    @property
    def note(self) -> Message | None:
        """What the loop did with the row, if not simply to learn from it."""
        count = len(self.batch)
        if self.after.clock["repeats"]:
            return Message(_("This row's error was above the tolerance, so it will be shown again."))
        if self.rows_to_come:
            text = _(
                "Row %(place)s of a batch of %(size)s: only the cursor moves. The batch's last row changes the weights."
            )
            return Message(text, {"place": count, "size": count + self.rows_to_come})
        text = _("This row closes a batch of %(size)s. The gradient g joins them all; p counts its rows.")
        return Message(text, {"size": count}) if count > 1 else None

    @property
    def loss(self) -> float:
        """This row's, before the step."""
        twin = self.before.copy()
        return twin.model.measure(twin.machine, twin.rows, self.row, self.row + 1)

    @property
    def row(self) -> int:
        return int(self.batch[-1])

    @property
    def inputs(self) -> Floats:
        return self.before.examples.inputs[self.row, :]

    @property
    def targets(self) -> Floats:
        return self.before.examples.targets[self.row, :]
