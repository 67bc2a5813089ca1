import io
from decimal import Decimal

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.figures.chart import Curve
from app.figures.many_runs import BoxPlot, RunCurves, quartile_curves
from app.lab.experiments.planning import variables
from app.web.access import COOKIE
from app.web.pages.experiments.values import read_values
from tests.client import Api
from tests.experiments.doing import run, trials

MLP = variables("mlp")


def send(api, method, path, **options):
    return api.client.request(method, path, headers={"Cookie": f"{COOKIE}={api.token}"}, **options)


def shown(api, path, **query):
    response = send(api, "GET", path, params=query)
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "html.parser")


def cells(page, key):
    return [[it.get_text() for it in row.select("th, td")] for row in page.select(f"#table-{key} tr")]


def numbers(texts):
    return [float(it.replace("−", "-")) for it in texts]


def look_at_every_tab(api, path):
    for link in shown(api, path).select("#experiment-bar nav a"):
        page = shown(api, path, tab=link["id"].removeprefix("tab-"))
        assert not any("nan" in str(it.attrs).lower().replace("dominant", "") for it in page.select("svg path, rect"))
        assert all(len({len(it.select("th, td")) for it in table.select("tr")}) == 1 for table in page.select("table"))
    assert api.request("GET", f"{path}/export").status_code == 200


@pytest.mark.parametrize("model", MODELS)
def test_any_model_goes_from_the_form_as_it_opens_to_every_tab(api, model):
    source = {"network": api.create(model=model, **MODELS[model].example)["id"]}
    offered = [it["value"] for it in shown(api, "/experiments/new", **source).select("#vary1 optgroup option")]
    form = shown(api, "/experiments/new", **source, vary1=offered[0])
    fields = {"vary1": offered[0], "values1": [it["value"] for it in form.select("[name=values1]")]}
    fields |= {"repeats": "2", "seed": "3", "stop.max_epochs": "2"}
    answer = send(api, "POST", "/experiments", data=source | fields)
    assert answer.status_code == 200, answer.text[-600:]
    path = answer.headers["HX-Redirect"]
    assert api.call("GET", path, params={"wait": 200})["status"] == "done"
    look_at_every_tab(api, path)
    assert len(cells(shown(api, path, tab="runs"), "runs")) == 1 + len(trials(api, path))
    assert shown(api, "/experiments/new", like=path.rpartition("/")[2]).select_one("#repeats")["value"] == "2"


@pytest.mark.parametrize(
    "asked",
    [
        {"vary": {"learning_rate": [0.01, 900], "scaling": ["none", "standard"]}},
        {"vary": {"test_share": [0, 0.3], "validation_share": [0.2, 0]}},
        {"vary": {"dataset.seed": [1, 2]}, "stop": {"max_epochs": 0}},
    ],
)
def test_runs_that_diverge_or_differ_in_their_rows_can_be_shown(api, asked):
    look_at_every_tab(api, run(api, {"model": "adaline", "dataset": "sine"}, repeats=2, **asked))


def test_the_heat_map_puts_each_mean_in_its_place(api):
    vary = {"learning_rate": [0.1, 0.5], "hidden": [2, 3, 4]}
    path = run(api, stop={"max_epochs": 200}, repeats=3, vary=vary)
    errors = np.reshape([it["metrics"]["error"] for it in trials(api, path)], (6, 3))
    values = shown(api, path, figure="error").select_one(".heat").select("text.value")
    placed = sorted(values, key=lambda it: (float(it["y"]), float(it["x"])))
    assert numbers(it.text for it in placed) == pytest.approx(errors.mean(axis=1), rel=0.01)


def test_the_test_table_has_each_runs_outputs_and_their_relative_error(api):
    rows = [[0.5, 0.4], [1.0, 0.9], [-1.0, -0.8]]
    path = run(api, {"model": "mlp", "dataset": "sine"}, stop={"max_epochs": 9}, repeats=3, test={"rows": rows})
    head, *body, mean, variance = cells(shown(api, path, tab="test", runs="1, 3", digits=12), "outputs")
    assert head[-2:] == ["Run 1", "Run 3"]
    opened, wanted = api.call("POST", f"{path}/trials/3/open"), np.array(rows)[:, 1]
    outputs = np.ravel(api.post(opened, "predict", inputs=[row[:1] for row in rows])["outputs"])
    errors = 100 * abs(1 - outputs / wanted)
    expected = [*outputs, errors.mean(), errors.var(ddof=1)]
    assert numbers(row[-1] for row in [*body, mean, variance]) == pytest.approx(expected)


def test_names_and_labels_stay_text(api):
    data = {"inputs": [0, 1, 2, 3], "targets": ["=1+1", "=1+1", "<b>", "<b>"]}
    path = run(api, {"model": "perceptron", "dataset": data}, name="<b>=1+1")
    page = shown(api, path, tab="test")
    assert (page.h1.text, [row[-1] for row in cells(page, "classes")[1:5]]) == ("<b>=1+1", data["targets"])
    book = CalamineWorkbook.from_filelike(io.BytesIO(api.request("GET", f"{path}/export?table=classes").content))
    assert [row[-1] for row in book.get_sheet_by_index(0, load_merged_cells=False).to_python()[1:5]] == data["targets"]


