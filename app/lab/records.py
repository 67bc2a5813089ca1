"""Networks to and from the store. This is a stored format: later releases must go on reading it."""

import contextlib
import time
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache

from app.data.built_in import BUILT_IN
from app.data.choice import DataChoice
from app.data.scaling import Scaler
from app.engine.messages import NotFound, _
from app.engine.run import Moment, Run
from app.engine.stopping import StopRules
from app.lab.data import Shelf
from app.lab.dataset_records import new_dataset
from app.lab.network import Filing, Network, Status
from app.lab.recipe import Recipe
from app.lab.terms import Terms
from app.lab.timeline import Change, Checkpoint, Timeline
from app.store.database import new_id
from app.store.networks import NetworkStore, Writing
from app.store.packing import Record, unpack

FORMAT = 1
_LEASE_SECONDS = 10.0
_CACHED_NUMBERS, _NUMBERS_IN_A_CHANGE = 300_000, 30


def not_found(network_id: str) -> NotFound:
    return NotFound(_("Your workspace has no network %(id)s."), id=network_id[:40])


def _status(stored: Status, lease_until: float) -> Status:
    return "ready" if stored == "training" and lease_until < time.time() else stored


def _moment_record(moment: Moment) -> Record:
    return Record({"clock": moment.clock, "lesions": moment.lesions, "scores": moment.scores}, moment.arrays)


def _moment_of(record: Record) -> Moment:
    return Moment(arrays=record.arrays, **record.document)


def summary(network: Network) -> dict[str, Any]:
    return {
        "model": network.recipe.model,
        "dataset": network.recipe.dataset.name,
        "seed": network.recipe.seed,
        "step": network.run.step,
        "epoch": network.run.epoch,
        "status": network.status,
        "stopped_by": network.stopped_by,
        "metrics": network.metrics,
    }


def network_record(network: Network) -> Record:
    timeline, data, now = network.timeline, network.data, _moment_record(network.run.moment())
    document = {
        "format": FORMAT,
        "recipe": vars(network.recipe) | {"dataset": network.recipe.dataset.model_dump()},
        "first_settings": network.first_settings,
        "settings": network.model.settings.model_dump(),
        "stop": network.stop.model_dump(exclude_unset=True),
        "moment": now.document,
        "applied": network.applied,
        "checkpoints": timeline.checkpoints,
        "newest": [timeline.newest_step, timeline.newest_epoch],
    }
    scalers = {"inputs": data.input_scaler, "targets": data.target_scaler}
    scales = {f"scaling/{side}/{name}": array for side in scalers for name, array in vars(scalers[side]).items()}
    return Record(document, now.arrays | scales)


def restore_curve(run: Run, curve: Any) -> None:
    """The rest is cleared: a replay that runs ahead of the stored epochs must not show whatever was in memory."""
    run.curve[: len(curve)], run.curve[len(curve) :] = curve, 0


def network_of(record: Record, curve: Any, changes: tuple[Change, ...], shelf: Shelf) -> Network:
    document, arrays = record.document, dict(record.arrays)
    recipe = Recipe(**document["recipe"] | {"dataset": DataChoice(**document["recipe"]["dataset"])})
    split = shelf.split(recipe.dataset, recipe.model)
    model = recipe.restore_model(split, document["settings"])
    inputs, targets = (
        Scaler(arrays.pop(f"scaling/{side}/offset"), arrays.pop(f"scaling/{side}/unit"))
        for side in ("inputs", "targets")
    )
    data = shelf.prepared(split, inputs, targets, model.answers_in_levels)
    run = Run(model, data.examples, recipe.seed, _moment_of(Record(document["moment"], arrays)))
    restore_curve(run, curve)
    timeline = Timeline(
        [*changes],
        [Checkpoint(*checkpoint) for checkpoint in document["checkpoints"]],
        *document["newest"],
    )
    stop = StopRules(**document["stop"])
    return Network(recipe, document["first_settings"], data, run, timeline, document["applied"], stop)


