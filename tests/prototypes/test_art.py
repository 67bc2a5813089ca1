import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.messages import Refusal
from app.lab import arithmetic, notebook


def art(rows, preset=None, **chosen):
    return notebook.create(model="art", dataset={"inputs": np.asarray(rows).tolist()}, preset=preset, settings=chosen)


def test_fausetts_first_vector():
    network = notebook.step(art([[1, 1, 0, 0]], "fausett", max_categories=3, vigilance=1))
    nets = next(phase for phase in arithmetic.last_step(network).phases if phase.name == "nets")
    assert [line.result.value for (line,) in nets.groups()] == [0.4]
    np.testing.assert_allclose(network.run.weights["bottom_up"], [[2 / 3, 2 / 3, 0, 0]])
    assert network.run.weights["templates"].tolist() == [[1, 1, 0, 0]]


@pytest.mark.parametrize(
    ("vigilance", "templates"),
    [(0.4, [[1, 0, 0, 0], [0, 0, 0, 1]]), (0.7, [[1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 1]])],
)
def test_four_vectors_by_hand(vigilance, templates):
    network = art([[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]], "fausett", vigilance=vigilance)
    assert notebook.step(network, unit="epoch").run.weights["templates"].tolist() == templates


def plain_art(rows, vigilance, choice, rate=1):
    """The search as books tell it: by falling net, resetting until one matches."""
    templates = []
    for x in rows:
        nets = [np.minimum(x, t).sum() / (choice + t.sum()) for t in templates]
        for j in np.argsort(-np.round(nets, 12), kind="stable"):
            if np.minimum(x, templates[j]).sum() / x.sum() >= vigilance:
                templates[j] = rate * np.minimum(x, templates[j]) + (1 - rate) * templates[j]
                break
        else:
            templates.append(x)
    return templates


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 1000), st.sampled_from([0.3, 0.5, 0.8, 0.9, 0.99]))
def test_art1_and_fuzzy_art_match_a_plain_search(seed, vigilance):
    real = np.random.default_rng(seed).random((20, 9))
    binary = (real > 0.4)[(real > 0.4).any(axis=1)].astype(float)
    found = notebook.train(art(binary, "silva", vigilance=vigilance)).run.weights["templates"]
    np.testing.assert_array_equal(found, plain_art(binary, vigilance, 0.5))
    found = notebook.step(art(real, vigilance=vigilance, learning_rate=0.6), unit="epoch").run.weights["templates"]
    np.testing.assert_allclose(found, plain_art(np.hstack([real, 1 - real]), vigilance, 0.001, 0.6))


def test_a_row_of_zeros_is_refused_by_its_number():
    with pytest.raises(Refusal, match="Row 2 is all zeros"):
        art([[1, 0], [0, 0]])
    with pytest.raises(Refusal, match="Row 3 is all zeros"):
        art([[1, 0]]).predict([[1, 0], [0, 1], [0, 0]])


def test_with_no_free_category_a_row_is_left_out_openly():
    network = notebook.train(art(np.eye(3), max_categories=2))
    assert network.predict(np.eye(3).tolist())[1] == [0, 1, None]
    assert [found.code for found in network.diagnoses()] == ["no_free_category"]
    assert network.run.weights["templates"].tolist() == np.eye(3)[:2].tolist()


def test_the_search_tells_of_a_reset_before_resonance():
    rows = [[1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 1, 1], [1, 1, 1, 1, 0, 0, 0, 0]]
    network = notebook.step(art(rows, vigilance=0.7), count=3)
    search = network.model.last_search(network.run.state, np.array(rows[2], float))
    assert (search.tried, search.chosen, search.made) == ([0, 1], 1, False)
    assert search.templates[1].tolist() == rows[1]


@pytest.mark.parametrize("preset", [None, "silva"])
def test_minus_one_is_read_as_zero_even_where_it_never_varies(preset):
    network = notebook.train(art([[1, 1, -1], [1, -1, -1]], preset, vigilance=0.4))
    assert network.run.weights["templates"].tolist() == [[1, 0, 0]]
    assert network.predict([[1, -1, 1]])[1] == [0]
