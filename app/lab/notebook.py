"""The lab from Python, with no server and no database."""

from pathlib import Path
from typing import Any

from app.engine.stopping import StopRules
from app.lab.data import Shelf
from app.lab.editing import edited, start
from app.lab.exports.loading import from_json
from app.lab.exports.saving import as_json
from app.lab.network import Goal, Network
from app.lab.requests import Edit, NewNetwork, Steps
from app.lab.validation import refusing


def create(**recipe: Any) -> Network:
    """Takes the fields of `POST /api/networks`."""
    with refusing():
        return start(NewNetwork(**recipe), Shelf())


def step(network: Network, **steps: Any) -> Network:
    with refusing():
        goal = network.goal_of(Steps(**steps))
    network.status, network.stopped_by = "ready", None
    return network.reach(goal)


def train(network: Network, **stop_rules: Any) -> Network:
    with refusing():
        rules = network.rules(StopRules(**stop_rules))
    best = network.reach(Goal(rules=rules)).best_step(rules)
    return network if best is None else network.reach(network.head_for(best))


def rewind(network: Network, step: int) -> Network:
    goal = network.head_for(step)
    network.status, network.stopped_by = "ready", None
    return network.reach(goal)


def edit(network: Network, **fields: Any) -> Network:
    """Takes the fields of `PATCH /api/networks/{id}`, and gives a changed copy."""
    with refusing():
        wanted = Edit(**fields)
    twin = network.copy()
    twin.run.curve = twin.run.curve.copy()
    twin = edited(twin, wanted, Shelf())
    twin.name = wanted.name or twin.name
    return twin


def save(network: Network, path: str | Path) -> None:
    """The file that "My networks" imports."""
    Path(path).write_bytes(as_json(network))


def load(path: str | Path) -> Network:
    return from_json(Path(path).read_bytes(), Shelf())