class _Log(NamedTuple):
    edition: str = ""
    changes: tuple[Change, ...] = ()

    def numbers(self) -> int:
        edited = sum(len(cells) for change in self.changes for cells in (change.weights or {}).values())
        stored = sum(len(change.stored or ()) for change in self.changes)
        return edited + stored + _NUMBERS_IN_A_CHANGE * (1 + len(self.changes))


class Records:
    def __init__(self, store: NetworkStore, shelf: Shelf) -> None:
        self.store, self._shelf = store, shelf
        self._logs, self._lock = LRUCache[str, _Log](_CACHED_NUMBERS, _Log.numbers), Lock()

    def _read(self, workspace: str, network_id: str) -> tuple[Any, tuple[Change, ...]]:
        """Changes are read again only once they differ, so that a step costs the same however many there are."""
        with self._lock:
            log = self._logs.get(network_id, _Log())
        row = self.store.read(workspace, network_id, log.edition)
        if row is None:
            raise not_found(network_id)
        if row.edition != log.edition:
            log = _Log(row.edition, tuple(Change(**change) for change in row.changes))
            with self._lock, contextlib.suppress(ValueError):  # too large to keep
                self._logs[network_id] = log
        return row, log.changes

    def load(self, workspace: str, network_id: str) -> Network:
        row, changes = self._read(workspace, network_id)
        curve = unpack(row.curve)["errors"]
        network = network_of(Record.of_row(row), curve, changes, self._shelf)
        stored = frozenset(checkpoint.id for checkpoint in network.timeline.checkpoints)
        terms = Terms(row.work_id, row.assignment_id, **row.terms) if row.work_id else None
        network.filing = Filing(row.id, workspace, row.version, stored, curve.tobytes(), row.dataset_id, terms, changes)
        network.name, network.stopped_by = row.name, row.summary["stopped_by"]
        network.status = _status(row.summary["status"], row.lease_until)
        network.timeline.fetch = lambda checkpoint_id: _moment_of(self.store.checkpoint(network_id, checkpoint_id))
        return network

    def save(self, network: Network) -> None:
        """Raises Stale if the stored network is no longer the one that this was loaded from."""
        filing, timeline, name = network.filing, network.timeline, network.recipe.dataset.name
        curve = network.run.history(timeline.newest_epoch)[1]
        filed = replace(
            filing,
            id=filing.id or new_id(),
            version=filing.version + 1,
            checkpoints=frozenset(checkpoint.id for checkpoint in timeline.checkpoints),
            curve=curve.tobytes(),
            changes=tuple(timeline.changes),
            dataset_id=None if name in BUILT_IN else name,
        )
        writing = Writing(
            id=filed.id,
            workspace=filed.workspace,
            version=filed.version,
            name=network.name,
            summary=summary(network),
            record=network_record(network),
            lease_seconds=_LEASE_SECONDS if network.status == "training" else 0,
            curve={"errors": curve} if filed.curve != filing.curve else None,
            changes=[*map(vars, filed.changes)] if filed.changes != filing.changes else None,
            new_checkpoints={
                key: _moment_record(timeline.moments[key]) for key in filed.checkpoints - filing.checkpoints
            },
            dropped_checkpoints=filing.checkpoints - filed.checkpoints,
            dataset_id=filed.dataset_id,
            new_dataset=new_dataset(network.new_dataset) if network.new_dataset else None,
            dropped_dataset=filing.dataset_id if filing.dataset_id != filed.dataset_id else None,
            work_id=filing.terms.work_id if filing.terms else None,
        )
        self.store.write(writing)
        network.filing, network.new_dataset = filed, None

    def newest(self, workspace: str, offset: int, limit: int) -> list[dict[str, Any]]:
        return [
            row.summary
            | {"id": row.id, "name": row.name, "created_at": row.created_at, "updated_at": row.updated_at}
            | {"status": _status(row.summary["status"], row.lease_until)}
            for row in self.store.newest(workspace, offset, limit)
        ]
