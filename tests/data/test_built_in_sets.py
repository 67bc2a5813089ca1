from itertools import product

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

from app.data import built_in
from app.data.choice import DataChoice
from app.data.split import split
from app.engine.messages import Refusal
from app.lab import notebook

GATES = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "xor": lambda a, b: a != b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "xnor": lambda a, b: a == b,
    "x1": lambda a, b: a,
    "x2": lambda a, b: b,
    "not_x1": lambda a, b: not a,
    "not_x2": lambda a, b: not b,
    "x1_and_not_x2": lambda a, b: a and not b,
    "x2_and_not_x1": lambda a, b: b and not a,
    "x1_implies_x2": lambda a, b: b or not a,
    "x2_implies_x1": lambda a, b: a or not b,
    "false": lambda a, b: False,
    "true": lambda a, b: True,
}
# Stored networks keep only a generated set's options. If one of these moves, so do their data.
FINGERPRINTS = {
    "blobs": -48.657953316,
    "three_blobs": -10.775650155,
    "circles": -0.990033857,
    "double_moon": -36.908648648,
    "spiral": -1.609959055,
    "sine": 0.327490661,
    "t_against_h": 7.524631612,
    "letters": -205.105342819,
    "alphabet": 63.689669539,
    "numerals": 15.946378150,
}


def table(name, **options):
    made = built_in.make(DataChoice(name=name, **options))
    return np.column_stack([made.inputs, made.targets.values])


@pytest.mark.parametrize("gate", GATES)
def test_each_gate_has_its_truth_table_in_both_codings(gate):
    truth = np.array([[a, b, GATES[gate](a, b)] for a, b in product([0, 1], repeat=2)])
    np.testing.assert_array_equal(table(gate), truth)
    np.testing.assert_array_equal(table(f"{gate}_bipolar"), 2 * truth - 1)


@pytest.mark.parametrize("suffix", ["", "_bipolar"])
def test_a_perceptron_learns_14_of_the_16_gates(suffix):
    runs = {gate: notebook.create(model="perceptron", dataset=gate + suffix, seed=1) for gate in GATES}
    assert {gate for gate, run in runs.items() if notebook.train(run).status != "converged"} == {"xor", "xnor"}


@pytest.mark.parametrize("bits", [2, 3, 7])
def test_parity(bits):
    assert table("parity", bits=bits).tolist() == [[*row, sum(row) % 2] for row in product([0, 1], repeat=bits)]


def test_iris_is_fishers():
    iris = load_iris()
    np.testing.assert_array_equal(table("iris"), np.column_stack([iris.data, np.eye(3)[iris.target]]))


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_generated_sets_never_change(name):
    cells = table(name).ravel()
    assert np.cos(np.arange(len(cells))) @ cells == pytest.approx(FINGERPRINTS[name], abs=1e-8)


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_generated_sets_obey_size_noise_and_seed(name):
    assert len(table(name, size=37)) == 37
    assert not np.array_equal(table(name, noise=0), table(name, noise=0.5))
    assert not np.array_equal(table(name, seed=1), table(name, seed=2))


def test_an_option_that_a_set_does_not_take_is_refused():
    with pytest.raises(Refusal, match=r"dataset\.noise does not apply to xor"):
        notebook.create(model="mlp", dataset={"name": "xor", "noise": 0.1})


@pytest.mark.parametrize(
    "name", [it for it in built_in.BUILT_IN if built_in.make(DataChoice(name=it)).targets.low.size]
)
def test_the_default_mlp_improves_on_every_set(name):
    errors = notebook.step(notebook.create(model="mlp", dataset=name, seed=1), unit="epoch", count=200).history()[
        "error"
    ]
    assert errors[-1] < errors[0]


@pytest.mark.parametrize(("name", "load"), [("wine", load_wine), ("digits", load_digits)])
def test_bundled_sets_are_as_scikit_learn_has_them(name, load):
    peer = load()
    np.testing.assert_array_equal(table(name), np.column_stack([peer.data, np.eye(peer.target.max() + 1)[peer.target]]))


def test_letters_come_clean_and_then_damaged():
    pixels = table("letters", size=21, noise=0.1, missing=0.2)[:, :63].reshape(3, 7, 63)
    assert set(pixels[0].ravel()) == {-1, 1}
    assert set((pixels[1:] == -pixels[0]).sum(axis=2).ravel()) == {6}
    assert set((pixels[1:] == 0).sum(axis=2).ravel()) == {13}


@pytest.mark.parametrize("name", ["wine", "letters", "alphabet", "numerals", "digits"])
def test_the_default_mlp_learns_the_larger_sets(name):
    network = notebook.train(notebook.create(model="mlp", dataset={"name": name, "test_share": 0.25}, seed=1))
    assert network.status == "converged"
    assert network.metrics["test_accuracy"] > 0.9


@pytest.mark.parametrize(("name", "columns"), [("iris", (2, 3)), ("parity", (0, 1)), ("colours", (0, 1))])
def test_the_plot_opens_on_the_inputs_that_tell_the_classes_apart(name, columns):
    choice = DataChoice(name=name)
    assert split(built_in.make(choice), choice, "none" if name == "colours" else "any").telling_inputs == columns
