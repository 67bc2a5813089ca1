import numpy as np
import pytest

from app.engine import together
from app.engine.lanes import SEEDS
from app.engine.layered import flock
from app.engine.run import NO_RULES, Run
from app.engine.stopping import StopRules
from app.lab import notebook

HELD_OUT = {"dataset": {"name": "iris", "validation_share": 0.2, "test_share": 0.2}}


@pytest.fixture
def flights(monkeypatch):
    """Counts the flock's kernel calls, and has it take every shape until four runs are left."""
    calls, fly = [], flock.fly
    monkeypatch.setattr(flock, "fly", lambda *arguments: calls.append(fly(*arguments)))
    monkeypatch.setattr(together, "fewest_worth_flocking", lambda run: 5)
    return calls


def runs_of(count, model="mlp", dataset="xor", **settings):
    first = notebook.create(model=model, dataset=dataset, settings=settings).run
    return [[Run(first.model, first.examples, seed) for seed in range(count)] for _ in range(2)]


def assert_as_alone(flocked, lone, until_epoch, rules=NO_RULES):
    outcomes = together.advance_together(flocked, until_epoch, rules)
    assert outcomes == [run.advance(until_epoch=until_epoch, rules=rules) for run in lone]
    for one, other in zip(flocked, lone, strict=True):
        np.testing.assert_equal(vars(one.moment()), vars(other.moment()))
        np.testing.assert_equal(one.curve_until_now(), other.curve_until_now())
    return outcomes


@pytest.mark.parametrize(
    "recipe",
    [
        {},
        {"momentum": 0, "shuffle": False},
        {"momentum": 0, "hidden": [8, 8]},
        {"dataset": "iris", "hidden": [15], "momentum": 0},
        {"dataset": "iris", "hidden": [3, 37, 19, 5], "activation": "relu", "output_activation": "softmax"},
        {"dataset": "iris", "hidden": [9, 2], "activation": "siebert", "update_before_deltas": True},
        {"dataset": "iris", "output_activation": "softmax", "loss": "squared", "batch_size": 7, "momentum": 0},
        {"dataset": "iris", "hidden": [35, 10], "loss": "cross_entropy", "batch_size": 38, "batch_reduction": "sum"},
        {"dataset": "iris", "optimizer": "rprop"},
        {"dataset": "iris", "optimizer": "smoothing", "l1": 1e-4, "l2": 1e-3, "weight_limit": 0.8},
        {"past_momentum": [0.1, 0.05], "momentum": 0.3, "train_bias": False},
        {"model": "adaline", "dataset": "and_bipolar"},
        HELD_OUT,
    ],
    ids=str,
)
def test_a_run_has_the_same_bits_in_a_flock_as_alone(flights, recipe):
    flocked, lone = runs_of(SEEDS + 8, **recipe)
    for until_epoch in (3, 11):
        assert_as_alone(flocked, lone, until_epoch)
    assert len(flights) == 4


@pytest.mark.parametrize(
    ("recipe", "rules", "reason"),
    [
        ({}, StopRules(max_epochs=1203, target_error=1e-3), "target_error"),
        ({}, StopRules(max_epochs=1203, min_error_change=1e-6), "min_error_change"),
        (HELD_OUT, StopRules(max_epochs=200, patience=2), "validation"),
    ],
)
def test_each_run_stops_at_its_own_epoch_and_its_lane_takes_the_next(flights, recipe, rules, reason):
    flocked, lone = runs_of(70, **recipe)
    assert reason in assert_as_alone(flocked, lone, 10_000, rules)
    assert len({run.epoch for run in flocked}) > 10
    assert len(flights) > 10


@pytest.mark.parametrize("settings", [{}, {"batch_size": 2}, {"l2": 1e-9}])
def test_runs_that_diverge_leave_the_others_unharmed(flights, settings):
    unbounded = {"activation": "linear", "output_activation": "linear", "momentum": 0}
    flocked, lone = runs_of(64, learning_rate=0.4 * settings.get("batch_size", 1), **unbounded, **settings)
    assert set(assert_as_alone(flocked, lone, 30)) == {"diverged", None}
    assert flights


@pytest.mark.parametrize(
    "recipe", [{"optimizer": "adam"}, {"weight_noise": 0.01}, {"row_tolerance": 0.1}, {"model": "perceptron"}], ids=str
)
def test_what_lanes_cannot_share_is_trained_alone(flights, recipe):
    assert_as_alone(*runs_of(8, **recipe), 5)
    assert not flights


def test_runs_at_different_places_mix(flights):
    flocked, lone = runs_of(20)
    for runs in (flocked, lone):
        for number, run in enumerate(runs):
            run.advance(until_step=2 * number)
        runs[2].change(lesions={"n1.0": "cut"})
    assert_as_alone(flocked, lone, 8)
    assert flights
