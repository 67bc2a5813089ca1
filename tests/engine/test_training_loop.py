"""Row order, the error curve, stop rules and divergence."""

import numpy as np
import pytest

from app.engine.curve import EPOCHS, MAX_EPOCH, last_slot
from app.lab import notebook

NOISY_SINE = {"name": "sine", "size": 40, "noise": 0.5, "validation_share": 0.4, "test_share": 0.2}


def xor(**settings):
    return notebook.create(model="mlp", dataset="xor", seed=1, settings=settings)


def test_the_curve_keeps_1000_epochs_and_then_500_for_each_doubling():
    assert EPOCHS[:1001].tolist() == list(range(1001))
    assert EPOCHS[-1] >= MAX_EPOCH
    for doubling in range(19):
        assert np.count_nonzero((1000 << doubling < EPOCHS) & (2000 << doubling >= EPOCHS)) == 500
    for epoch in [*range(5000), 123_456, MAX_EPOCH]:
        slot = np.searchsorted(EPOCHS, epoch, side="right") - 1
        assert last_slot(epoch) == (slot, EPOCHS[slot] == epoch)


def test_the_curve_holds_the_error_after_each_kept_epoch_and_ends_on_the_present_one():
    history = notebook.step(xor(), unit="epoch", count=2003).history()
    assert history["epoch"] == [*range(1001), *range(1002, 2001, 2), 2003]
    errors = dict(zip(history["epoch"], history["error"], strict=True))
    assert errors[0] == xor().metrics["error"]
    for epoch in (1, 1000, 1002, 2003):
        outputs = notebook.step(xor(), unit="epoch", count=epoch).predict([[0, 0], [0, 1], [1, 0], [1, 1]])[0]
        assert errors[epoch] == pytest.approx(np.mean((outputs[:, 0] - [0, 1, 1, 0]) ** 2) / 2, rel=1e-12)


def test_a_shuffled_epoch_shows_each_row_once_in_a_new_order():
    # With one input for each row, the weight that moves tells which row was shown.
    dataset = {"inputs": np.eye(12).tolist(), "targets": list(range(10, 22))}
    network = notebook.create(model="adaline", dataset=dataset, seed=1, settings={"scaling": "none"})
    states = [network.run.weights["W1"][0]] + [notebook.step(network).run.weights["W1"][0] for _ in range(36)]
    orders = np.abs(np.diff(states, axis=0)).argmax(axis=1).reshape(3, 12)
    assert np.all(np.sort(orders) == np.arange(12))
    assert len({*map(tuple, orders), tuple(range(12))}) == 4


def test_target_error_stops_at_the_first_epoch_that_reaches_it_even_exactly():
    errors = notebook.step(xor(), unit="epoch", count=300).history()["error"]
    network = notebook.train(xor(), target_error=errors[250])
    assert (network.status, network.stopped_by) == ("converged", "target_error")
    assert network.run.epoch == np.argmax(np.array(errors) <= errors[250])


def test_min_error_change_stops_at_the_first_small_change():
    changes = np.abs(np.diff(notebook.step(xor(shuffle=False), unit="epoch", count=1000).history()["error"]))
    network = notebook.train(xor(shuffle=False), target_error=None, min_error_change=1e-5)
    assert (network.stopped_by, network.run.epoch) == ("min_error_change", np.argmax(changes <= 1e-5) + 1)


def test_the_first_change_of_error_is_from_the_first_weights():
    assert notebook.train(xor(learning_rate=1e-12), min_error_change=1e-9).run.epoch == 1


def test_max_epochs_is_absolute():
    network = notebook.step(xor(), unit="epoch", count=7)
    for limit in (10, 10, 3):
        notebook.train(network, max_epochs=limit)
        assert (network.run.epoch, network.status, network.stopped_by) == (10, "stopped", "max_epochs")


def test_steps_ignore_stop_rules():
    network = notebook.train(notebook.create(model="perceptron", dataset="and", seed=1))
    epoch = network.run.epoch
    notebook.step(network, unit="epoch", count=5)
    assert (network.run.epoch, network.status, network.stopped_by) == (epoch + 5, "ready", None)


@pytest.mark.parametrize("keep_best", [False, True])
def test_validation_stops_training_and_can_go_back_to_the_best_epoch(keep_best):
    recipe = {"model": "mlp", "dataset": NOISY_SINE, "seed": 2, "settings": {"hidden": [20]}}
    network = notebook.train(notebook.create(**recipe), patience=30, keep_best=keep_best)
    last = network.timeline.newest_epoch
    errors = notebook.step(notebook.create(**recipe), unit="epoch", count=last).history()["validation_error"]
    best = int(np.argmin(errors))

    assert (network.status, network.stopped_by) == ("stopped", "validation")
    assert 0 < best == last - 30
    assert network.run.epoch == (best if keep_best else last)
    twin = notebook.step(notebook.create(**recipe), unit="epoch", count=network.run.epoch)
    assert network.metrics == twin.metrics
    np.testing.assert_equal(network.run.weights, twin.run.weights)


def test_held_out_rows_teach_nothing():
    held = notebook.create(model="mlp", dataset=NOISY_SINE, seed=1)
    split = held.data.split
    rows = {
        "inputs": split.inputs[: split.training].tolist(),
        "targets": split.targets.values[: split.training].tolist(),
    }
    alone = notebook.create(model="mlp", dataset=rows, seed=1)
    np.testing.assert_equal(*(notebook.step(it, unit="epoch", count=20).run.weights for it in (held, alone)))


@pytest.mark.parametrize(
    "settings",
    [
        {"activation": "linear"},
        {"hidden": [9, 9], "learning_rate": 1000, "activation": "linear", "batch_size": 7},
        {"l2": 1000, "batch_size": None},
        {"activation": "linear", "optimizer": "smoothing"},
    ],
    ids=str,
)
def test_divergence_keeps_the_last_sound_state(settings):
    recipe = {"model": "mlp", "dataset": "sine", "seed": 1, "settings": {"learning_rate": 50} | settings}
    network = notebook.train(notebook.create(**recipe))
    assert (network.status, network.stopped_by) == ("diverged", None)
    assert all(np.abs(array).max() <= 1e100 for array in network.run.weights.values())
    assert np.isfinite([*network.metrics.values(), *network.history()["error"]]).all()

    twin = notebook.step(notebook.create(**recipe), count=network.run.step)
    assert twin.status == "ready"
    np.testing.assert_equal(twin.run.weights, network.run.weights)
    assert (notebook.step(twin).status, twin.run.step) == ("diverged", network.run.step)
