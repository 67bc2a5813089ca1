import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.lab import notebook
from tests.engine.plain_mlp import assert_weights_close, gradient, mean_loss, mlp_on, outputs, random_rows

HIDDEN = ["linear", "sigmoid", "tanh", "relu", "siebert"]
ENDINGS = [(output, loss) for output in [*HIDDEN, "softmax"] for loss in ("half_squared", "squared")]
ENDINGS += [("sigmoid", "cross_entropy"), ("softmax", "cross_entropy")]


def check_one_update(rows, sizes, **chosen):
    """With a rate of 1, an update is minus the gradient."""
    inputs, targets = random_rows(rows, sizes[0], sizes[-1])
    network = mlp_on(inputs, targets, hidden=sizes[1:-1], batch_size=rows, learning_rate=1, **chosen)
    before, in_force = network.run.weights, network.model.settings
    np.testing.assert_allclose(network.predict(inputs.tolist())[0], outputs(before, inputs, in_force), atol=1e-13)
    assert network.metrics["error"] == pytest.approx(mean_loss(before, inputs, targets, in_force), rel=1e-12)

    after = notebook.step(network, unit="epoch").run.weights
    wanted = gradient(before, inputs, targets, in_force)
    assert_weights_close({name: before[name] - after[name] for name in before}, wanted)
    return wanted


@pytest.mark.parametrize("rows", [1, 5], ids=["on-line", "batch"])
@pytest.mark.parametrize(("output", "loss"), ENDINGS)
@pytest.mark.parametrize("hidden", HIDDEN)
def test_every_activation_and_loss_descends_its_gradient(hidden, output, loss, rows):
    chosen = {"activation": hidden, "output_activation": output, "loss": loss, "slope": 0.7, "siebert_power": 3}
    wanted = check_one_update(rows, [3, 7, 5, 4], **chosen)
    assert np.abs(wanted["W1"]).max() > 1e-6, "a dead network would pass whatever the kernel did"


@pytest.mark.parametrize("rows", [1, 15, 16, 17, 33])
@pytest.mark.parametrize("sizes", [[1, 1, 1], [7, 8, 9], [8, 9, 7], [9, 7, 8], [2, 17, 16, 2], [17, 2, 17], [16, 15]])
def test_widths_around_the_lanes_and_batches_around_the_block(sizes, rows):
    check_one_update(rows, sizes)


@pytest.mark.parametrize("loss", ["half_squared", "cross_entropy"])
@pytest.mark.parametrize("classes", [2, 8, 9, 17])
def test_softmax_spans_lanes(classes, loss):
    check_one_update(17, [2, 3, classes], output_activation="softmax", loss=loss)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(1, 35), st.lists(st.integers(1, 10), min_size=2, max_size=6), st.sampled_from(HIDDEN))
def test_any_shape_descends_its_gradient(rows, sizes, activation):
    check_one_update(rows, sizes, activation=activation)
