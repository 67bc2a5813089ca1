"""A run's changes, as users would describe them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from app.engine.model import Lesions, part_key
from app.lab.network import Network


@dataclass(frozen=True)
class ChangeMade:
    step: int
    epoch: int
    settings: dict[str, Any]
    weights: dict[str, float]
    lesions: Lesions | None
    stored: list[float] | None
    forgotten: int | None


def changes_of(network: Network) -> list[ChangeMade]:
    # Some arrays gain and lose rows during a run.
    shapes = {name: (2**31, *array.shape[1:]) for name, array in network.run.weights.items()}
    made, before = [], network.first_settings
    for change in network.timeline.changes:
        settings = {name: value for name, value in (change.settings or {}).items() if value != before.get(name)}
        weights = {
            part_key(name, *map(int, np.unravel_index(at, shapes[name]))): value
            for name, cells in (change.weights or {}).items()
            for at, value in cells
        }
        made.append(
            ChangeMade(change.step, change.epoch, settings, weights, change.lesions, change.stored, change.forgotten)
        )
        before = change.settings or before
    return made


def settings_trained_with(network: Network) -> list[dict[str, Any]]:
    """Each set of settings under which the run took a step on its way here."""
    changes = [change for change in network.timeline.changes[: network.applied] if change.settings]
    in_force = [network.first_settings, *(change.settings or {} for change in changes)]
    spans = pairwise([0, *(change.step for change in changes), network.run.step])
    return [settings for settings, (first, last) in zip(in_force, spans, strict=True) if last > first]
