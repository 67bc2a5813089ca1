import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier, MLPRegressor

from app.lab import notebook
from tests.engine.plain_mlp import assert_weights_close, mlp_on, random_rows

EPOCHS = 20


def peer_weights(kind, network, inputs, targets, **options):
    """Train scikit-learn's network from the weights that ours has now."""
    ours, weights = network.model.settings, network.run.weights
    peer = kind(
        hidden_layer_sizes=ours.hidden,
        activation={"sigmoid": "logistic"}.get(ours.activation, ours.activation),
        solver="sgd",
        learning_rate_init=ours.learning_rate,
        momentum=ours.momentum,
        nesterovs_momentum=False,
        batch_size=ours.batch_size,
        alpha=0,
        shuffle=False,
    )
    peer.partial_fit(inputs, targets, **options)  # only to make its arrays
    del peer._optimizer  # and with it that epoch's momentum
    layers = range(len(peer.coefs_))
    peer.coefs_ = [weights[f"W{n + 1}"].T.copy() for n in layers]
    peer.intercepts_ = [weights[f"b{n + 1}"].copy() for n in layers]
    for _ in range(EPOCHS):
        peer.partial_fit(inputs, targets)
    return {f"W{n + 1}": peer.coefs_[n].T for n in layers} | {f"b{n + 1}": peer.intercepts_[n] for n in layers}


@pytest.mark.parametrize("momentum", [0, 0.8])
@pytest.mark.parametrize("batch_size", [1, 7, 40])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_a_regression_run(activation, batch_size, momentum):
    inputs, targets = random_rows(40, 3, 2)
    chosen = {"activation": activation, "batch_size": batch_size, "momentum": momentum}
    network = mlp_on(inputs, targets, hidden=[9, 4], output_activation="linear", learning_rate=0.02, **chosen)
    wanted = peer_weights(MLPRegressor, network, inputs, targets)
    assert_weights_close(notebook.step(network, unit="epoch", count=EPOCHS).run.weights, wanted)


@pytest.mark.parametrize("batch_size", [1, 16])
def test_a_softmax_classifier(batch_size):
    inputs, scores = random_rows(40, 4, 3)
    labels = scores.argmax(axis=1)
    chosen = {"output_activation": "softmax", "batch_size": batch_size, "momentum": 0.5}
    network = mlp_on(inputs, np.eye(3)[labels], hidden=[6], learning_rate=0.05, **chosen)
    wanted = peer_weights(MLPClassifier, network, inputs, labels, classes=[0, 1, 2])
    assert_weights_close(notebook.step(network, unit="epoch", count=EPOCHS).run.weights, wanted)
