"""What the theory promises, against plain references."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.answers import Options
from app.engine.memories.states import exact_frequencies, numbers_of, sampled_states
from app.lab import arithmetic, notebook
from app.lab.analyses.registry import analyse
from app.lab.analyses.report import Asked
from app.lab.network import Goal
from tests.arithmetic.checks import check_formulas, check_step

quick = settings(max_examples=40, deadline=None, derandomize=True)
seeds = st.integers(0, 2**32).map(np.random.default_rng)
rules = st.sampled_from(["outer_product", "pseudo_inverse"])
hopfields = st.fixed_dictionaries(
    {
        "rule": rules,
        "normalise": st.booleans(),
        "self_connections": st.booleans(),
        "tie": st.sampled_from(["keep", "fire"]),
        "unit_values": st.sampled_from(["bipolar", "binary"]),
        "unit_order": st.sampled_from(["in_order", "random"]),
    }
)


def signs(random, *shape):
    return random.choice([-1.0, 1.0], shape)


def filled(model, inputs, targets=None, **chosen):
    dataset = {"inputs": inputs.tolist(), "targets": None if targets is None else targets.tolist()}
    return notebook.train(notebook.create(model=model, dataset=dataset, settings=chosen, seed=1))


def recall_of(network, probe):
    model = network.model
    return model.recall(model.held(network.run), probe, model.options_class())


@quick
@given(seeds, hopfields, st.integers(1, 8), st.integers(2, 24))
def test_asynchronous_energy_never_rises(random, chosen, count, units):
    network = filled("hopfield", signs(random, count, units), **chosen)
    recall, weights = recall_of(network, signs(random, units)), network.run.weights["W"]
    states = [recall.state_after(done) for done in range(len(recall) + 1)]
    energies = [-state @ weights @ state / 2 for state in states]
    np.testing.assert_allclose(recall.energies, energies, atol=1e-9)
    assert np.diff(energies).max() <= 1e-9
    assert recall.period == 1


@quick
@given(seeds, st.booleans())
def test_recall_equals_a_plain_loop_whatever_the_rounding_of_1_over_n(random, normalise):
    patterns, probe = signs(random, 4, 15), signs(random, 15)
    weights, state = patterns.T @ patterns - 4 * np.eye(15), probe.copy()
    for unit in list(range(15)) * 20:
        state[unit] = np.sign(weights[unit] @ state) or state[unit]
    assert filled("hopfield", patterns, normalise=normalise).predict([probe.tolist()])[0].tolist() == [state.tolist()]


@quick
@given(seeds)
def test_the_bams_energy_never_rises(random):
    recall = recall_of(filled("bam", signs(random, 5, 9), signs(random, 5, 7)), signs(random, 9))
    assert (np.diff(recall.energies).max(), recall.period) == (0, 1)


@quick
@given(seeds, st.sampled_from(["hopfield", "bam", "associator", "hamming"]), rules, st.integers(0, 3))
def test_forgetting_undoes_storing_to_the_last_bit(random, model, rule, index):
    inputs = random.normal(size=(4, 7)) if model == "associator" else signs(random, 4, 7)
    targets = signs(random, 4, 3) if model in ("bam", "associator") else None
    chosen = {"rule": rule, "normalise": True} if model in ("hopfield", "associator") else {}
    network = filled(model, inputs, targets, **chosen)
    before = network.run.weights
    network.run.store(signs(random, network.model.width))
    network.run.forget(4)
    np.testing.assert_equal(network.run.weights, before)
    network.run.forget(index)
    kept = np.arange(4) != index
    never_stored = filled(model, inputs[kept], None if targets is None else targets[kept], **chosen)
    np.testing.assert_equal(network.run.weights, never_stored.run.weights)


@quick
@given(seeds, rules, st.integers(1, 6))
def test_orthonormal_keys_are_recalled_exactly_and_mixtures_are_interpolated(random, rule, count):
    keys, values = np.linalg.qr(random.normal(size=(6, 6)))[0][:count], random.normal(size=(count, 3))
    network, mixture = filled("associator", keys, values, rule=rule), random.random(count)
    np.testing.assert_allclose(network.predict(keys.tolist())[0], values, atol=1e-12)
    np.testing.assert_allclose(network.predict([(mixture @ keys).tolist()])[0][0], mixture @ values, atol=1e-12)
    assert not network.diagnoses()


@quick
@given(seeds)
def test_the_hamming_net_finds_the_nearest_pattern(random):
    patterns, probes = signs(random, 9, 20), signs(random, 5, 20)
    nearest = [min(range(9), key=lambda at: np.sum(patterns[at] != probe)) for probe in probes]
    assert filled("hamming", patterns).predict(probes.tolist())[1] == nearest


@pytest.mark.parametrize(
    ("model", "chosen"),
    [
        ("hopfield", {"rule": "pseudo_inverse", "self_connections": True}),
        ("hopfield", {"normalise": True, "unit_values": "binary", "tie": "fire"}),
        ("hopfield", {"update": "synchronous"}),
        ("associator", {"rule": "pseudo_inverse", "output": "threshold"}),
        ("hamming", {"normalise": True}),
    ],
)
def test_other_settings_are_explained_rightly_too(model, chosen):
    rows = (signs(np.random.default_rng(3), 9, 7) > 0).astype(int).tolist()
    network = notebook.create(model=model, dataset={"inputs": rows}, settings=chosen, seed=1)
    for step in range(1, 10):
        worked = arithmetic.last_step(network.reach(Goal(until_step=step)))
        check_step(worked.phases, {name: old for name, old, _new in worked.weights()}, network.run.weights)
    check_formulas(arithmetic.answer_to(network, np.array([1.0, 0, 0, 1, 1, 0, 1])))


def test_capacity_collapses_near_014_patterns_for_each_unit():
    network = notebook.create(model="hopfield", dataset="shapes_20", seed=1)
    curve = analyse(network, "recall_load", Asked()).charts[0].curves[0]
    assert curve.ys[curve.xs < 0.1].min() > 0.95
    assert curve.ys[curve.xs > 0.21].max() < 0.15
    assert 0.13 < np.interp(-0.5, -curve.ys, curve.xs) < 0.19  # finite nets hold a little more than 0.138


def test_the_basins_of_a_small_net_divide_its_states():
    report = analyse(notebook.train(notebook.create(model="hopfield", dataset="six_units")), "state_space", Asked())
    places = [place for curve in report.charts[1].curves for place in zip(curve.xs, curve.ys, strict=True)]
    assert sorted(places) == list(itertools.product(range(8), repeat=2))
    names = sorted(strip.caption.values["name"].render() for strip in report.strips)
    assert names == [f"{kind} {number}" for kind in ("Inverse of pattern", "Pattern") for number in (1, 2, 3)]


def plain_frequencies(weights, temperature=1.0):
    states = np.array(list(itertools.product([-1, 1], repeat=len(weights["b"]))))
    odds = np.array([np.exp((s @ weights["W"] @ s / 2 + weights["b"] @ s) / temperature) for s in states])
    return odds / odds.sum()


@pytest.mark.parametrize("temperature", [1.0, 3.0])
def test_boltzmann_frequencies_match_exact_enumeration(temperature):
    random = np.random.default_rng(0)
    links = np.triu(random.normal(0, 0.6, (5, 5)), 1)
    given_weights = {"W": (links + links.T).tolist(), "b": random.normal(0, 0.4, 5).tolist()}
    network = notebook.create(model="boltzmann", dataset="uneven", weights=given_weights, seed=1)
    model, held = network.model, network.model.held(network.run)
    exact = plain_frequencies(network.run.weights, temperature).reshape(8, 4).sum(axis=1)
    seen = np.bincount(numbers_of(sampled_states(model, held, temperature, 100, 1000)), minlength=8)
    np.testing.assert_allclose(seen / seen.sum(), exact, atol=0.01)
    np.testing.assert_allclose(exact_frequencies(model, held, temperature), exact)


def test_the_boltzmann_machine_learns_frequencies_and_reports_their_divergence():
    network = notebook.create(model="boltzmann", dataset="uneven", seed=1)
    first = network.metrics["error"]
    learned = plain_frequencies(notebook.train(network).run.weights).reshape(8, 4).sum(axis=1)[[0, 3, 5, 6]]
    wanted = np.array([0.4, 0.3, 0.2, 0.1])
    assert network.metrics["error"] == pytest.approx(wanted @ np.log(wanted / learned))
    assert network.metrics["error"] < first / 5


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_boltzmann_machine_learns_the_4_2_4_encoder(seed):
    network = notebook.train(notebook.create(model="boltzmann", dataset="encoder", seed=seed))
    given_input = plain_frequencies(network.run.weights).reshape(16, 16, 4)[[8, 4, 2, 1]]
    assert given_input.sum(axis=2).argmax(axis=1).tolist() == [8, 4, 2, 1]
    assert sorted(given_input.sum(axis=1).argmax(axis=1)) == [0, 1, 2, 3]
    assert network.predict(np.eye(4).tolist())[0].tolist() == np.eye(4).tolist()
    held = network.model.held(network.run)
    recall = network.model.recall(held, held.patterns[0, :4], Options())
    states = np.array([recall.state_after(done) for done in range(len(recall) + 1)])
    np.testing.assert_allclose(recall.energies, network.model.energies(held, states), atol=1e-9)
