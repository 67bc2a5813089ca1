"""The family's arithmetic, figures and API, beyond each model's opening example."""

import io
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from app.engine.prototypes.model import Competing
from app.engine.registry import MODELS
from app.lab import arithmetic, notebook
from app.lab.network import Goal
from tests.arithmetic.checks import check_formulas, check_step
from tests.pages.test_figures import AWKWARD, assert_every_tab_draws, drawn

FAMILY = [name for name, model in MODELS.items() if issubclass(model, Competing)]
SMALL = {"name": "three_blobs", "size": 6}
VARIANTS = [
    ("kohonen", {"grid": [2, 3], "neighbourhood": "halved", "decay": "linear", "topology": "hexagonal"}),
    ("kohonen", {"grid": [1, 5], "neighbourhood": "bubble", "decay": "inverse", "topology": "ring"}),
    ("kohonen", {"grid": [2, 2], "radius": 0, "decay": "halving", "decay_each": "row", "normalise": True}),
    ("kohonen", {"grid": [2, 2], "decay_epochs": 2}),
    ("competitive", {"conscience": 5}),
    ("competitive", {"conscience": 5, "rule": "nearest"}),
    ("adaptive_kohonen", {"max_units": 2, "normalise": True}),
    ("lvq", {"per_class": 2, "start": "centre"}),
    ("counterprop", {"units": 2, "decay_epochs": 1}),
    ("art", {"learning_rate": 0.5, "free_competes": True}),
    ("art", {"vigilance": 0.99, "max_categories": 2}),
]


@pytest.mark.parametrize(("model", "settings"), VARIANTS)
def test_every_variant_explains_its_steps_and_answers(model, settings):
    network = notebook.create(model=model, dataset=SMALL, seed=1, settings=settings)
    for step in range(1, 15):
        worked = arithmetic.last_step(network.reach(Goal(until_step=step)))
        check_step(worked.phases, {name: old for name, old, _ in worked.weights()}, network.run.weights)
    check_formulas(arithmetic.answer_to(network, np.array([0.5, 1])))
    assert "<math" in drawn(network, tab="arithmetic", probe=[0.5, 1])


@pytest.mark.parametrize(("model", "title"), [(name, title) for name in FAMILY for title in MODELS[name].examples])
def test_every_further_example_draws(model, title):
    network = notebook.create(model=model, seed=1, **MODELS[model].examples[title])
    assert_every_tab_draws(notebook.step(network, unit="epoch"))


@pytest.mark.parametrize("model", FAMILY)
@pytest.mark.parametrize(
    "case", ["constant column", "identical rows", "one class", "one input, classes", "huge and tiny"]
)
def test_awkward_data_still_draw(model, case):
    dataset = AWKWARD[case]["dataset"] | ({"targets": [0, 1, 1]} if case == "huge and tiny" else {})
    network = notebook.step(notebook.create(model=model, dataset=dataset, seed=1), unit="epoch", count=2)
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'"data:[^"]*"', "", drawn(network, tab="units")))


@pytest.mark.parametrize("topology", ["square", "hexagonal", "ring"])
@pytest.mark.parametrize("grid", [[11, 7], [7, 11], [1, 10], [1, 1]])
def test_maps_of_any_shape_train_and_draw(grid, topology):
    chosen = {"grid": grid, "topology": topology, "decay_epochs": 3}
    network = notebook.train(notebook.create(model="kohonen", dataset="iris", seed=1, settings=chosen))
    assert network.metrics["error"] < 4.5  # a lone unit at the mean of four standardised inputs has 4
    assert len(BeautifulSoup(drawn(network), "html.parser").select(".lattice image")) == 6


def test_the_api_lists_each_units_rows(api):
    rows = [[1, 1, 0], [0, 0, 1], [1, 1, 0]]
    path = f"/networks/{api.create(model='art', dataset={'inputs': rows, 'targets': ['a', 'b', 'a']})['id']}"
    assert api.request("GET", f"{path}/units").json() == {"units": [], "unclaimed": [1, 2, 3]}
    api.request("POST", f"{path}/train", {})
    units = api.request("GET", f"{path}/units").json()["units"]
    assert [(unit["rows"], unit["label"]) for unit in units] == [([1, 3], "a"), ([2], "b")]
    assert api.request("GET", f"{path}/compression").status_code == 422


def upload(api, content, block=4):
    headers = {"Authorization": f"Bearer {api.token}"}
    return api.client.post("/api/datasets/from-image", files={"file": content}, data={"block": block}, headers=headers)


def png(greys):
    file = io.BytesIO()
    Image.fromarray(greys.astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


def test_an_uploaded_image_is_compressed(api):
    greys = np.add.outer(np.arange(34) * 3, np.arange(48) * 2)
    made = api.create(model="counterprop", dataset=upload(api, png(greys)).json()["id"], seed=1, settings={"units": 8})
    api.request("POST", f"/networks/{made['id']}/train", {})
    found = api.request("GET", f"/networks/{made['id']}/compression").json()
    assert found["ratio"] == 32 * 48 * 8 / (8 * 12 * 3 + 8 * 16 * 8)
    assert found["psnr"] == pytest.approx(20 * np.log10(255 / np.sqrt(np.mean((found["result"] - greys[:32]) ** 2))))
    assert found["psnr"] > 30


@pytest.mark.parametrize(("content", "cause"), [(b"text", "not a sound image"), (png(np.zeros((3, 50))), "too narrow")])
def test_an_image_that_cannot_be_cut_up_is_refused(api, content, cause):
    assert cause in upload(api, content).json()["detail"]
