"""A network from its JSON file. Nothing in the file is trusted."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from app.data import built_in
from app.data.building import build
from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.data.prepared import Prepared
from app.data.scaling import Scaler
from app.data.split import Split
from app.data.table import Column, Table, check_cell_count
from app.data.tables import LARGEST_VALUE, MAX_ROWS
from app.engine.curve import PARTS, slots_through
from app.engine.messages import Refusal, _
from app.engine.registry import model_named
from app.engine.run import Run
from app.engine.soundness import require, within
from app.lab.data import Shelf
from app.lab.dataset_records import options_of
from app.lab.exports.document import MOST_VALUES, Document, SavedColumn, SavedData, SavedScaler, parsed
from app.lab.exports.past import Past, checked_model, replay_changes
from app.lab.network import Network
from app.lab.recipe import Recipe
from app.lab.records import restore_curve
from app.lab.validation import refusing

_LARGEST_SCALED = 1e150


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except Refusal as refusal:
        raise Refusal(_("This file is damaged. %(cause)s"), cause=refusal.message) from None


def read_document(content: bytes) -> Document:
    found = parsed(content)
    with _as_damage(), refusing():
        document = Document.model_validate(found)
        model_named(document.recipe.model)
    if document.size > MOST_VALUES:
        raise Refusal(_("This file holds more than %(limit)s numbers, which is the limit."), limit=MOST_VALUES)
    return document


def _column(saved: SavedColumn, rows: int, field: str) -> Column:
    values = saved.cells.read_as(f"{field}.cells", rows)
    require(f"{field}.cells", within(values, -LARGEST_VALUE, LARGEST_VALUE))
    if saved.texts:
        require(f"{field}.texts", saved.texts == sorted(set(saved.texts)))
        require(f"{field}.cells", np.array_equal(np.unique(values), np.arange(len(saved.texts))))
    return Column(saved.name, values, tuple(saved.texts))


def _data(choice: DataChoice, saved: SavedData | None) -> tuple[DataChoice, Dataset | None]:
    """The file's own data get a new id, so that a file can never name a set that is stored here."""
    require("recipe.dataset.name", choice.name == "" if saved else choice.name in built_in.BUILT_IN)
    if saved is None:
        return built_in.with_defaults(choice), None
    rows = saved.columns[0].cells.size
    require("data.columns[0].cells", 1 <= rows <= MAX_ROWS)
    check_cell_count(rows * len(saved.columns))
    columns = (_column(column, rows, f"data.columns[{at}]") for at, column in enumerate(saved.columns))
    dataset = build(Table(tuple(columns), saved.has_header), saved.layout)
    choice = built_in.with_defaults(choice, options_of(saved.layout, rows))
    return choice.model_copy(update={"name": secrets.token_hex(8)}), dataset


def _scaler(saved: SavedScaler, columns: int, field: str) -> Scaler:
    require(field, len(saved.offset) == len(saved.unit) == columns)
    scaler = Scaler(np.array(saved.offset, np.float64), np.array(saved.unit, np.float64))
    require(field, within(np.append(scaler.offset, scaler.unit), -_LARGEST_SCALED, _LARGEST_SCALED))
    return scaler


def _prepared(document: Document, split: Split, in_levels: bool, shelf: Shelf) -> Prepared:
    inputs = _scaler(document.scaling.inputs, split.task.inputs, "scaling.inputs")
    targets = _scaler(document.scaling.targets, split.task.outputs, "scaling.targets")
    data = shelf.prepared(split, inputs, targets, in_levels)
    require("scaling.inputs", within(data.examples.inputs, -_LARGEST_SCALED, _LARGEST_SCALED))
    require("scaling.targets", within(data.examples.targets, -_LARGEST_SCALED, _LARGEST_SCALED))
    return data


def network_from(document: Document, shelf: Shelf) -> Network:
    """An unsaved network, with its own data in `new_dataset`."""
    with _as_damage():
        choice, dataset = _data(document.recipe.dataset, document.data)
        recipe = replace(Recipe(**dict(document.recipe)), dataset=choice)
        split = shelf.split(choice, recipe.model, dataset)
        first = checked_model(recipe, split, recipe.chosen, document.first_settings, "first_settings")
        data = _prepared(document, split, first.answers_in_levels, shelf)
        first.check_inputs(data.examples.inputs)
        first.check_targets(data.examples.targets)

        past = Past(document, recipe, data, first)
        timeline, applied = past.timeline(), document.state.applied
        moment = past.moment(document.state, "state")
        run = Run(past.models[applied], data.examples, recipe.seed, moment)
        curve = document.curve.read_as("curve", slots_through(document.newest_epoch), len(PARTS))
        require("curve", curve >= -1e-6)
        restore_curve(run, curve)

        require("stopped_by", (document.status in ("converged", "stopped")) == (document.stopped_by is not None))
        network = Network(recipe, first.settings.model_dump(), data, run, timeline, applied, document.stop)
        network.status, network.stopped_by = document.status, document.stopped_by
        network.name, network.new_dataset = document.name or "", dataset
        replay_changes(network)
    return network


def from_json(content: bytes, shelf: Shelf) -> Network:
    return network_from(read_document(content), shelf)
