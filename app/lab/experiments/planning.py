"""From a request to a plan. Every cell and every limit is checked here, before anything starts."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from typing import Annotated, Any, Literal, NamedTuple, get_origin

from pydantic import BaseModel, ConfigDict, TypeAdapter

from app.data.built_in import GATE_TITLES, other_gate
from app.data.choice import DataChoice
from app.data.dataset import Dataset
from app.data.matching import match
from app.engine.layered.descent import Descending
from app.engine.messages import Refusal, _
from app.engine.model import Model
from app.engine.registry import model_named
from app.engine.settings import Shown, shown
from app.engine.stopping import StopRules
from app.lab.data import Shelf
from app.lab.editing import first_weights, recipe_for
from app.lab.experiments.plan import Cell, Plan
from app.lab.experiments.requests import MAX_CELLS, MAX_TRIALS, NewExperiment, Range, Success
from app.lab.network import Network, default_rules
from app.lab.recipe import Recipe
from app.lab.requests import InlineData, NewNetwork
from app.lab.validation import refusing

MAX_SECONDS, MAX_BYTES = 3600, 200_000_000
_SETTLING_EPOCHS = 200  # counted for a model that ends by itself once it is stable
_CURVE_BYTES = 8000

Place = Literal["settings", "dataset", "stop"]


class Variable(NamedTuple):
    place: Place
    field: str
    owner: type[BaseModel]

    @property
    def shown(self) -> Shown:
        return shown(self.owner, self.field)

    def checked(self, values: list[Any]) -> list[Any]:
        """Where the setting is a list, such as the sizes of layers, a number stands for a list of one."""
        field = self.owner.model_fields[self.field]
        if get_origin(field.annotation) is list:
            values = [it if isinstance(it, list) else [it] for it in values]
        kind: Any = field.rebuild_annotation()
        return TypeAdapter(list[kind], config=ConfigDict(allow_inf_nan=False)).validate_python(values)


class _Gates(BaseModel):
    """The gates share their inputs, so one network suits them all."""

    gate: Annotated[
        Literal[*GATE_TITLES], Shown(_("Gate"), _("The truth table to learn."), GATE_TITLES)  # type: ignore[valid-type]
    ]


def variables(model: str) -> dict[str, Variable]:
    """What can be varied, by name. A data option whose name is taken, as `seed` is, goes by `dataset.seed`."""
    owners: dict[Place, type[BaseModel]] = {
        "settings": model_named(model).settings_class,
        "dataset": DataChoice,
        "stop": StopRules,
    }
    found: dict[str, Variable] = {}
    for place, owner in owners.items():
        for field in owner.model_fields:
            if field != "name":
                found[f"{place}.{field}" if field in (*found, "seed") else field] = Variable(place, field, owner)
    return found | {"gate": Variable("dataset", "gate", _Gates)}


def recipe_of(network: Network) -> NewNetwork:
    """What starts this network again, under its present settings."""
    recipe = network.recipe
    weights = first_weights(network) if recipe.weights_given else {}
    return NewNetwork(
        model=recipe.model,
        dataset=recipe.dataset,
        seed=recipe.seed,
        preset=recipe.preset,
        settings=network.chosen,
        weights={name: array.tolist() for name, array in weights.items() if array.size} or None,
        stop=network.stop,
    )


def _checked_values(name: str, given: list[Any] | Range, known: dict[str, Variable]) -> list[Any]:
    if name not in known:
        raise Refusal(
            _("%(field)s is not known. Choose from %(names)s."), field=f"vary.{name[:40]}", names=", ".join(known)
        )
    with refusing("vary", name):
        values = known[name].checked(given.listed() if isinstance(given, Range) else given)
    if len(set(map(repr, values))) < len(values):
        raise Refusal(_("vary.%(name)s has the same value twice."), name=name)
    return values


def _combinations(vary: dict[str, list[Any]], request: NewExperiment) -> list[dict[str, Any]]:
    if request.paired and (len(vary) != 2 or len(set(map(len, vary.values()))) > 1):
        raise Refusal(_("To be taken in step, two settings need the same number of values."))
    combinations = list(zip(*vary.values(), strict=True) if request.paired else product(*vary.values()))
    if (cells := len(combinations)) > MAX_CELLS:
        raise Refusal(_("vary makes %(count)s combinations; the limit is %(limit)s."), count=cells, limit=MAX_CELLS)
    if cells * request.repeats > MAX_TRIALS:
        raise Refusal(
            _("This would be %(count)s runs; the limit is %(limit)s. Use fewer repeats or values."),
            count=cells * request.repeats,
            limit=MAX_TRIALS,
        )
    return [dict(zip(vary, values, strict=True)) for values in combinations]


@contextmanager
def _naming(varied: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if not varied:
            raise
        values = ", ".join(f"{name} = {json.dumps(it, ensure_ascii=False)[:40]}" for name, it in varied.items())
        named = Refusal(_("With %(values)s: %(cause)s"), values=values, cause=refusal.message)
        named.details = refusal.details
        raise named from None


class _Budget:
    """Counts each run as if it went on to its last epoch."""

    def __init__(self, repeats: int) -> None:
        self._repeats, self._seconds, self._bytes = repeats, 0.0, 0

    def spend(self, model: Model[Any], rules: StopRules) -> None:
        if rules.max_epochs is None:
            raise Refusal(_("stop.max_epochs is null, but an experiment needs a last epoch."))
        epochs = min(rules.max_epochs, _SETTLING_EPOCHS) if model.quiet_epoch == "stable" else rules.max_epochs
        self._seconds += self._repeats * (epochs + 1) * model.task.rows * model.step_seconds
        state = sum(array.nbytes for array in model.blank().values())
        self._bytes += self._repeats * (state + 8 * model.size + _CURVE_BYTES)
        self._check()

    def spend_on_tests(self, model: Model[Any], rows: int) -> None:
        self._seconds += self._repeats * rows * model.step_seconds
        self._check()

    def _check(self) -> None:
        if self._seconds > MAX_SECONDS:
            raise Refusal(
                _("These runs could take over %(limit)s minutes of computing. Lower max_epochs, or use fewer runs."),
                limit=MAX_SECONDS // 60,
            )
        if self._bytes > MAX_BYTES:
            raise Refusal(
                _("These runs' weights would take over %(limit)s MB. Use fewer runs, or a smaller network."),
                limit=MAX_BYTES // 10**6,
            )


def _cell(
    base: Recipe, network: NewNetwork, varied: dict[str, Any], shelf: Shelf, inline: Dataset | None
) -> tuple[Cell, Model[Any]]:
    known = variables(base.model)

    def changes(place: Place) -> dict[str, Any]:
        return {known[name].field: value for name, value in varied.items() if known[name].place == place}

    options = changes("dataset")
    if gate := options.pop("gate", None):
        options["name"] = other_gate(base.dataset.name, gate)
    with refusing("dataset"):
        choice = DataChoice(**base.dataset.model_dump() | options)
    for option in options:
        if None in (getattr(base.dataset, option), getattr(choice, option)):
            raise Refusal(_("These data do not take that value of %(option)s."), option=option)
    with refusing("stop"):
        stop = StopRules(**network.stop.model_dump(exclude_unset=True) | changes("stop"))
    recipe = replace(base, dataset=choice, chosen=base.chosen | changes("settings"))
    split = shelf.split(choice, recipe.model, inline)
    model = recipe.make_model(split.task, recipe.chosen)
    rules = default_rules(model, recipe.preset, split.validation > 0).overridden_by(stop)
    return Cell(varied, recipe, model.settings.model_dump(), rules, network.weights), model


def can_converge(network: Network) -> bool:
    rules = network.rules()
    settles = bool(network.model.quiet_epoch) and rules.max_epochs != 1  # it takes a second epoch to show
    return settles or rules.target_error is not None or rules.min_error_change is not None


def _usual_success(first: Network, asked: StopRules) -> Success:
    """Converging, if a rule lets runs converge; else, where there are classes, getting every training row right."""
    # A linear output can tell classes apart and stay far from the usual target error, as an Adaline does on AND.
    linear = isinstance(first.model, Descending) and first.model.output_range is None
    out_of_reach = linear and asked.target_error is None and first.rules().min_error_change is None
    by_rows = "accuracy" in first.metrics and (out_of_reach or not can_converge(first))
    return Success(figure="accuracy") if by_rows else Success()


def planned(
    request: NewExperiment, network: NewNetwork, shelf: Shelf, workspace: str | None
) -> tuple[Plan, Success, Dataset | None]:
    """Also the data set, if it came with the request."""
    known = variables(network.model)
    vary = {name: _checked_values(name, given, known) for name, given in request.vary.items()}
    combinations = _combinations(vary, request)
    base, inline = recipe_for(network, shelf, workspace)
    stop = StopRules(**network.stop.model_dump(exclude_unset=True) | request.stop.model_dump(exclude_unset=True))
    choice = DataChoice(**base.dataset.model_dump())
    network = network.model_copy(update={"dataset": choice, "seed": base.seed, "stop": stop})
    budget, cells = _Budget(request.repeats), []
    idle = {name for name in vary if known[name].place == "settings"}
    for varied in combinations:
        with _naming(varied):
            cell, model = _cell(base, network, varied, shelf, inline)
        budget.spend(model, cell.rules)
        cells.append(cell)
        idle = {name for name in idle if not known[name].shown.applies(model.settings)}
    for name in idle:
        raise Refusal(_("%(name)s has no effect under this network's other settings."), name=name)

    source = request.test.dataset if request.test else None
    test = request.test.table(shelf, workspace) if request.test else None
    for cell in reversed(cells):
        with _naming(cell.varied):
            first = cell.start(shelf, dataset=inline)
    if test:
        match(test, first.data.split)
        budget.spend_on_tests(first.model, test.row_count * len(cells))
    test_id = None if isinstance(source, InlineData) else source.name if isinstance(source, DataChoice) else source
    plan = Plan(network, request.repeats, vary, request.paired, cells, test, test_id)
    return plan, request.success or _usual_success(first, stop), inline
