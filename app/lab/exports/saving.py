"""A network as one JSON file."""

from typing import Any

from app.data.building import table_of
from app.data.built_in import BUILT_IN
from app.data.dataset import Dataset
from app.engine.run import Moment
from app.lab.exports.document import FORMAT, VERSION, Array, Document
from app.lab.network import Network

_CHECKPOINT_VALUES = 2_000_000


def _data(dataset: Dataset) -> dict[str, Any]:
    table, layout = table_of(dataset)
    cells = table.row_count * len(table.columns)
    columns = [{"name": it.name, "cells": Array.of(it.values, cells), "texts": it.texts} for it in table.columns]
    return {"columns": columns, "has_header": table.has_header, "layout": layout}


def _moment(moment: Moment, applied: int, among: int = 0) -> dict[str, Any]:
    arrays = {name: Array.of(moment.arrays[name], among) for name in sorted(moment.arrays)}
    return vars(moment) | {"applied": applied, "arrays": arrays}


def _checkpoints(network: Network) -> list[dict[str, Any]]:
    """A huge network keeps only the two that replay cannot stand in for, so that its file can still be uploaded."""
    timeline = network.timeline
    kept = [(timeline.moment(checkpoint), checkpoint.applied) for checkpoint in timeline.checkpoints]
    values = sum(array.size for moment, _applied in kept for array in moment.arrays.values())
    if values > _CHECKPOINT_VALUES:
        kept = kept[:1] + (kept[1:][-1:] if network.is_in_the_past else [])
    return [_moment(*checkpoint, values) for checkpoint in kept]


def as_json(network: Network) -> bytes:
    """It reads checkpoints, so give a stored network through `Networks.read`."""
    recipe, timeline, data = network.recipe, network.timeline, network.data
    built_in = recipe.dataset.name in BUILT_IN
    scalers = {"inputs": data.input_scaler, "targets": data.target_scaler}
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "name": network.name or None,
        "recipe": vars(recipe) | {"dataset": recipe.dataset.model_dump() | ({} if built_in else {"name": ""})},
        "data": None if built_in else _data(data.split.dataset),
        "scaling": {side: {"offset": it.offset.tolist(), "unit": it.unit.tolist()} for side, it in scalers.items()},
        "first_settings": network.first_settings,
        "stop": network.stop,
        "status": "ready" if network.status == "training" else network.status,
        "stopped_by": network.stopped_by,
        "state": _moment(network.run.moment(), network.applied),
        "changes": [{name: it for name, it in vars(change).items() if it is not None} for change in timeline.changes],
        "checkpoints": _checkpoints(network),
        "newest_step": timeline.newest_step,
        "newest_epoch": timeline.newest_epoch,
        "curve": Array.of(network.run.history(timeline.newest_epoch)[1]),
    }
    return Document.model_validate(fields).model_dump_json(exclude_unset=True).encode()
