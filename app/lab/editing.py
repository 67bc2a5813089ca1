"""Starting a network, and changing one by hand."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from app.data.dataset import Dataset
from app.data.prepared import Prepared
from app.engine.arrays import Arrays
from app.engine.messages import Conflict, Refusal, _
from app.engine.model import Model
from app.engine.registry import model_named
from app.engine.run import Run
from app.engine.settings import shown
from app.engine.stopping import StopRules
from app.lab.data import Shelf
from app.lab.network import Goal, Network
from app.lab.patterns import read_pattern
from app.lab.recipe import Recipe, draw_seed, weight_arrays
from app.lab.requests import Edit, NewNetwork
from app.lab.timeline import MAX_CHANGES, Change, Timeline


def begin(
    shelf: Shelf,
    recipe: Recipe,
    dataset: Dataset | None,
    weights: dict[str, list[Any]] | None,
    in_force: dict[str, Any] | None = None,
) -> Network:
    split = shelf.split(recipe.dataset, recipe.model, dataset)
    model = recipe.restore_model(split, in_force) if in_force else recipe.make_model(split.task, recipe.chosen)
    fitted = Prepared.fitted(split, model)
    data = shelf.prepared(split, fitted.input_scaler, fitted.target_scaler, fitted.in_levels)
    model.check_inputs(data.examples.inputs)
    model.check_targets(data.examples.targets)
    run = Run(model, data.examples, recipe.seed)
    if weights:
        run.change(weights=weight_arrays(weights, run.weights))
    network = Network(recipe, model.settings.model_dump(), data, run, Timeline(), new_dataset=dataset)
    network.keep_checkpoint()
    return network


def recipe_for(request: NewNetwork, shelf: Shelf, workspace: str | None) -> tuple[Recipe, Dataset | None]:
    """Also the data set, if it came with the request."""
    kind = model_named(request.model)
    chosen, data = kind.implied_by(request.weights or {}) | request.settings, request.dataset or kind.default_dataset
    if data is None:
        raise Refusal(
            _("dataset is missing. Give a built-in set's name, a stored set's id, or rows of inputs and targets.")
        )
    choice, dataset = shelf.choose(data, workspace)
    seed = draw_seed() if request.seed is None else request.seed
    return Recipe(request.model, choice, seed, request.preset, chosen, bool(request.weights)), dataset


def start(request: NewNetwork, shelf: Shelf, workspace: str | None = None) -> Network:
    recipe, dataset = recipe_for(request, shelf, workspace)
    network = begin(shelf, recipe, dataset, request.weights)
    network.name, network.stop = request.name or "", request.stop
    return network


def needs_new_run(before: Model[Any], after: Model[Any]) -> bool:
    changed = [name for name, value in after.settings if value != getattr(before.settings, name)]
    return any(shown(before.settings_class, name).new_run for name in changed)


def _shapes(model: Model[Any], name: str, book: Mapping[str, Any]) -> bool:
    """The setting says which network this is, as a map's grid does, and the book leaves it open."""
    look = shown(model.settings_class, name)
    return look.main and look.new_run and name not in book


def first_weights(network: Network) -> Arrays:
    """With the edits made before the first step, and with no link cut."""
    first = network.copy()
    changes = first.timeline.changes
    # Patterns stored by hand are not first weights: a memory starts again empty.
    by_hand = [at for at, change in enumerate(changes) if change.stored is not None and change.step == 0]
    first.timeline.end_at(0, 0, by_hand[0] if by_hand else sum(change.step == 0 for change in changes))
    first.go_to(first.timeline.nearest(0))
    first.reach(Goal(until_step=0))
    first.run.change(lesions={})
    return first.run.weights


def _start_again(network: Network, edit: Edit, shelf: Shelf) -> Network:
    recipe, given, dataset = network.recipe, edit.model_fields_set, network.new_dataset
    chosen, stop = network.chosen, network.stop
    if "preset" in given:
        # Picking a book means wanting its conventions, but on the same network.
        book = network.model.presets.get(edit.preset or "", {})
        chosen = {name: it for name, it in chosen.items() if name == "hidden" or _shapes(network.model, name, book)}
        stop = StopRules()
        recipe = replace(recipe, preset=edit.preset)
    if edit.model and edit.model != recipe.model:
        recipe, chosen, stop = replace(recipe, model=edit.model), {}, StopRules()
    if edit.dataset is not None:
        choice, dataset = shelf.choose(edit.dataset, network.filing.workspace)
        recipe = replace(recipe, dataset=choice)
    if "seed" in given:
        recipe = replace(recipe, seed=draw_seed() if edit.seed is None else edit.seed)
    recipe = replace(recipe, chosen=chosen | (edit.settings or {}))

    weights = edit.first_weights or edit.weights
    same_start = not (weights or given & {"seed", "preset", "model", "dataset"}) and not needs_new_run(
        network.model, recipe.make_model(network.model.task, recipe.chosen)
    )
    if same_start:
        weights = {name: array.tolist() for name, array in first_weights(network).items() if array.size}
    else:
        recipe = replace(recipe, weights_given=bool(weights))
    fresh, terms = begin(shelf, recipe, dataset, weights), network.filing.terms
    if terms and not weights and (the_lecturers := terms.start_for(fresh.run.weights)):
        fresh = begin(shelf, recipe, dataset, the_lecturers)
    fresh.name, fresh.filing, fresh.stop = network.name, network.filing, stop
    lesions = network.run.lesions if same_start and edit.lesions is None else edit.lesions
    if lesions:
        _record(fresh, Change(0, 0, lesions=lesions), discard_future=False)
    return fresh


