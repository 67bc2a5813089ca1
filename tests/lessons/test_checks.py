"""Goals and typed numbers, against values worked out by hand or in plain NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.lab import notebook
from app.lab.checks.check import Check
from app.lab.checks.measures import MEASURES
from app.lab.checks.typed import TypedNumber
from app.lab.validation import refusing
from app.web.language import LANGUAGES

WIRED_OR = {"model": "perceptron", "dataset": "and", "weights": {"W1": [[3, 4]], "b1": [-1]}}
ENGLISH, PORTUGUESE = LANGUAGES.values()


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        ({"measure": "accuracy", "at_least": 0.5}, True),
        ({"measure": "accuracy", "at_least": 0.51}, False),
        ({"measure": "test_accuracy", "at_most": 1}, False),
        ({"measure": "hidden_neurons", "equals": 0}, True),
        ({"measure": "weights.W1.0.1", "at_least": 3.5, "at_most": 4}, True),
        ({"measure": "weights.W1.0.7", "is_not": 1}, False),
        ({"measure": "weights.W1", "equals": [[3, 4.05]], "within": 0.1}, True),
        ({"measure": "weights.W1", "equals": [3]}, False),
        ({"measure": "length.W1.0", "equals": 5}, True),
        ({"measure": "answer.outputs", "inputs": [[0, 0], [0, 1]], "equals": [0, 1]}, True),
        ({"measure": "answer.outputs", "inputs": [[0, 0, 0]], "equals": 0}, False),
        ({"measure": "settings.correction", "equals": "error"}, True),
        ({"measure": "status", "is_not": "ready"}, False),
        ({"measure": "diagnoses", "is_not": "diverged"}, True),
    ],
    ids=str,
)
def test_a_goal_is_met_only_by_what_the_network_has(goal, met):
    assert Check(**goal).on(notebook.create(**WIRED_OR)).met is met


def test_a_finding_says_what_was_asked_and_measured():
    found = Check(measure="accuracy", at_least=0.955).on(notebook.create(**WIRED_OR))
    assert (ENGLISH.say(found.asks), ENGLISH.say(found.measured)) == ("Accuracy: at least 95.5%", "50%")
    assert PORTUGUESE.say(found.asks) == "Acertos: no mínimo 95,5%"


@pytest.mark.parametrize("model", MODELS)
def test_every_measure_can_be_asked_of_every_model(model):
    network = notebook.create(model=model, seed=1, **{k: it for k, it in MODELS[model].example.items() if k != "seed"})
    for name, measure in MEASURES.items():
        found = Check(measure=name, **({"equals": "diverged"} if measure.words else {"equals": -1})).on(network)
        assert not found.met
        assert all(language.say(found.asks) and language.say(found.measured) for language in LANGUAGES.values())


def test_first_weights_are_hand_edits_unless_they_came_with_the_task():
    untouched = Check(measure="hand_edits", equals=0)
    assert untouched.on(notebook.create(model="perceptron", dataset="and")).met
    assert not untouched.on(notebook.create(**WIRED_OR)).met
    assert untouched.on(notebook.create(**WIRED_OR), WIRED_OR["weights"]).met


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"measure": "acuracy", "at_least": 1}, "Choose from accuracy"),
        ({"measure": "settings.speed", "equals": 1}, "is not known"),
        ({"measure": "accuracy"}, "Give one of these"),
        ({"measure": "accuracy", "at_least": 95}, "write 95% as 0.95"),
        ({"measure": "epoch", "at_least": 2, "at_most": 1}, "nothing can meet"),
        ({"measure": "status", "equals": "done"}, "must be one of ready"),
        ({"measure": "answer.outputs", "equals": 1}, "Give inputs"),
    ],
    ids=str,
)
def test_a_goal_that_makes_no_sense_is_refused(goal, words):
    with pytest.raises(Refusal, match=words), refusing():
        Check(**goal)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.floats(0.5, 2), min_size=3, max_size=3))
def test_a_typed_change_of_weight_is_the_delta_rules(numbers):
    x, w, rate = numbers
    data, start = {"inputs": [x], "targets": [9.5]}, {"W1": [[w]], "b1": [0]}
    network = notebook.create(model="adaline", dataset=data, weights=start, settings={"learning_rate": rate})
    question, change = TypedNumber(measure="weights.W1.0.0", after={}, change=True), rate * (9.5 - w * x) * x
    verdicts = [question.judge(typed, network) for typed in (change, change + 0.005, -change, change + 1)]
    assert verdicts == ["right", "near", "wrong_sign", "wrong"]
    np.testing.assert_array_equal(network.run.weights["W1"], [[w]])
