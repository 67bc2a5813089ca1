"""A file's changes, checkpoints and state, checked against each other and against the model."""

import secrets
import time
from bisect import bisect_left, bisect_right
from typing import Any

from app.data.prepared import Prepared, metric_name
from app.data.split import Split
from app.engine.model import Model
from app.engine.run import Moment
from app.engine.soundness import check_moment, check_shapes, first_arrays, require
from app.lab.editing import needs_new_run
from app.lab.exports.document import Document, SavedChange, SavedClock, SavedMoment
from app.lab.network import Goal, Network
from app.lab.recipe import Recipe
from app.lab.timeline import Change, Checkpoint, Timeline
from app.lab.validation import refusing

_REPLAY_SECONDS = 2.0


def checked_model(
    recipe: Recipe, split: Split, chosen: dict[str, Any], in_force: dict[str, Any], field: str
) -> Model[Any]:
    """Settings from a file pass every test that a user's do."""
    recipe.make_model(split.task, chosen)
    with refusing(field):
        settled = recipe.make_model(split.task, in_force).settings
        model = recipe.restore_model(split, in_force)
    require(field, all(getattr(settled, name) == getattr(model.settings, name) for name in in_force))
    recipe.make_model(split.task, model.settings.model_dump())  # with any that the file left to their defaults
    return model


class Past:
    def __init__(self, document: Document, recipe: Recipe, data: Prepared, first: Model[Any]) -> None:
        self._document, self._recipe, self._data = document, recipe, data
        self._first_arrays = first_arrays(first, data.examples, recipe.seed)
        self._weights = first.weights(first.blank()).keys()
        self._steps = [change.step for change in document.changes]
        self.models = [first]  # in force after so many changes
        self._changes = [self._change(change, f"changes[{at}]") for at, change in enumerate(document.changes)]
        injured = {part: kind for change in document.changes for part, kind in (change.lesions or {}).items()}
        first.injure(first.blank(), {}, injured)  # all at once, since one costs as much
        self._most_showings = 1 + max(model.max_repeats for model in self.models)

    def _change(self, saved: SavedChange, field: str) -> Change:
        model, fields = self.models[-1], dict(saved)
        require(f"{field}.step", saved.step <= self._document.newest_step)
        require(f"{field}.epoch", saved.epoch <= self._document.newest_epoch)
        require(f"{field}.chosen", (saved.chosen is None) == (saved.settings is None))
        if saved.settings is not None:
            split, place = self._data.split, f"{field}.settings"
            model = checked_model(self._recipe, split, saved.chosen or {}, saved.settings, place)
            require(place, not needs_new_run(self.models[0], model))
            model.check_targets(self._data.examples.targets)
            fields["settings"] = model.settings.model_dump()
        for name, cells in (saved.weights or {}).items():
            require(f"{field}.weights.{name}", name in self._weights)
            # An array that grows is measured when the change is applied.
            require(f"{field}.weights.{name}", max(cells)[0] < (self._first_arrays[name].size or 2**31))
        if saved.stored is not None or saved.forgotten is not None:
            require(field, "patterns" in self._first_arrays and sum(it is not None for it in fields.values()) == 3)
        if saved.stored is not None:
            require(f"{field}.stored", len(saved.stored) == self._first_arrays["patterns"].shape[1])
        self.models.append(model)
        return Change(**fields)

    def _check_step(self, step: int, epoch: int, cursors: range, field: str) -> None:
        """Every row that is done took one step, or more where rows are repeated."""
        done = epoch * self._data.examples.training
        require(field, done + cursors.start <= step < (done + cursors.stop) * self._most_showings)

    def _check_clock(self, clock: SavedClock, field: str) -> None:
        require(f"{field}.cursor", clock.batch_start <= clock.cursor < self._data.examples.training)
        require(f"{field}.repeats", clock.repeats < self._most_showings and clock.repeats <= clock.step)
        self._check_step(clock.step, clock.epoch, range(clock.cursor, clock.cursor + 1), f"{field}.step")
        require(f"{field}.step", clock.step <= self._document.newest_step)
        require(f"{field}.epoch", clock.epoch <= self._document.newest_epoch)
        require(f"{field}.best_step", clock.best_step <= clock.step and clock.best_epoch <= clock.epoch)

    def moment(self, saved: SavedMoment, field: str) -> Moment:
        step, examples = saved.clock.step, self._data.examples
        self._check_clock(saved.clock, f"{field}.clock")
        require(f"{field}.applied", bisect_left(self._steps, step) <= saved.applied <= bisect_right(self._steps, step))
        scored = {metric_name(part, "accuracy") for part in examples.parts if examples.score}
        require(f"{field}.scores", saved.scores.keys() == scored)
        model, field = self.models[saved.applied], f"{field}.arrays"
        check_shapes(model, {name: tuple(it.shape) for name, it in saved.arrays.items()}, self._first_arrays, field)
        arrays = {name: array.read(f"{field}.{name}") for name, array in saved.arrays.items()}
        moment = Moment(dict(saved.clock), arrays, saved.lesions, saved.scores)
        check_moment(model, moment, self._first_arrays, field)
        return moment

    def timeline(self) -> Timeline:
        document = self._document
        require("changes", self._steps == sorted(self._steps))
        newest = document.newest_step, document.newest_epoch
        self._check_step(*newest, range(self._data.examples.training), "newest_step")
        places = [(saved.clock.step, saved.applied) for saved in document.checkpoints]
        require("checkpoints", places[0] == (0, 0) and places == sorted(set(places)))
        checkpoints = [Checkpoint(*place, secrets.token_hex(8)) for place in places]
        moments = {
            checkpoint.id: self.moment(saved, f"checkpoints[{at}]")
            for at, (checkpoint, saved) in enumerate(zip(checkpoints, document.checkpoints, strict=True))
        }
        return Timeline(self._changes, checkpoints, *newest, moments)


def replay_changes(network: Network) -> None:
    """Whether a change can be made depends on the state that it meets, so try each, for as long as is quick."""
    twin, deadline = network.copy(), time.monotonic() + _REPLAY_SECONDS
    twin.run.curve = twin.run.curve.copy()
    twin.go_to(twin.timeline.checkpoints[0])
    for index, change in enumerate(network.timeline.changes):
        if time.monotonic() > deadline:
            return
        start = max(point for point in network.timeline.checkpoints if point.applied <= index)
        if (start.step, start.applied) > (twin.run.step, twin.applied):
            twin.timeline = network.timeline.copy()
            twin.go_to(start)
        twin.timeline.changes = network.timeline.changes[: index + 1]  # or all at one step would go in one slice
        while time.monotonic() < deadline and not twin.work(Goal(until_step=change.step), 0.02):
            pass
