"""Every line of a layered network's step works out, whatever the settings."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.arithmetic.step import Step
from app.engine.arithmetic.writing import Pen
from app.engine.model import Task
from app.engine.registry import MODELS
from app.engine.run import Examples, Run
from tests.arithmetic.checks import check_formulas, check_step, lines_of


def run_of(name, preset=None, inputs=3, outputs=2, rows=5, seed=1, **chosen):
    task, kind, random = Task(inputs, outputs, rows, classes=True), MODELS[name], np.random.default_rng(seed)
    model = kind(kind.settle(chosen, preset, task), task)
    targets = np.eye(outputs)[random.integers(outputs, size=rows)]
    if model.answers_in_levels and model.output_range[0] < 0:
        targets = 2 * targets - 1
    return Run(model, Examples(random.uniform(-1, 1, (rows, inputs)), targets), seed)


def on_a_calculator(numbers):
    """Python's reading of the written text, which knows nothing of the terms behind it."""
    text = numbers.translate(str.maketrans({"−": "-", "·": "*", "^": "**", "½": "0.5", "√": "sqrt"}))
    return eval(text, {**vars(math), "ln": math.log, "sgn": np.sign, "clip": np.clip})


def check_steps(run, count):
    for _ in range(count):
        before = run.copy()
        run.advance(run.step + 1)
        phases = before.model.explain(Step(before)).phases
        check_step(phases, before.weights, run.weights)
        for line in lines_of(phases):
            sides = Pen().sides(line)
            if sides.numbers and "⋯" not in sides.numbers:
                assert on_a_calculator(sides.numbers) == pytest.approx(line.result.value, rel=1e-9, abs=1e-13), sides


@pytest.mark.parametrize("preset", [None, "notes", "hagan", "fausett", "silva"])
@pytest.mark.parametrize("name", ["mcculloch_pitts", "perceptron", "adaline", "madaline", "mlp"])
def test_every_book(name, preset):
    check_steps(run_of(name, preset), 7)


ACTIVATIONS = ["tanh", "sigmoid", "relu", "linear", "siebert"]
ENDINGS = [
    *((output, loss) for output in [*ACTIVATIONS, "softmax"] for loss in ("squared", "half_squared")),
    ("sigmoid", "cross_entropy"),
    ("softmax", "cross_entropy"),
]


@pytest.mark.parametrize(("output", "loss"), ENDINGS)
@pytest.mark.parametrize("lesions", [{}, {"n2.1": "cut", "n1.0": "cut", "n0.2": "cut"}])
def test_every_output_and_loss(output, loss, lesions):
    run = run_of("mlp", outputs=3, hidden=[3], output_activation=output, loss=loss, slope=0.7)
    run.change(lesions=lesions)
    check_steps(run, 4)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.fixed_dictionaries(
        {
            "hidden": st.sampled_from([[], [2], [2, 2]]),
            "activation": st.sampled_from(ACTIVATIONS),
            "optimizer": st.sampled_from(["sgd", "smoothing", "adam", "rprop", "newton", "levenberg_marquardt"]),
            "bias_notation": st.sampled_from(["bias", "threshold"]),
            "batch_size": st.sampled_from([1, 2, None]),
            "batch_reduction": st.sampled_from(["mean", "sum"]),
            "momentum": st.sampled_from([0, 0.5]),
            "past_momentum": st.sampled_from([[], [0.2, -0.1]]),
            "layer_rates": st.sampled_from([[], [0.3]]),
            "update_before_deltas": st.booleans(),
            "train_bias": st.booleans(),
            "l1": st.sampled_from([0, 0.01]),
            "l2": st.sampled_from([0, 0.02]),
            "weight_noise": st.sampled_from([0, 0.05]),
            "weight_limit": st.sampled_from([None, 0.4]),
        }
    ),
    st.sampled_from([{}, {"W1.0.1": "cut", "b1.1": "frozen"}, {"n1.0": "frozen"}]),
)
def test_any_mix_of_methods(chosen, lesions):
    run = run_of("mlp", inputs=2, rows=3, **chosen)
    run.change(lesions=lesions)
    run.advance(6)
    check_steps(run, 3)


@pytest.mark.parametrize("name", ["adaline", "mlp"])
@pytest.mark.parametrize("rows", [16, 37])
def test_a_batch_changes_weights_only_at_its_last_row(name, rows):
    run = run_of(name, rows=rows, batch_size=None)
    run.advance(rows - 2)
    waiting = run.model.explain(Step(run))
    assert "only the cursor moves" in waiting.note.render()
    assert "changes" not in [phase.name for phase in waiting.phases]
    check_steps(run, 3)


def test_a_repeated_row_says_so():
    run = run_of("adaline", row_tolerance=1e-6)
    assert "shown again" in run.model.explain(Step(run)).note.render()
    check_steps(run, 3)


def test_long_sums_are_cut_short_and_still_work_out():
    run = run_of("mlp", inputs=20, outputs=9, hidden=[10], output_activation="softmax")
    check_steps(run, 1)
    sides = Pen().sides(run.model.explain(Step(run)).phases[0].about("n1.9")[0])
    assert sides.formula == "Σ[i] w1[10,i]·x[i] + b1[10]"
    assert sides.numbers.count("·") == 4


def test_any_row_can_be_followed_forwards():
    run, inputs = run_of("mlp", hidden=[3, 2]), np.array([0.3, -2.0, 1.0])
    phases = run.model.explain_answer(run, inputs)
    check_formulas(phases)
    assert [line.result.value for line in lines_of(phases[-1:])] == run.respond(inputs[None])[0].tolist()
