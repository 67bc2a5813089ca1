import numpy as np
import pytest

from app.engine.messages import Refusal
from app.lab import notebook


def create(dataset, seed=1, **settings):
    return notebook.create(model="reinforcement", dataset=dataset, seed=seed, settings=settings)


@pytest.mark.parametrize("seed", range(10))
def test_right_and_wrong_alone_teach_and_in_2000_steps(seed):
    network = notebook.step(create("and", seed), count=2000)
    assert network.predict([[0, 0], [0, 1], [1, 0], [1, 1]])[1] == [0, 0, 0, 1]


def test_each_step_is_the_reward_penalty_rule():
    network, verdicts = create("and"), set()
    for _step in range(40):
        before = np.append(*network.run.weights.values())
        run = notebook.step(network).run
        x, (y,), (reward,) = np.append(run.examples.inputs[run.last_row], 1), run.state["actions"], run.state["reward"]
        p = 1 / (1 + np.exp(-before @ x))
        assert reward == (y == x[0] * x[1])
        change = 0.5 * (y - p) * x if reward else 0.05 * 0.5 * (1 - y - p) * x
        np.testing.assert_allclose(np.append(*run.weights.values()), before + change)
        verdicts.add(reward)
    assert verdicts == {0, 1}


@pytest.mark.parametrize("seed", range(10))
def test_the_automaton_finds_the_best_arm(seed):
    network = notebook.step(create({"inputs": [[0.2, 0.7, 0.5, 0.4]]}, seed), count=20_000)
    (chances,) = network.run.weights["probabilities"]
    assert (chances[1] > 0.99, chances.sum()) == (True, pytest.approx(1))
    assert network.metrics["error"] == pytest.approx(0.3, abs=0.005)


def test_with_equal_penalties_arms_are_pulled_in_inverse_proportion_to_their_failures():
    """The known limit of the linear reward-penalty scheme."""
    network = notebook.step(create({"inputs": [[0.8, 0.4]]}, penalty_share=1), count=100_000)
    pulls, rewards = network.run.state["tallies"]
    np.testing.assert_allclose(pulls / pulls.sum(), [0.75, 0.25], atol=0.01)
    np.testing.assert_allclose(rewards / pulls, [0.8, 0.4], atol=0.01)


def test_xor_is_said_to_need_a_hidden_layer():
    assert [found.code for found in notebook.train(create("xor"), max_epochs=2000).diagnoses()] == ["not_separable"]


@pytest.mark.parametrize(
    ("dataset", "settings", "cause"),
    [
        ("sine", {}, "must be classes"),
        ("cloud", {}, "from 0 to 1"),
        ("arms", {"learning_rate": 2}, "at most 1"),
        ("and_bipolar", {"scaling": "none"}, "answer 0 or 1"),
    ],
)
def test_what_cannot_be_learned_from_reward_is_refused(dataset, settings, cause):
    with pytest.raises(Refusal, match=cause):
        create(dataset, **settings)


@pytest.mark.parametrize(("dataset", "codes"), [("digits", ["rare_reward"]), ("wine", [])])
def test_a_team_that_is_almost_never_rewarded_is_told_why(dataset, codes):
    network = notebook.step(create(dataset), count=4000)
    assert [found.code for found in network.diagnoses()] == codes
