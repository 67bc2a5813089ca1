import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from tests.analysis.reading import analysis, arrays, plain_layers, points

AND = {"inputs": [[1, 1], [1, 0], [0, 1], [0, 0]], "targets": [1, -1, -1, -1]}
XOR_INPUTS, XOR_TARGETS = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
XOR = {"inputs": XOR_INPUTS, "targets": XOR_TARGETS}


def adaline(api, dataset=AND, preset="fausett", **settings):
    return api.create(model="adaline", dataset=dataset, preset=preset, seed=3, settings=settings)


def optimum(found, inputs):
    return [found["readings"][part] for part in (*(f"W1.0.{at}" for at in range(inputs)), "b1.0")]


def test_the_optimum_of_and_is_fausetts(api):
    found = analysis(api, adaline(api), "bowl")
    assert optimum(found, 2) == pytest.approx([1, 1, -1.5], abs=1e-9)
    assert 4 * found["readings"]["least_error"] == pytest.approx(1, abs=1e-9)
    assert points(found, "optimum")[0] == pytest.approx([1, 1])
    assert np.min(found["charts"][0]["field"]["values"]) == pytest.approx(0.25)


@pytest.mark.parametrize("lesions", [{}, {"n0.1": "cut"}, {"W1.0.1": "cut"}])
def test_the_optimum_is_scikit_learns_regression_on_the_inputs_that_are_left(api, lesions):
    random = np.random.default_rng(0)
    inputs, targets = random.normal(size=(60, 4)) * [1, 10, 100, 0.1], random.normal(size=60)
    network = api.patch(adaline(api, {"inputs": inputs.tolist(), "targets": targets.tolist()}), lesions=lesions)
    left = [0, 2, 3] if lesions else [0, 1, 2, 3]
    fit = LinearRegression().fit(inputs[:, left], targets)
    found = analysis(api, network, "bowl")
    assert np.take(optimum(found, 4), [*left, 4]) == pytest.approx([*fit.coef_, fit.intercept_], abs=1e-9)
    assert found["readings"]["least_error"] == pytest.approx(np.mean((fit.predict(inputs[:, left]) - targets) ** 2))


def test_of_many_optima_it_shows_the_one_that_descent_reaches(api):
    network = adaline(api, {"inputs": [[1, 1], [2, 2], [0, 0]], "targets": [0.5, 2, 0.2]}, batch_size=None)
    expected = optimum(analysis(api, network, "bowl"), 2)
    reached = arrays(api.post(network, "step", unit="epoch", count=3000))
    assert [*reached["W1"][0], *reached["b1"]] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("preset", "limit"), [("fausett", 2 / 3), ("notes", 1 / 3)])
@pytest.mark.parametrize("share", [0.3, 0.98, 1.02])
def test_the_stable_range_says_what_a_step_does_to_the_longest_rows_error(api, preset, limit, share):
    network = adaline(api, preset=preset, learning_rate=share * limit)
    found, misses = analysis(api, network, "bowl"), []
    for _step in range(2):
        misses.append(abs(1 - api.post(network, "predict", inputs=[[1, 1]])["outputs"][0][0]))
        api.post(network, "step")
    assert found["readings"]["stable_below"] == pytest.approx(limit)
    assert points(found, "now", chart=1)[0] == pytest.approx([share * limit, misses[1] / misses[0]])
    assert (misses[1] < misses[0]) == (share < 1)


def test_the_path_is_where_the_weights_were_across_an_edit_an_undo_and_a_rewind(api):
    def place(state):
        return [state["weights"]["W1"][0][1], state["weights"]["b1"][0]]

    def path():
        return points(analysis(api, network, "bowl", across="W1.0.1", up="b1.0"), "path").tolist()

    network = adaline(api)
    been = [place(network), *(place(api.post(network, "step")) for _step in range(6))]
    assert path() == been
    edited = [*been[:-1], place(api.patch(network, weights={"b1": [2.0]}))]
    edited += [place(api.post(network, "step")) for _step in range(5)]
    assert path() == edited
    api.post(network, "rewind", step=3)
    assert path() == been[:4]
    api.post(network, "rewind", step=11)
    api.post(network, "undo", discard_future=True)
    been += [place(api.post(network, "step")) for _step in range(5)]
    assert path() == been


def test_the_path_of_a_long_run_is_short_and_runs_from_its_start_to_now(api):
    first = api.create(model="mlp", dataset="xor", seed=1)
    last = api.post(first, "step", unit="epoch", count=300_000)
    path = points(analysis(api, first, "error_slice"), "path").tolist()
    assert 100 < len(path) < 250
    assert [path[0], path[-1]] == [first["weights"]["W1"][0], last["weights"]["W1"][0]]


def test_the_slice_is_the_error_of_a_plain_network(api):
    network = api.post(api.create(model="mlp", dataset=XOR, seed=2), "step", unit="epoch", count=30)
    field = analysis(api, network, "error_slice", across="W2.0.3", up="b1.1")["charts"][0]["field"]
    weights = arrays(network)
    for (row, column), error in np.ndenumerate(field["values"]):
        weights["W2"][0, 3], weights["b1"][1] = field["x"][column], field["y"][row]
        assert error == pytest.approx(np.mean((plain_layers(weights, XOR_INPUTS)[-1][:, 0] - XOR_TARGETS) ** 2) / 2)


def test_the_optimum_stays_where_it_is_when_training_diverges(api):
    network = adaline(api, learning_rate=5)
    assert api.post(network, "train")["status"] == "diverged"
    found = analysis(api, network, "bowl")
    assert optimum(found, 2) == pytest.approx([1, 1, -1.5], abs=1e-9)
    assert found["readings"]["least_error"] == pytest.approx(0.25)