def test_a_long_table_is_paged_but_downloads_whole(api):
    path = run(api, stop={"max_epochs": 1}, repeats=230)
    page = shown(api, path, tab="runs")
    whole = send(api, "GET", page.select_one("#table-runs .saver")["data-address"] + "&format=csv")
    assert (len(cells(page, "runs")), len(whole.text.splitlines())) == (201, 231)


def test_the_pages_keep_to_their_workspace(api, client):
    path, stranger = run(api, stop={"max_epochs": 1}), Api(client)
    like = f"/experiments/new?like={path.rpartition('/')[2]}"
    calls = [("GET", path), ("GET", like), ("DELETE", path)]
    calls += [("POST", f"{path}/{it}") for it in ("name", "success", "cancel", "trials/1")]
    for method, address in calls:
        assert send(stranger, method, address, data={"name": "x"}).status_code == 404, address


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("learning_rate", "0,1; 0,5", [0.1, 0.5]),
        ("learning_rate", "0.1, 0.5", [0.1, 0.5]),
        ("learning_rate", "0,1; 0,2 ... 0,5", [0.1, 0.2, 0.3, 0.4, 0.5]),
        ("learning_rate", "0.001, 0.01, 0.1, …, 10", [0.001, 0.01, 0.1, 1, 10]),
        ("hidden", "5,10,15", [5, 10, 15]),
        ("hidden", "2..4", [2, 3, 4]),
        ("hidden", "4; 8 x 4, 2×2×2", [[4], [8, 4], [2, 2, 2]]),
    ],
)
def test_values_are_read_as_people_write_them(name, text, values):
    assert read_values(MLP[name], [text]) == values


@pytest.mark.parametrize("text", ["1; 2; 7 ... 20", "... 4", "1 ...", "1 ... 1e9", "0.1 ... 0.5", "1; 1 ... 3", "a"])
def test_a_range_that_says_nothing_is_refused(text):
    with pytest.raises(Refusal):
        read_values(MLP["learning_rate"], [text])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 999), st.integers(1, 999), st.integers(2, 100), st.integers(0, 6))
def test_a_range_ends_on_its_last_value_with_no_stray_digits(first, step, count, places):
    values = [Decimal(first + at * step).scaleb(-places) for at in range(count)]
    text = f"{values[0]:f}; {values[1]:f} ... {values[-1]:f}"
    assert read_values(MLP["learning_rate"], [text]) == list(map(float, values))


def test_a_run_that_has_ended_keeps_its_last_error_in_the_median():
    curves = [np.array([[0, 9], [1, 5]]), np.array([[0, 8], [1, 7], [2, 6]]), np.array([[0, 7], [1, 2], [2, 1]])]
    assert quartile_curves(curves)[[0, 2]].tolist() == [[0, 1, 2], [8, 5, 5]]


@pytest.mark.parametrize("longest", [60, 10_000])
def test_a_short_curve_can_be_seen_beside_a_long_one(longest):
    chart = RunCurves.of("", [Curve("", "", np.array([0, last]), np.array([1, 0.5])) for last in (6, longest)])
    assert chart.x.at(6) - chart.x.at(0) > chart.x.length / 12


def test_a_whisker_stops_short_of_an_outlier():
    plot = BoxPlot.of("", "", ["a"], [[1, 2, 3, 4, 40]])
    assert [plot.x.value_at(it) for it in plot.boxes[0][1:6]] == pytest.approx([1, 2, 3, 4, 4], abs=0.02)
    assert plot.boxes[0].dots


def test_each_run_is_plotted_as_the_lab_plots_it(api):
    path = run(
        api, {"model": "mlp", "dataset": "double_moon"}, stop={"max_epochs": 5}, repeats=2, vary={"hidden": [2, 5]}
    )
    plots = shown(api, path, tab="plots").select("figure")
    in_the_lab = shown(api, f"/networks/{api.call('POST', f'{path}/trials/3/open')['id']}")
    assert [it.h2.text[-9:] for it in plots] == ["Run 1 (2)", "Run 2 (2)", "Run 3 (5)", "Run 4 (5)"]
    assert [it.select_one(".boundary") == in_the_lab.select_one("#plot .boundary") for it in plots] == [0, 0, 1, 0]


def test_runs_of_one_pass_are_not_called_failures(api):
    network = {"model": "art", "dataset": "six_letters", "preset": "silva"}
    page = shown(api, run(api, network, repeats=1, vary={"vigilance": [0.1, 0.99]}))
    assert page.select("#success-rate, #table-spread") == []
    assert len(cells(page, "means")) == 3


def test_two_runs_side_by_side_have_the_same_axes(api):
    path = run(api, stop={"max_epochs": 300}, repeats=1, vary={"learning_rate": [0.0001, 0.5]})
    one, other, both = (
        [it.text for it in figure.select("svg text")] for figure in shown(api, path, tab="curves").select("figure")
    )
    assert one == other == both != []


def test_a_report_takes_runs_from_every_cell_when_not_all_fit(api):
    path = run(api, stop={"max_epochs": 2}, repeats=12, vary={"hidden": [2, 3]})
    head = cells(shown(api, f"{path}/report", part="curves"), "curves")[0]
    assert [int(name.split()[1]) for name in head[1:]] == [1, 2, 3, 4, 5, 13, 14, 15, 16, 17]
