import base64
import io
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from app.data.built_in import BUILT_IN, make
from app.data.choice import DataChoice
from app.engine.registry import MODELS
from app.figures.lines import weights_for_line
from app.figures.pictures import class_picture, signed_pictures
from app.figures.scene import Scene
from app.figures.separation import Separation
from app.figures.topology import Topology
from app.lab import notebook
from app.web.language import LANGUAGES
from app.web.pages.bench import Bench
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from app.web.pages.tabs import tabs_for
from app.web.pages.view import View

RNG = np.random.default_rng(0)
AWKWARD = {
    "constant column": {"dataset": {"inputs": [[1, 5], [2, 5], [3, 5]], "targets": [0, 1, 1]}},
    "identical rows": {"dataset": {"inputs": [[2, 3]] * 100, "targets": [0, 1] * 50}},
    "one class": {"dataset": {"inputs": [[0, 1], [1, 0]], "targets": ["a", "a"]}},
    "one row": {"dataset": {"inputs": [[0.4, -0.7]], "targets": [0.1]}},
    "one input, classes": {"dataset": {"inputs": [1, 2, 3, 4], "targets": ["a", "b", "c", "c"]}},
    "several bits": {"dataset": {"inputs": [[0, 0], [0, 1], [1, 1]], "targets": [[0, 0], [1, 0], [1, 1]]}},
    "several quantities": {"dataset": {"inputs": RNG.random((9, 3)).tolist(), "targets": RNG.random((9, 2)).tolist()}},
    "huge and tiny": {"dataset": {"inputs": [[1e40, 1e-40], [-1e40, 3e-40], [0, 0]], "targets": [1e30, 0, -2e30]}},
    "wide and deep": {"dataset": "iris", "settings": {"hidden": [40, 10, 10, 10, 10, 10, 1, 300]}},
    "no hidden layer": {"dataset": "three_blobs", "settings": {"hidden": [], "output_activation": "softmax"}},
    "diverged": {"dataset": "sine", "settings": {"activation": "linear", "learning_rate": 100}},
}


def drawn(network, language="en", **view):
    bench = Bench((network,), LANGUAGES[language], "", View(**view))
    return "".join(Frames(bench.language).whole(LAYOUTS["lab"](bench)).values())


def assert_every_tab_draws(network):
    for tab in tabs_for(network):
        html = re.sub(r'"data:[^"]*"', "", drawn(network, "pt-BR", tab=tab, selected="n1.0"))
        assert "<svg" in html
        assert not re.search(r"\b(nan|inf)\b", html), tab


@pytest.mark.parametrize("name", MODELS)
def test_every_models_example_draws_before_and_after_training(name):
    network = notebook.create(model=name, **{"seed": 1, **MODELS[name].example})
    assert_every_tab_draws(network)
    assert_every_tab_draws(notebook.train(network, max_epochs=5))


@pytest.mark.parametrize("dataset", [name for name in BUILT_IN if "x1" not in name and "x2" not in name])
def test_every_built_in_set_draws(dataset):
    model = "mlp" if make(DataChoice(name=dataset)).targets.values.size else "kohonen"
    model = "hopfield" if "memories" in BUILT_IN[dataset].families else model
    assert "<image" in drawn(notebook.step(notebook.create(model=model, dataset=dataset, seed=1), unit="epoch"))


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_networks_still_draw(case):
    assert_every_tab_draws(notebook.train(notebook.create(model="mlp", seed=1, **AWKWARD[case]), max_epochs=20))


def pixels(data_url):
    return np.array(Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2]))).convert("RGBA"), dtype=int)


def test_pillow_reads_our_pictures_back():
    values = np.random.default_rng(0).uniform(-1, 1, (3, 5, 7))
    for matrix, picture in zip(values, map(pixels, signed_pictures(values)), strict=True):
        assert picture[..., 3] / 255 == pytest.approx(np.abs(matrix), abs=0.025)
        shown = picture[..., 3] > 0
        assert picture[shown][:, :3].tolist() == [[47, 125, 225] if it > 0 else [239, 132, 32] for it in matrix[shown]]
    assert pixels(class_picture(np.array([[7, 2]]), np.ones((1, 2)))).tolist() == [
        [[138, 143, 152, 255], [31, 163, 122, 255]]
    ]


def test_the_point_one_one_is_top_right_in_every_picture():
    network = notebook.create(model="perceptron", dataset="and", weights={"W1": [[1, 1]], "b1": [-1.5]})
    scene = Scene(network.run, network.data)
    plot, topology = Separation(scene), Topology(scene)
    (neuron,) = topology.tiles(topology.drawing.columns[1])
    for picture in map(pixels, (plot.regions, neuron.picture)):
        is_blue = picture[..., 2] > picture[..., 0]
        assert is_blue[[0, 0, -1, -1], [0, -1, 0, -1]].tolist() == [False, True, False, False]
    xs, ys = plot.places
    assert (xs[3], ys[3]) == (xs.max(), ys.min())


def test_an_adalines_line_is_where_its_net_is_halfway_between_the_targets():
    network = notebook.create(model="adaline", dataset="and", weights={"W1": [[0.5, 0.5]], "b1": [-0.25]})
    plot = Separation(Scene(network.run, network.data))
    (line,) = plot.lines
    ends = [[plot.x.value_at(x), plot.y.value_at(y)] for x, y in (line.start, line.end)]
    assert network.predict(ends)[0] == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_line_put_where_it_is_keeps_its_weights_even_on_scaled_data(seed):
    network = notebook.create(model="mlp", dataset="iris", seed=seed)
    plot = Separation(Scene(network.run, network.data, axes=(3, 1)))
    assert plot.lines
    for line in plot.lines:
        for name, array in weights_for_line(plot, line.index, line.start, line.end).items():
            assert array == pytest.approx(network.run.weights[name], abs=0.02)


def test_class_names_stay_text():
    names = ["<script>", '"><b>', "%(x)s"]
    network = notebook.create(model="mlp", dataset={"inputs": RNG.random((18, 2)).tolist(), "targets": names * 6})
    page = BeautifulSoup(drawn(network, tab="outputs"), "html.parser")
    assert not page.select("script, th b")
    assert [cell.text for cell in page.select(".confusion tbody th")] == sorted(names)


def test_later_frames_carry_neither_the_points_nor_the_form():
    network, frames = notebook.create(model="mlp", dataset="spiral", seed=1), Frames(LANGUAGES["en"])

    def frame():
        return frames.changes(LAYOUTS["lab"](Bench((network,), LANGUAGES["en"], "")))

    assert 'class="mark c1"' in frame()
    assert frame() == ""
    notebook.step(network, unit="epoch")
    later = frame()
    assert 'hx-target="#plot-moving"' in later
    assert 'class="mark ' not in later
    assert "#setup" not in later


def test_looking_at_pages_stores_nothing(server):
    def stored():
        return [server.query(f"SELECT count(*) FROM {table}") for table in ("workspaces", "networks")]

    before = stored()
    with server.client() as client:
        for path in ("/", "/gates", "/networks", "/?model=adaline&dataset=iris"):
            assert client.get(path).status_code == 200
        assert not client.cookies
    assert stored() == before


def test_the_halo_is_on_the_row_that_the_last_step_learned_from():
    network = notebook.create(model="adaline", dataset="xor_bipolar", seed=3)
    for _step in range(9):
        before = network.run.weights
        after = notebook.step(network).run.weights
        row = (after["W1"][0] - before["W1"][0]) / (after["b1"] - before["b1"])
        assert row == pytest.approx(network.data.split.inputs[network.run.last_row])
