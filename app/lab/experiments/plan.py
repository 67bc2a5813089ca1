"""An experiment's plan: its cells and its seeds. This is a stored format: later releases must go on reading it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.data.table import Table
from app.engine.randomness import MAX_SEED
from app.engine.stopping import StopRules
from app.lab.data import Shelf
from app.lab.dataset_records import stored_table, table_record
from app.lab.editing import begin
from app.lab.network import Network
from app.lab.recipe import Recipe
from app.lab.requests import NewNetwork
from app.store.packing import Record

FORMAT = 1


@dataclass(frozen=True)
class Cell:
    """One combination of the varied values."""

    varied: dict[str, Any]
    recipe: Recipe
    settings: dict[str, Any]  # all that are in force
    rules: StopRules
    weights: dict[str, list[Any]] | None

    def start(self, shelf: Shelf, seed: int | None = None, dataset: Dataset | None = None) -> Network:
        recipe = self.recipe if seed is None else replace(self.recipe, seed=seed)
        network = begin(shelf, recipe, dataset, self.weights, self.settings)
        network.stop = StopRules(**self.rules.model_dump())
        return network


@dataclass(frozen=True)
class Plan:
    """Trials are numbered from 1, cell after cell; the last varied setting changes fastest."""

    network: NewNetwork  # with its seed, and its data as a DataChoice
    repeats: int
    vary: dict[str, list[Any]]
    paired: bool
    cells: list[Cell]
    test: Table | None
    test_id: str | None  # the set that the test table was copied from

    @property
    def total(self) -> int:
        return len(self.cells) * self.repeats

    @property
    def curve_detail(self) -> int:
        """How many of the first epochs a trial's curve keeps. The more trials there are, the fewer."""
        return 1000 if self.total <= 50 else 128 if self.total <= 250 else 32

    def cell_of(self, number: int) -> int:
        return (number - 1) // self.repeats

    def repeat_of(self, number: int) -> int:
        return (number - 1) % self.repeats

    def seed_of(self, number: int) -> int:
        return (self.cells[0].recipe.seed + self.repeat_of(number)) % (MAX_SEED + 1)

    def numbers_in(self, cell: int) -> range:
        return range(cell * self.repeats + 1, (cell + 1) * self.repeats + 1)

    def record(self) -> Record:
        test = table_record(self.test) if self.test else None
        cells = [
            {
                "varied": cell.varied,
                "recipe": vars(cell.recipe) | {"dataset": cell.recipe.dataset.model_dump()},
                "settings": cell.settings,
                "rules": cell.rules.model_dump(),
            }
            for cell in self.cells
        ]
        document = {
            "format": FORMAT,
            "network": self.network.model_dump(exclude_unset=True),
            "repeats": self.repeats,
            "vary": list(self.vary.items()),
            "paired": self.paired,
            "cells": cells,
            "test": test and test.document,
            "test_id": self.test_id,
        }
        return Record(document, test.arrays if test else {})

    @classmethod
    def of_record(cls, record: Record) -> Self:
        document = record.document
        network = NewNetwork(**document["network"])
        cells = [
            Cell(
                cell["varied"],
                Recipe(**cell["recipe"] | {"dataset": DataChoice(**cell["recipe"]["dataset"])}),
                cell["settings"],
                StopRules(**cell["rules"]),
                network.weights,
            )
            for cell in document["cells"]
        ]
        test = stored_table(Record(document["test"], record.arrays)) if document["test"] else None
        vary = dict(document["vary"])
        return cls(network, document["repeats"], vary, document["paired"], cells, test, document["test_id"])
