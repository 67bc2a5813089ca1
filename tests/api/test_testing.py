import math
import statistics

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score, confusion_matrix, mean_absolute_percentage_error

from tests.client import Api

SERIES = [round(2 + math.sin(t / 2), 4) for t in range(40)]
WEIGHTS = {"W1": [[0.9, -0.3, 0.2]], "b1": [0.4]}


def stored(api, rows, **more):
    return api.call("POST", "/datasets/from-rows", {"rows": rows, **more})["id"]


def refusal(api, network, action, status=422, **body):
    answer = api.request("POST", f"/networks/{network['id']}/{action}", body)
    assert answer.status_code == status
    return answer.json()["detail"]


def test_hit_rate_and_confusion_agree_with_scikit_learn(api):
    iris, network = load_iris(), api.create(model="mlp", dataset="iris", seed=1)
    before = api.post(network, "step", unit="epoch", count=1)
    guesses = api.post(network, "predict", inputs=iris.data.tolist())
    found = api.post(network, "test", dataset="iris")
    truth = [found["confusion"]["classes"][at] for at in iris.target]
    assert (found["outputs"], found["labels"], found["desired_labels"]) == (
        guesses["outputs"],
        guesses["labels"],
        truth,
    )
    assert found["hit_rate"] == accuracy_score(truth, guesses["labels"]) < 1
    assert found["confusion"]["counts"] == confusion_matrix(truth, guesses["labels"]).tolist()
    assert found["rounded"] == np.eye(3)[np.argmax(found["outputs"], axis=1)].tolist()
    assert found["relative_error"] is None
    assert api.get(network) == before


def test_rows_without_labels_get_answers_and_no_score(api):
    network = api.create(model="perceptron", dataset="and_bipolar", weights={"W1": [[1, 1]], "b1": [-1]})
    found = api.post(network, "test", rows=[[1, 1], [1, -1]])
    assert (found["labels"], found["hit_rate"], found["confusion"]) == ([1, -1], None, None)


def test_relative_error_is_in_the_datas_units_and_leaves_zeros_out(api):
    rows = [[x, 100 + 30 * x] for x in (10.5, 20, 30, 45)]
    network = api.create(model="mlp", dataset=stored(api, rows), seed=1)
    api.post(network, "step", unit="epoch", count=20)
    test = [[12.5, 470], [25, -860], [40, 1290], [3, 0]]
    found = api.post(network, "test", dataset=stored(api, test))
    outputs = [row[0] for row in api.post(network, "predict", inputs=[[x] for x, _d in test])["outputs"]][:3]
    errors = [100 * abs(d - y) / abs(d) for (_x, d), y in zip(test, outputs, strict=False)]
    mean = 100 * mean_absolute_percentage_error([470, -860, 1290], outputs)
    assert found["relative_error"] == [
        pytest.approx({"mean": mean, "variance": statistics.variance(errors), "count": 3})
    ]
    assert found["relative_errors"][3] == [None]


def test_a_combination_of_bits_that_training_never_had_is_scored_without_a_matrix(api):
    data = {"inputs": [[0], [1], [1]], "targets": [[0, 0], [1, 1], [1, 1]]}
    network = api.create(model="perceptron", dataset=data, weights={"W1": [[1], [1]], "b1": [-0.5, -0.5]})
    found = api.post(network, "test", rows=[[1, 1, 1], [1, 0, 1]])
    assert (found["hit_rate"], found["confusion"]) == (0.5, None)


def test_test_data_must_be_given_once_and_be_ones_own(api):
    network = api.create(model="mlp", dataset="xor")
    assert "either dataset" in refusal(api, network, "test")
    assert "either dataset" in refusal(api, network, "test", dataset="xor", rows=[[0, 1]])
    assert "one of your sets" in refusal(api, network, "test", 404, dataset=stored(Api(api.client), [[0, 1], [1, 1]]))
    assert "time series" in refusal(api, network, "forecast")


def forecaster(api, values, **options):
    return api.create(model="adaline", dataset={"name": stored(api, values), "window": 3, **options}, weights=WEIGHTS)


def by_hand(series, start, steps, own):
    past, forecasts = series[: start - 1], []
    for moment in range(start, start + steps):
        forecasts.append(0.9 * past[-1] - 0.3 * past[-2] + 0.2 * past[-3] + 0.4)
        past.append(forecasts[-1] if own or moment > len(series) else series[moment - 1])
    return pytest.approx(forecasts)


@pytest.mark.parametrize("past", ["true", "own"])
def test_forecasts_agree_with_a_plain_loop(api, past):
    held_out = api.post(forecaster(api, SERIES, test_share=0.25), "forecast", past=past)
    continued = api.post(forecaster(api, SERIES[:30]), "forecast", past=past, rows=SERIES[30:])
    assert held_out == continued
    assert (held_out["moments"], np.ravel(held_out["desired"]).tolist()) == (list(range(31, 41)), SERIES[30:])
    assert np.ravel(held_out["predicted"]).tolist() == by_hand(SERIES, 31, 10, past == "own")
    mean = 100 * mean_absolute_percentage_error(SERIES[30:], held_out["predicted"])
    assert held_out["relative_error"][0]["mean"] == pytest.approx(mean)

    beyond = api.post(forecaster(api, SERIES), "forecast", past=past, start=38, steps=6)
    assert np.ravel(beyond["predicted"]).tolist() == by_hand(SERIES, 38, 6, past == "own")
    assert len(beyond["desired"]) == 3


def test_a_test_of_a_series_is_its_forecast_from_true_values(api):
    found = api.post(forecaster(api, SERIES[:30]), "test", rows=SERIES[30:])
    assert np.ravel(found["outputs"]).tolist() == by_hand(SERIES, 31, 10, own=False)


def test_forecasts_that_cannot_be_made_are_refused(api):
    network = forecaster(api, SERIES)
    assert "from 4 to 41" in refusal(api, network, "forecast", start=3)
    api.patch(network, weights={"W1": [[1e6, 0, 0]]})
    assert "without bound at step 9" in refusal(api, network, "forecast", steps=1000)
    driven = stored(
        api, [[t % 3, it] for t, it in enumerate(SERIES)], layout={"roles": ["input", "target"], "series": True}
    )
    network = api.create(model="adaline", dataset=driven)
    assert api.post(network, "forecast")["moments"] == [41]
    assert "only 3 steps" in refusal(api, network, "forecast", start=39, steps=4)


def test_a_map_on_rows_with_classes_gets_a_hit_rate(api):
    inputs, classes = [[0, 0], [0.1, 0], [1, 1], [0.9, 1]], ["a", "a", "b", "b"]
    network = api.create(
        model="kohonen", dataset={"inputs": inputs, "targets": classes}, settings={"grid": [1, 2]}, seed=1
    )
    api.post(network, "train")
    result = api.post(network, "test", rows=[[0, 0.1, "a"], [1, 0.9, "b"], [1, 1, "a"], [0.1, 0.1, "a"]])
    assert result["hit_rate"] == 0.75
