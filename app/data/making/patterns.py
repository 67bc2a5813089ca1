"""Patterns of pixels, with noisy copies of them."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field

from app.data.categories import cell_text
from app.data.dataset import Dataset, numbered
from app.data.making.cells import labelled
from app.data.making.source import Label, Made, Number
from app.data.noise import damaged
from app.data.table import Column, check_cell_count
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _
from app.engine.randomness import MAX_SEED
from app.engine.settings import Strict

MAX_SIDE, MAX_PATTERNS, MAX_PIXELS = 32, 2000, 250_000
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Pattern(Strict):
    label: Annotated[Label, Field(description="Give one to every pattern, or to none.")] = ""
    pixels: Annotated[list[Annotated[list[Number], Field(max_length=MAX_SIDE)]], Field(max_length=MAX_SIDE)]


class Patterns(Strict):
    """A pattern of another size than the grid is cut or padded at its right and bottom."""

    rows: Side
    columns: Side
    patterns: Annotated[list[Pattern], Field(min_length=1, max_length=MAX_PATTERNS)]
    levels: Annotated[tuple[Number, Number], Field(description="A blank pixel and a painted one.")] = (-1, 1)
    copies: Annotated[int, Field(ge=0, le=100, description="Noisy copies of each pattern.")] = 0
    noise: Annotated[_Share, Field(description="The share of each copy's pixels that is flipped.")] = 0.1
    missing: Annotated[_Share, Field(description="The share that becomes 0.")] = 0
    originals: Annotated[bool, Field(description="Whether the set also has the clean patterns.")] = True
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0

    @classmethod
    def of(cls, dataset: Dataset) -> Self | None:
        """A set's patterns, if it is made of pictures that the grid can hold."""
        shape, inputs, targets = dataset.picture, dataset.inputs, dataset.targets
        if not shape or max(shape) > MAX_SIDE or len(inputs) > MAX_PATTERNS or inputs.size > MAX_PIXELS:
            return None
        if targets.values.size and not targets.are_classes:
            return None
        if targets.values.shape[1] > 1 and targets.kind == "bits":
            return None
        labels = None
        if targets.values.size:
            # Unnamed one-of-many outputs are known by their number.
            names = targets.names or (range(1, len(targets.low) + 1) if targets.kind == "one_hot" else targets.classes)
            labels = [cell_text(names[at])[:100] for at in targets.class_of_row]
        high = max(float(np.abs(inputs).max()), 1)
        return cls(
            rows=shape[0],
            columns=shape[1],
            levels=(-high if inputs.min() < 0 else 0, high),
            patterns=[
                Pattern(label=labels[row] if labels else "", pixels=pixels)
                for row, pixels in enumerate(inputs.reshape(-1, *shape).tolist())
            ],
        )

    def check(self) -> None:
        if not self.levels[1] - self.levels[0] > 1e-6:
            raise Refusal(_("levels must run from a smaller number to a larger one."))
        if len(self.patterns) > MAX_PATTERNS or len(self.patterns) * self.rows * self.columns > MAX_PIXELS:
            raise Refusal(
                _("A set painted here has at most %(patterns)s patterns and %(pixels)s pixels."),
                patterns=MAX_PATTERNS,
                pixels=MAX_PIXELS,
            )

    def on_grid(self, pattern: Pattern) -> Floats:
        grid = np.full((self.rows, self.columns), float(self.levels[0]))
        for line, row in zip(grid, pattern.pixels, strict=False):
            line[: len(row)] = row[: self.columns]
        return grid

    def in_levels(self, shares: Floats) -> list[list[float]]:
        """From 0 for blank to 1 for painted."""
        return list(np.round(self.levels[0] + shares * (self.levels[1] - self.levels[0]), 6).tolist())

    def recoded(self, levels: tuple[float, float]) -> Self:
        (low, high), twin = self.levels, self.model_copy(update={"levels": levels})
        patterns = [
            Pattern(label=it.label, pixels=twin.in_levels((self.on_grid(it) - low) / (high - low)))
            for it in self.patterns
        ]
        return twin.model_copy(update={"patterns": patterns})

    def noisy(self, clean: Floats, copies: int) -> Floats:
        return damaged(np.tile(clean, (copies, 1)), self.levels, self.noise, self.missing, self.seed)

    def made(self) -> Made:
        self.check()
        rounds, labels = self.copies + self.originals, [pattern.label for pattern in self.patterns]
        if not rounds:
            raise Refusal(_("With neither the originals nor copies, the set would be empty."))
        if any(labels) and not all(labels):
            raise Refusal(
                _("Pattern %(number)s has no label. Label all the patterns, or none."), number=labels.index("") + 1
            )
        check_cell_count(rounds * len(labels) * self.rows * self.columns)
        clean = np.array([self.on_grid(pattern).ravel() for pattern in self.patterns])
        pixels = np.vstack([clean] * self.originals + ([self.noisy(clean, self.copies)] if self.copies else []))
        columns = list(map(Column, numbered("x", clean.shape[1]), pixels.T, strict=True))
        return labelled(columns, labels * rounds if any(labels) else None, (self.rows, self.columns))
