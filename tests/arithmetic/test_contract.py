"""What the glass box promises of every model."""

import numpy as np
import pytest

from app.engine.registry import MODELS
from app.lab import arithmetic
from app.lab.network import Goal
from tests.arithmetic.checks import check_formulas, check_step

SMALLER = {"hopfield": {"dataset": "six_units"}}  # every weight has a line to check


@pytest.fixture(params=MODELS)
def network(request, client, api):
    made = api.create(model=request.param, seed=1, **MODELS[request.param].example | SMALLER.get(request.param, {}))
    lab = client.app.state.lab
    return client.portal.call(lab.networks.get, client.portal.call(lab.workspaces.opened_by, api.token), made["id"])


def steps_worth_checking(network):
    """The first few, and those around the end of an epoch, where batches close and the error pass runs."""
    rows = network.run.examples.training
    return sorted({1, 2, 3, max(rows - 1, 1), rows, rows + 1})


def test_formulas_give_their_results_and_changes_are_new_minus_old(network):
    for number in steps_worth_checking(network):
        before = network.reach(Goal(until_step=number - 1)).run.weights
        after = network.reach(Goal(until_step=number)).run.weights
        worked = arithmetic.last_step(network)
        old = {name: array for name, array, _ in worked.weights()}
        for name, _, new in worked.weights():
            np.testing.assert_array_equal(worked.step.old[name], before[name])
            np.testing.assert_array_equal(new, after[name])
        assert any(phase.name != "inputs" for phase in worked.phases), "the model explains nothing"
        check_step(worked.phases, old, after)


def test_tracing_changes_nothing(network):
    network.reach(Goal(until_step=5))
    before, history, checkpoints = network.run.moment(), network.history(), [*network.timeline.checkpoints]
    check_formulas(arithmetic.last_step(network).phases)
    check_formulas(arithmetic.answer_to(network, network.data.split.inputs[0]))
    assert len(arithmetic.trace_table(network, 4).rows) == 4
    after = network.run.moment()
    np.testing.assert_equal(vars(after), vars(before))
    assert (network.history(), network.timeline.checkpoints) == (history, checkpoints)
