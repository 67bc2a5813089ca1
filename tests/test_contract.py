"""What every model promises. A model is covered as soon as it is in the registry."""

import json
import random

import numpy as np
import pytest

from app.engine.messages import Conflict, Refusal
from app.engine.model import part_key
from app.engine.registry import MODELS
from app.engine.settings import shown
from app.lab import editing, notebook
from app.lab.data import Shelf
from app.lab.network import Filing, Goal
from app.lab.records import Records
from app.lab.requests import Edit
from app.settings import ServerSettings
from app.store.database import open_database
from app.store.datasets import DatasetStore
from app.store.networks import NetworkStore
from app.store.workspaces import WorkspaceStore

STEPS = 90
_SPLIT = {"name": "spiral", "size": 18, "test_share": 0.2, "validation_share": 0.2}
# State that no model's example has: batches, optimisers' memory, noise, repeated rows and held-out rows.
_MLP_SETTINGS = {
    "batches": {"batch_size": 5, "past_momentum": [0.05], "weight_noise": 0.01},
    "adam": {"optimizer": "adam", "hidden": [9, 3]},
    "rprop": {"optimizer": "rprop"},
    "newton": {"optimizer": "newton", "hidden": [3, 2], "batch_size": 5, "weight_noise": 0.01},
    "marquardt": {"optimizer": "levenberg_marquardt", "l2": 0.001},
    "repeats": {"row_tolerance": 0.1},
}
RECIPES = {name: {"model": name, **model.example} for name, model in MODELS.items()} | {
    f"mlp-{name}": {"model": "mlp", "dataset": _SPLIT, "settings": chosen} for name, chosen in _MLP_SETTINGS.items()
}

RECIPES["hopfield"]["dataset"] = "four_digits"  # a tenth of the weights


@pytest.fixture(params=RECIPES)
def create(request):
    return lambda **other: notebook.create(**{"seed": 7} | RECIPES[request.param] | other)


@pytest.fixture(scope="module")
def reloaded(tmp_path_factory):
    """Store a network, and read it back as a restarted server would."""
    database = open_database(ServerSettings(data_dir=tmp_path_factory.mktemp("contract")).prepare_database_url())
    workspace = WorkspaceStore(database).create()

    def reload(network):
        records = Records(NetworkStore(database), Shelf(DatasetStore(database)))
        if not network.id:
            network.filing = Filing(workspace=workspace)
        records.save(network)
        return records.load(workspace, network.id)

    yield reload
    database.dispose()


def bits(network):
    """Everything about the present moment, in a form where equal means bit for bit."""
    moment = network.run.moment()
    return {
        "arrays": {name: (array.shape, array.tobytes()) for name, array in moment.arrays.items()},
        "clock": moment.clock,
        "lesions": dict(moment.lesions),
        "settings": network.model.settings.model_dump(),
        "metrics": network.metrics,
        "history": network.history(),
    }


def edit(network, **fields):
    return editing.edited(network, Edit(**fields), Shelf())


def rewind(network, step):
    return network.reach(network.head_for(step))


def nudged_weights(network):
    return {
        "weights": {name: (array * 0.75 + 0.125).tolist() for name, array in network.run.weights.items() if array.size}
    }


def other_setting(network):
    settings = network.model.settings
    numbers = [name for name, value in settings if isinstance(value, float) and value]
    name = next((name for name in numbers if not shown(type(settings), name).new_run), None)
    return {"settings": {name: getattr(settings, name) / 2} if name else {"shuffle": not settings.shuffle}}


def cut_link(network):
    name, array = next(iter(network.run.weights.items()))
    lesions = {part_key(name, *[0] * array.ndim): "cut"}
    try:
        network.run.copy().change(lesions=lesions)
    except Refusal:
        return {}  # lesions are optional
    return {"lesions": lesions}


def eventful_run(network):
    """The state at each step of a run with edits, two of them at one step."""
    edits = {
        0: [nudged_weights],
        13: [other_setting],
        22: [cut_link, nudged_weights],
        47: [lambda _network: {"lesions": {}}],
    }
    states = []
    for step in range(STEPS + 1):
        for make in edits.get(step, []):
            network = edit(network, **make(network))
        if step % 20 == 2:
            network.keep_checkpoint()
        states.append(bits(network))
        network.reach(Goal(until_step=min(step + 1, STEPS)))
    return network, states