def _edited_cells(run: Run, given: dict[str, list[Any]]) -> dict[str, list[tuple[int, float]]]:
    own = run.weights
    arrays = weight_arrays(given, own)
    run.check_weights(arrays)
    edited = {name: np.flatnonzero(array != own[name]) for name, array in arrays.items()}
    return {
        name: [(int(at), float(arrays[name].flat[at])) for at in cells] for name, cells in edited.items() if len(cells)
    }


def _make_room(network: Network, discard_future: bool) -> None:
    if network.is_in_the_past and not discard_future:
        refusal = Conflict(
            _("This is step %(step)s of %(newest)s. To change the past, fork the network or set discard_future."),
            step=network.run.step,
            newest=network.timeline.newest_step,
        )
        refusal.details["needs"] = "discard_future"
        raise refusal
    network.timeline.end_at(network.run.step, network.run.epoch, network.applied)


def _record(network: Network, change: Change, discard_future: bool) -> None:
    _make_room(network, discard_future)
    if network.applied >= MAX_CHANGES:
        raise Refusal(_("A run takes at most %(limit)s changes. Restart it, or undo some."), limit=MAX_CHANGES)
    if network.applied and (merged := network.timeline.changes[-1].followed_by(change)):
        network.timeline.end_at(change.step, change.epoch, network.applied - 1)
        network.applied, change = network.applied - 1, merged
    network.timeline.changes.append(change)
    network.apply(change)
    network.status, network.stopped_by = "ready", None


def edited(network: Network, edit: Edit, shelf: Shelf) -> Network:
    """The network after an edit. The one given may be left half changed, so pass a copy or reread it."""
    terms, settings = network.filing.terms, network.model.settings_class
    if terms is None:
        return _edited(network, edit, shelf)
    for lock in terms.touched_by(edit, network):
        terms.refuse_if_held(lock, settings)
    before, network = terms.held_in(network), _edited(network, edit, shelf)
    after = terms.held_in(network)
    for lock in (lock for lock, fact in before.items() if after.get(lock) != fact):
        terms.refuse_if_held(lock, settings)
    return network


def _edited(network: Network, edit: Edit, shelf: Shelf) -> Network:
    chosen = network.chosen | (edit.settings or {})
    anew = (
        edit.restart or edit.model or edit.dataset or edit.first_weights or edit.model_fields_set & {"preset", "seed"}
    )
    model = None if anew or not edit.settings else network.recipe.make_model(network.model.task, chosen)
    if anew:
        network = _start_again(network, edit, shelf)
    elif model and needs_new_run(network.model, model):
        _make_room(network, edit.discard_future)  # nothing in the edit says that the run is to go
        network = _start_again(network, edit, shelf)
    else:
        change = Change(network.run.step, network.run.epoch)
        if model and model.settings.model_dump() != network.model.settings.model_dump():
            model.check_targets(network.run.examples.targets)
            change = replace(change, chosen=chosen, settings=model.settings.model_dump())
        if edit.weights:
            change = replace(change, weights=_edited_cells(network.run, edit.weights) or None)
        if edit.lesions is not None and edit.lesions != network.run.lesions:
            change = replace(change, lesions=edit.lesions)
        if change.settings or change.weights or change.lesions is not None:
            _record(network, change, edit.discard_future)
    now = Change(network.run.step, network.run.epoch)
    if edit.forget is not None:
        _record(network, replace(now, forgotten=edit.forget), edit.discard_future)
    if edit.store:
        _record(network, replace(now, stored=read_pattern(network, edit.store)), edit.discard_future)
    if edit.stop:
        network.stop = network.stop.overridden_by(edit.stop)
        if network.stopped_by:
            network.status, network.stopped_by = "ready", None
    return network


def head_for_undo(network: Network, discard_future: bool) -> Goal:
    """Take back the last change up to here. The goal leads to the step at which it was made."""
    if not network.applied:
        raise Conflict(_("There is no change to undo up to this step."))
    timeline, index = network.timeline, network.applied - 1
    change = timeline.changes[index]
    if network.filing.terms and change.lesions is not None:  # the lecturer's
        network.filing.terms.refuse_if_held("weights", network.model.settings_class)
    if change.step < timeline.newest_step and not discard_future:
        refusal = Conflict(
            _("Undoing the change at step %(step)s discards the steps after it. Fork first, or set discard_future."),
            step=change.step,
        )
        refusal.details["needs"] = "discard_future"
        raise refusal
    timeline.end_at(change.step, change.epoch, index)
    network.run.curve = network.run.curve.copy()
    network.go_to(timeline.nearest(change.step))
    network.run.start_curve()
    return Goal(until_step=change.step)
