"""Data sets on their way to networks, kept in memory so that a step never reads or scales them again."""

import re
import secrets
from collections.abc import Callable, Hashable
from dataclasses import replace
from threading import Lock
from typing import Any

from cachetools import LRUCache

from app.data import built_in
from app.data.building import table_of
from app.data.choice import DataChoice, DataOptions
from app.data.dataset import Dataset
from app.data.prepared import Prepared
from app.data.scaling import Scaler
from app.data.split import Split, split
from app.engine.memories.memory import Memory
from app.engine.messages import NotFound, Refusal, _
from app.engine.registry import model_named
from app.lab.dataset_records import dataset_of
from app.lab.requests import InlineData
from app.store.datasets import DatasetStore

_CACHE_BYTES = 400_000_000
_OVERHEAD_BYTES = 200_000  # with the drawings that hang on a set


class Shelf:
    """Without a store, it serves built-in and inline sets."""

    def __init__(self, store: DatasetStore | None = None) -> None:
        self._store = store
        self._cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(_CACHE_BYTES, lambda entry: entry[1])
        self._lock = Lock()

    def _cached[T](self, key: Hashable, make: Callable[[], T], set_of: Callable[[T], Dataset]) -> T:
        with self._lock:
            entry = self._cache.get(key)
        if entry is None:
            value = make()
            dataset = set_of(value)
            # The table, the set and its reordered rows each hold the numbers.
            size = 3 * (dataset.inputs.nbytes + dataset.targets.values.nbytes) + _OVERHEAD_BYTES
            entry = (value, min(size, _CACHE_BYTES // 4))
            with self._lock:
                self._cache[key] = entry
        return entry[0]

    def choose(self, data: str | DataChoice | InlineData, workspace: str | None) -> tuple[DataChoice, Dataset | None]:
        """What a request's `dataset` means, and the set itself if it came with the request."""
        if isinstance(data, InlineData):
            options = data.model_dump(include=set(DataOptions.model_fields))
            return DataChoice(name=secrets.token_hex(8), **options), Dataset.of_lists(data.inputs, data.targets)
        choice = DataChoice(name=data) if isinstance(data, str) else data
        if choice.name in built_in.BUILT_IN:
            return built_in.with_defaults(choice), None
        entry = self._store.entry(workspace, choice.name) if workspace and self._store else None
        if entry is None:
            # An id that is not the caller's is not found, whoever has it; anything else is a mistyped name.
            raise (NotFound if re.fullmatch("[0-9a-f]{16}", choice.name) else Refusal)(
                _("dataset is %(name)s, but must be the id of one of your sets, or one of %(names)s."),
                name=choice.name,
                names=", ".join(built_in.BUILT_IN),
            )
        return built_in.with_defaults(choice, entry.summary["options"]), None

    def _dataset(self, choice: DataChoice) -> Dataset:
        if choice.name in built_in.BUILT_IN:
            return built_in.make(choice)
        record = self._store.read(choice.name) if self._store else None
        if record is None:
            raise NotFound(_("The data set %(id)s no longer exists."), id=choice.name)
        return dataset_of(record)

    def whole(self, data: str | DataChoice | InlineData, workspace: str | None) -> Dataset:
        """The set that a request names, before any window or split."""
        choice, inline = self.choose(data, workspace)
        return inline or self._cached(choice.model_dump_json(), lambda: self._dataset(choice), lambda it: it)

    def split(self, choice: DataChoice, model: str, dataset: Dataset | None = None) -> Split:
        kind = model_named(model)
        in_bits = issubclass(kind, Memory) and kind.binary and kind.targets != "none"

        def make() -> Split:
            whole = replace(dataset, source=table_of(dataset)) if dataset else self._dataset(choice)
            return split(replace(whole, targets=whole.targets.as_bits()) if in_bits else whole, choice, kind.targets)

        return self._cached((choice.model_dump_json(), kind.targets, in_bits), make, lambda made: made.dataset)

    def prepared(self, made: Split, inputs: Scaler, targets: Scaler, in_levels: bool) -> Prepared:
        scales = b"".join(array.tobytes() for array in (inputs.offset, inputs.unit, targets.offset, targets.unit))
        return self._cached(
            (made, scales, in_levels),
            lambda: Prepared(made, inputs, targets, in_levels),
            lambda it: it.split.dataset,
        )