@pytest.mark.parametrize("chunks", [[1] * STEPS, [7, 1, 30, 2, 50], [STEPS - 1, 1]], ids=["singly", "unevenly", "two"])
def test_chunks_and_restarts_of_the_server_leave_no_mark(create, reloaded, chunks):
    whole, chunked, stored = notebook.step(create(), count=STEPS), create(), create()
    for count in chunks:
        notebook.step(chunked, count=count)
        stored = reloaded(notebook.step(stored, count=count))
    assert whole.run.step == STEPS
    assert bits(chunked) == bits(whole)
    assert bits(stored) == bits(whole)


def test_predict_is_repeatable_and_changes_nothing(create):
    asked, left_alone = notebook.step(create(), count=11), notebook.step(create(), count=11)
    rows = asked.data.split.inputs.tolist()
    np.testing.assert_equal(asked.predict(rows), asked.predict(rows))
    assert bits(asked) == bits(left_alone)
    assert bits(notebook.step(asked, count=11)) == bits(notebook.step(left_alone, count=11))


def test_rewinding_to_any_step_gives_the_state_that_was_there(create, reloaded):
    network, states = eventful_run(create())
    for visit, step in enumerate(random.Random(0).sample(range(STEPS + 1), STEPS + 1)):
        network = rewind(reloaded(network) if visit % 5 == 0 else network, step)
        assert bits(network) == states[step], f"step {step}"
    assert network.timeline.newest_step == STEPS


def test_stepping_on_from_the_past_repeats_the_edits(create):
    network, states = eventful_run(create())
    assert bits(notebook.step(rewind(network, 5), count=STEPS - 5)) == states[STEPS]


def test_a_fork_has_the_same_past_and_a_future_of_its_own(create, reloaded):
    network, states = eventful_run(create())
    network = reloaded(rewind(network, 30))
    fork = reloaded(network.fork())
    assert (bits(fork), fork.timeline.newest_step) == (states[30], 30)

    fork = notebook.step(edit(fork, **nudged_weights(fork)), count=40)
    assert bits(rewind(fork, 21)) == states[21]
    assert bits(rewind(network, STEPS)) == states[STEPS]


def test_a_change_in_the_past_needs_the_word_to_discard_the_future(create):
    network, states = eventful_run(create())
    with pytest.raises(Conflict):
        edit(rewind(network, 30), **nudged_weights(network))
    assert bits(network) == states[30]
    network = edit(network, **nudged_weights(network), discard_future=True)
    assert network.timeline.newest_step == 30
    assert bits(rewind(network, 29)) == states[29]


@pytest.mark.parametrize("step", [0, 9])
def test_undo_leaves_the_run_as_if_the_change_had_never_been(create, step):
    network = create().reach(Goal(until_step=step))
    network = notebook.step(edit(network, **nudged_weights(network), **other_setting(network)), count=25)
    network.reach(editing.head_for_undo(network, discard_future=True))
    assert network.run.step == step
    assert bits(notebook.step(network, count=40)) == bits(notebook.step(create(), count=step + 40))


def test_restart_gives_the_same_first_weights(create):
    assert bits(edit(notebook.step(create(), count=STEPS), restart=True)) == bits(create())


def test_training_by_default_ends_in_finite_numbers(create):
    network = notebook.train(create())
    assert network.status in ("converged", "stopped")
    weights = {name: array.tolist() for name, array in network.run.weights.items()}
    json.dumps([weights, network.metrics, network.history()], allow_nan=False)


def test_checkpoints_stay_few_and_spread_however_long_the_run(reloaded):
    network = notebook.create(model="mlp", dataset="xor", seed=1)
    for count in range(600):
        notebook.step(network, count=100).keep_checkpoint()
        network = reloaded(network) if count % 100 == 0 else network
    steps = [checkpoint.step for checkpoint in network.timeline.checkpoints]
    assert len(network.timeline.moments) <= len(steps) <= 48
    assert (steps[0], steps[-1]) == (0, 60_000)
    assert np.diff(steps).max() <= 60_000 / 10
    twin = notebook.step(notebook.create(model="mlp", dataset="xor", seed=1), count=31_234)
    assert bits(rewind(reloaded(network), 31_234)) == bits(twin)
