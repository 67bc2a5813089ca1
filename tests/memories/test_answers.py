"""What the memories call their answers, and which targets they take."""

import pytest

from app.engine.memories.boltzmann import Boltzmann
from app.figures.chart import Chart, Curve, Scale
from app.lab import notebook
from app.lab.analyses.registry import analyse
from app.lab.analyses.report import Asked

ROWS = [[1, 1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 0, 1, 1, 0, 0], [1, 0, 1, 0, 1, 0, 1, 0]]


def trained(api, model, targets, **recipe):
    dataset = {"inputs": ROWS[: len(targets)], "targets": targets}
    return api.post(api.create(model=model, dataset=dataset, seed=1, **recipe), "train")


@pytest.mark.parametrize("model", ["hamming", "bam"])
@pytest.mark.parametrize("digits", [[7, 0, 3], [2, 1]])
def test_digits_name_classes(api, model, digits):
    assert api.post(trained(api, model, digits), "predict", inputs=ROWS[: len(digits)])["labels"] == digits


@pytest.mark.parametrize(
    ("classes", "given", "told"),
    [
        (["a", "b"], ["z"], "targets is 'z', but the classes of these data are a, b."),
        ([4, 5, 6], [1], "targets is 1, but the classes of these data are 4, 5, 6."),
        ([[1, 0], [1, 1]], [1, "z"], "targets: row 1, column 2 is 'z'"),
    ],
)
def test_a_bad_partner_is_refused_by_name(api, classes, given, told):
    path = f"/networks/{trained(api, 'hamming', classes)['id']}/patterns"
    assert told in api.request("POST", path, {"inputs": [1] * 8, "targets": given}).json()["detail"]


def test_quantities_are_not_rounded_into_a_pattern(api):
    answer = api.post(trained(api, "associator", [1, 2, 3]), "predict", inputs=ROWS)
    assert answer["outputs"] == [[14], [16], [18]]
    assert answer["outcomes"] == ["blend"] * 3


def test_weights_set_by_hand_have_valleys_of_their_own(api):
    network = api.create(model="hopfield", dataset={"inputs": [[1, -1]]})
    assert api.post(network, "predict", inputs=[[-1, -1]])["outcomes"] == ["empty"]
    api.patch(network, weights={"W": [[0, -1], [-1, 0]]})
    assert api.post(network, "predict", inputs=[[-1, -1]])["outcomes"] == ["spurious"]


@pytest.mark.parametrize("seed", range(8))
def test_the_uneven_example_opens_with_its_frequencies_learned(seed):
    """Without the help of its hidden units, the divergence stays above 0.5."""
    network = notebook.create(model="boltzmann", seed=seed, **Boltzmann.examples["Uneven frequencies"]).opened()
    patterns = [[-1, -1, -1], [-1, 1, 1], [1, -1, 1], [1, 1, -1]]
    assert network.metrics["error"] < 0.25
    assert network.predict(patterns)[0].tolist() == patterns


def test_long_energies_leave_room_for_the_name_of_their_axis():
    def left(lowest):
        return Chart("", Scale(""), Scale(""), [Curve("energy", "", [0, 1], [0, lowest], "line")]).x.start

    assert left(-5) < left(-500_000) < left(-50_000)  # the largest are written short, as −5e5


def test_a_basin_of_one_state_reads_well():
    network = notebook.train(notebook.create(model="hopfield", dataset="six_units", settings={"update": "synchronous"}))
    captions = [strip.caption.render() for strip in analyse(network, "state_space", Asked()).strips]
    assert any(caption.startswith("Pattern 2: basin of 1,") for caption in captions)
