"""Truth tables. Rows count up in binary from all zeros."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from app.data.dataset import numbered
from app.data.generators import truth_table
from app.data.layout import Layout, Role
from app.data.making.source import Made
from app.data.table import Column, Table
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.engine.settings import Strict

MAX_INPUTS, MAX_OUTPUTS = 8, 4


class TruthTable(Strict):
    inputs: Annotated[int, Field(ge=1, le=MAX_INPUTS)] = 2
    outputs: Annotated[
        list[list[Literal[0, 1]]],
        Field(min_length=1, max_length=MAX_OUTPUTS, description="For each output, its answer to each row."),
    ]
    bipolar: Annotated[bool, Field(description="Write false as −1.")] = False

    @classmethod
    def of(cls, source: Made) -> Self | None:
        """The truth table that a set is, if it is one."""
        count, targets = len(source.columns("input")), source.columns("target")
        fits = count <= MAX_INPUTS and source.table.row_count == 2**count and 0 < len(targets) <= MAX_OUTPUTS
        if not (fits and source.is_plain) or any(column.texts for column in targets):
            return None
        answers = [(column.values == 1).astype(int).tolist() for column in targets]
        table = cls(inputs=count, outputs=answers, bipolar=bool(source.inputs.min() < 0))
        own = np.column_stack([source.inputs, *(column.values for column in targets)])
        return table if np.array_equal(own, table.cells) else None

    @property
    def names(self) -> list[str]:
        return [*numbered("x", self.inputs), *numbered("d", len(self.outputs))]

    @property
    def cells(self) -> Floats:
        if any(len(answers) != 2**self.inputs for answers in self.outputs):
            raise Refusal(
                _("With %(inputs)s inputs, each output needs %(rows)s answers."),
                inputs=self.inputs,
                rows=2**self.inputs,
            )
        sets = [truth_table(list(answers), self.bipolar) for answers in self.outputs]
        return np.hstack([sets[0].inputs, *(it.targets.values for it in sets)])

    def resized(self, inputs: int, outputs: int) -> Self:
        """The same functions: an added input has no effect, and a removed one is taken as false."""
        rows = [(row << self.inputs) >> inputs for row in range(2**inputs)]
        kept = [[answers[row] for row in rows] for answers in self.outputs[:outputs]]
        added = [[0] * len(rows)] * (outputs - len(kept))
        return self.model_copy(update={"inputs": inputs, "outputs": kept + added})

    def made(self) -> Made:
        roles: list[Role] = ["input" if at < self.inputs else "target" for at in range(len(self.names))]
        return Made(Table(tuple(map(Column, self.names, self.cells.T, strict=True))), Layout(roles=roles))
