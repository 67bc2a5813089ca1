import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from app.engine.registry import MODELS
from app.lab.analyses import following
from app.lab.analyses.registry import analyses_for
from app.lab.data import Shelf
from app.lab.editing import start
from app.lab.network import Goal
from app.lab.requests import NewNetwork
from app.web.language import LANGUAGES
from app.web.pages.analysis import AnalysisTab
from app.web.pages.bench import Bench
from app.web.pages.frames import Frames
from app.web.pages.view import View
from tests.analysis.reading import analysis

ONE_ROW = {"inputs": [[0.5]], "targets": [0.3]}
ZEROS = {"W1": [[0, 0]] * 3, "b1": [0] * 3, "W2": [[0] * 3], "b2": [0]}
TWO_BITS = {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[0, 0], [0, 1], [0, 1], [1, 0]]}
MARKUP = {"inputs": [[0], [1], [2]], "targets": ["<b>a</b>", "100%", "%(c)s"]}
RECIPES = {name: {"model": name, **model.example} for name, model in MODELS.items() if model.analyses} | {
    "small memory": {"model": "hopfield", "dataset": "six_units"},
    "swinging": {"model": "hopfield", "dataset": "six_units", "settings": {"update": "synchronous"}},
    "one row": {"model": "adaline", "dataset": ONE_ROW},
    "one row, hidden": {"model": "mlp", "dataset": ONE_ROW},
    "diverged": {"model": "adaline", "dataset": "iris", "settings": {"learning_rate": 900}},
    "diverged, hidden": {"model": "mlp", "dataset": "sine", "settings": {"learning_rate": 900, "activation": "linear"}},
    "no hidden layer": {"model": "mlp", "dataset": "xor", "settings": {"hidden": []}},
    "one hidden neuron": {"model": "mlp", "dataset": "xor", "settings": {"hidden": [1]}},
    "all zero": {"model": "mlp", "dataset": "xor", "settings": {"hidden": [3], "activation": "relu"}, "weights": ZEROS},
    "two bits": {"model": "mlp", "dataset": TWO_BITS, "settings": {"output_activation": "softmax"}},
    "markup": {"model": "mlp", "dataset": MARKUP},
    "derived": {"model": "adaline", "dataset": {"name": "circles", "derived": ["squares"]}},
    "pictures": {"model": "mlp", "dataset": "letters", "settings": {"hidden": [30, 20]}},
}


def network_of(recipe):
    return start(NewNetwork(**{"seed": 1} | recipe), Shelf()).reach(Goal(until_epoch=20))


def tab(network, language="en", **view):
    bench = Bench((network,), LANGUAGES[language], "", View(**view))
    return BeautifulSoup(Frames(bench.language).whole({"tab": AnalysisTab(bench)})["tab"], "html.parser")


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_each_is_drawn_with_labelled_axes_a_sentence_and_a_table_of_finite_numbers(recipe):
    network = network_of(recipe)
    assert analyses_for(network)
    for name in analyses_for(network):
        page = tab(network, "pt-BR", analysis=name)
        if name == "trials":  # pictures, not a chart
            assert len(page.select(".strips svg[aria-label]")) == 3 * len(page.select(".strips li")) > 0
        else:
            assert page.select("figure.chart .axes text.name"), (name, page.text)
            assert page.select("details table td")
        assert page.select_one(".comment p").text.strip()
        assert not page.select("figure b, td b")
        assert not re.search(r"\b(nan|inf)\b", re.sub('href="[^"]*"', "", str(page))), name


@pytest.mark.parametrize("model", [name for name, model in MODELS.items() if model.analyses])
def test_the_api_repeats_itself_and_changes_nothing(api, model):
    network, twin = (api.post(api.create(**{"seed": 1} | RECIPES[model]), "step", count=3) for _twice in range(2))
    for listed in api.get(network, "analyses"):
        assert analysis(api, network, listed["name"]) == analysis(api, twin, listed["name"])
    assert api.get(network) == network


def test_the_page_shows_the_apis_numbers(api):
    recipe = RECIPES["adaline"] | {"seed": 1}
    found = analysis(api, api.post(api.create(**recipe), "step", unit="epoch", count=20), "bowl", up="b1.0")
    page = tab(network_of(recipe), analysis="bowl", choices={"up": "b1.0"}, digits=15)
    readings = {cell["data-reading"]: float(cell.text.replace("−", "-")) for cell in page.select("[data-reading]")}
    now = [float(cell.text.replace("−", "-")) for cell in page.select_one("details tbody tr").select("td")]
    assert readings == pytest.approx(found["readings"])
    assert now == pytest.approx([found["charts"][0]["curves"]["now"][axis][0] for axis in "xy"])


@pytest.mark.parametrize(
    ("name", "choices", "status", "words"),
    [
        ("bowl", {}, 404, "It has: hidden_space"),
        ("error_slice", {"across": "W9.0.0"}, 422, "across is W9.0.0, but must be one of W1.0.0"),
        ("error_slice", {"across": "b1.0", "up": "b1.0"}, 422, "up is b1.0"),
        ("error_slice", {"sideways": "b1.0"}, 422, "sideways is not known"),
        ("hidden_space", {"layer": 2}, 422, "layer is 2"),
    ],
)
def test_the_api_refuses_what_does_not_fit(api, name, choices, status, words):
    answer = api.request("POST", f"/networks/{api.create(**RECIPES['mlp'])['id']}/analyses/{name}", choices)
    assert answer.status_code == status
    assert words in answer.json()["detail"]


def test_a_page_drops_choices_made_for_another_network():
    page = tab(network_of(RECIPES["mlp"]), analysis="error_slice", choices={"across": "W7.0.0", "layer": "3"})
    assert page.select_one("#choice-across [selected]")["value"] == "W1.0.0"


def test_a_large_case_says_that_it_samples_and_takes_any_weight(api):
    network = api.create(model="mlp", dataset="digits", settings={"hidden": [40]})
    found = analysis(api, network, "error_slice", across="W1.39.63")
    assert re.fullmatch(r"Worked out on a sample of \d+ of the 1\d\d\d rows\.", found["notes"][0])
    assert found["charts"][0]["curves"]["now"]["x"] == [network["weights"]["W1"][39][63]]


def test_a_slow_analysis_waits_for_a_pause_and_says_so(monkeypatch):
    monkeypatch.setattr(following, "_LONGEST_LIVE_SECONDS", -1)
    network = network_of(RECIPES["mlp"])
    before = tab(network, analysis="error_slice").select_one(".exhibits")
    network.reach(Goal(until_epoch=60))
    playing, paused = (tab(replace(network, status=it), analysis="error_slice") for it in ("training", "stopped"))
    assert "As of epoch 20" in playing.select_one(".badge").text
    assert playing.select_one(".exhibits") == before != paused.select_one(".exhibits")
    assert not paused.select(".badge")


def test_one_slow_start_does_not_make_an_analysis_wait(monkeypatch):
    clock = iter([0, 5, 5, 5.001])
    monkeypatch.setattr(following, "time", SimpleNamespace(thread_time=clock.__next__, monotonic=lambda: 0))
    network = replace(network_of(RECIPES["mlp"]), status="training")
    for epoch in (21, 22):
        finding = following.finding_for(network.reach(Goal(until_epoch=epoch)), "merit", {})
        assert (finding.epoch, finding.waits_for_pause) == (epoch, False)
