import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut
from sklearn.neighbors import KernelDensity

from app.engine.messages import Refusal
from app.figures.parzen import left_out_scores
from app.lab import editing, notebook
from app.lab.data import Shelf
from app.lab.requests import Edit

RNG = np.random.default_rng(0)
POINTS = RNG.random((60, 2))
SIDES = np.where(np.hypot(*(POINTS - 0.4).T) < 0.35, 1, -1)
DISC = {"inputs": POINTS.tolist(), "targets": SIDES.tolist()}


def bumps(weights, rows):
    return np.exp(-((rows[:, None] - weights["centres"]) ** 2).sum(axis=2) / (2 * weights["variances"]))


def silva(**settings):
    chosen = {"centres": 2, "centre_rows": "positive"} | settings
    return notebook.create(model="rbf", dataset=DISC, preset="silva", settings=chosen, seed=1)


@pytest.mark.parametrize("rows", ["all", "positive", "negative"])
def test_centres_are_scikit_learns_and_variances_are_their_clusters(rows):
    own = POINTS[{"all": SIDES != 0, "positive": SIDES > 0, "negative": SIDES < 0}[rows]]
    weights = notebook.step(silva(centres=3, centre_rows=rows), unit="epoch", count=30).run.weights
    peer = KMeans(3, init=own[:3], n_init=1, tol=0).fit(own)
    np.testing.assert_allclose(weights["centres"], peer.cluster_centers_)
    np.testing.assert_allclose(weights["variances"], [own[peer.labels_ == it].var(axis=0).sum() for it in range(3)])


def test_the_delta_rule_matches_plain_numpy_once_the_centres_have_settled():
    network = silva()
    first = network.run.weights
    while not network.run.state["passes"][1]:
        notebook.step(network, unit="epoch")
    placed = network.run.weights
    np.testing.assert_array_equal(placed["W"], first["W"])
    weights = np.append(placed["W"], placed["b"])
    for g, t in zip(np.column_stack([bumps(placed, POINTS), np.ones(60)]), SIDES, strict=True):
        weights += 0.01 * (t - weights @ g) * g
    after = notebook.step(network, unit="epoch").run.weights
    np.testing.assert_allclose(np.append(after["W"], after["b"]), weights)


def test_the_error_standing_still_during_k_means_does_not_end_training():
    network = editing.edited(silva(), Edit(weights={"W": [[0, 0]], "b": [0]}), Shelf())
    assert notebook.train(network).stopped_by == "min_error_change"
    assert network.metrics["accuracy"] > 0.85


def test_least_squares_is_scikit_learns_even_when_chosen_in_mid_epoch():
    network = notebook.step(silva(centres=5), count=60 * 20 + 7)
    network = editing.edited(network, Edit(settings={"output_rule": "least_squares"}), Shelf())
    weights = notebook.train(network, min_error_change=None).run.weights
    peer = LinearRegression().fit(bumps(weights, POINTS), SIDES)
    np.testing.assert_allclose(np.append(weights["W"], weights["b"]), [*peer.coef_, peer.intercept_])
    assert network.stopped_by == "stable"


def test_two_given_bumps_solve_xor_with_the_textbooks_weights():
    """g = exp(−‖x − c‖²) on (1, 1) and (0, 0) needs w = −1 / (1 − 1/e)², about −2.5, and b = 2.84."""
    given = {"centres": [[1, 1], [0, 0]], "variances": [0.5, 0.5]}
    network = notebook.create(model="rbf", dataset="xor", settings={"k_means": False}, weights=given)
    weights = notebook.train(network).run.weights
    np.testing.assert_allclose(weights["W"], -1 / (1 - 1 / np.e) ** 2)
    assert weights["b"] == pytest.approx(2.84, abs=0.005)


def test_jacobians_match_finite_differences():
    run = notebook.train(notebook.create(model="rbf", dataset="iris", seed=1)).run
    rows = run.examples.inputs[::30]
    slopes = [(run.respond(rows + it) - run.respond(rows - it)) / 2e-6 for it in 1e-6 * np.eye(4)]
    np.testing.assert_allclose(run.model.jacobians(run.new_machine(), rows), np.stack(slopes, axis=2), atol=1e-6)


@pytest.mark.parametrize(
    ("dataset", "settings", "cause"),
    [
        ("xor", {"centres": 3, "centre_rows": "positive"}, "only 2 rows"),
        ("sine", {"centre_rows": "positive"}, "targets that are classes"),
        ("iris", {"centre_rows": "positive", "centre_output": 4}, "from 1 to 3"),
    ],
)
def test_centres_that_cannot_be_placed_are_refused(dataset, settings, cause):
    with pytest.raises(Refusal, match=cause):
        notebook.create(model="rbf", dataset=dataset, settings=settings)


def pnn(dataset, **settings):
    return notebook.train(notebook.create(model="pnn", dataset=dataset, settings=settings, seed=1))


@pytest.mark.parametrize(("sigma", "chance"), [(0.5, 0.5987), (0.01, 1)])
def test_the_nearer_class_wins_even_when_both_windows_underflow(sigma, chance):
    outputs, labels = pnn({"inputs": [0, 1], "targets": ["A", "B"]}, sigma=sigma).predict([[0.6]])
    assert (outputs[0, 0], labels) == (pytest.approx(chance, abs=5e-5), ["B"])


@pytest.mark.parametrize("priors", ["rows", "equal"])
def test_probabilities_are_bayes_over_scikit_learns_densities(priors):
    classes, queries = np.digitize(POINTS[:, 0], [0.2, 0.5]), RNG.random((9, 2))
    network = pnn({"inputs": POINTS.tolist(), "targets": (classes + 5).tolist()}, sigma=0.2, priors=priors)
    densities = np.exp(
        [KernelDensity(bandwidth=0.2).fit(POINTS[classes == it]).score_samples(queries) for it in range(3)]
    )
    joint = densities.T * (np.bincount(classes) if priors == "rows" else 1)
    outputs, labels = network.predict(queries.tolist())
    np.testing.assert_allclose(outputs, joint / joint.sum(axis=1, keepdims=True))
    assert (labels, network.stopped_by) == ((joint.argmax(axis=1) + 5).tolist(), "stable")


def test_the_width_chart_leaves_each_row_out():
    right = [
        np.sign(np.exp(-((POINTS[rest] - POINTS[one]) ** 2).sum(axis=1) / (2 * 0.15**2)) @ SIDES[rest]) == SIDES[one]
        for rest, one in LeaveOneOut().split(POINTS)
    ]
    assert left_out_scores(pnn(DISC).data, "rows", np.array([0.15])) == pytest.approx(np.mean(right))
