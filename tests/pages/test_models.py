"""The gallery, and the examples that models link to."""

import pytest
from bs4 import BeautifulSoup

from app.engine.messages import Refusal
from app.engine.registry import MODELS
from app.lab import arithmetic, notebook
from app.lab.guide import advice
from app.lab.network import Goal
from app.web.access import COOKIE
from tests.arithmetic.checks import check_formulas, check_step
from tests.pages.test_figures import AWKWARD, assert_every_tab_draws

EXAMPLES = {
    f"{name}-{number}": {"model": name, "seed": 1, **recipe}
    for name, model in MODELS.items()
    for number, recipe in enumerate(model.examples.values())
}
VARIANTS = [
    ("hebb", "cloud", {"renormalise": True}),
    ("hebb", "three_blobs", {"renormalise": True}),
    ("hebb", "sine", {}),
    ("oja", "iris", {"components": 3}),
    ("reinforcement", "arms", {"penalty_share": 0.5}),
    ("reinforcement", "three_blobs", {}),
    ("rbf", "iris", {"centres": 3, "widths": "cluster", "centre_rows": "negative", "spread": 2}),
    ("rbf", "xor", {"output_rule": "delta", "doubled": True, "bias_notation": "threshold"}),
    ("pnn", "xor_bipolar", {"priors": "equal"}),
]


def cards(client, query=""):
    page = BeautifulSoup(client.get(f"/models{query}").text, "html.parser")
    return {card["data-model"]: card for card in page.select("article")}


def test_the_gallery_has_a_card_and_advice_for_every_model(client):
    found = cards(client)
    assert found.keys() == MODELS.keys() == {name for it in advice() for name in it.models}
    for name, card in found.items():
        assert (card.a["href"], card.p.text) == (f"/?model={name}", MODELS[name].summary)


def test_the_gallery_sorts_by_kind_of_learning(client):
    assert list(cards(client, "?learning=reinforced")) == ["reinforcement"]
    assert {"hebb", "oja"} <= cards(client, "?learning=unsupervised").keys() - {"mlp"}
    assert client.get("/models?learning=magic").status_code == 422
    assert client.get("/models/magic/picture").status_code == 422


def test_a_picture_does_not_wait_for_compiling(client, api, monkeypatch):
    api.create(model="oja", dataset="cloud")
    with monkeypatch.context() as patch:
        patch.setattr(client.app.state.lab.warmup, "is_ready", lambda name: False)
        assert 'hx-get="/models/oja/picture"' in client.get("/models/oja/picture").text
    drawn = client.get("/models/oja/picture").text
    assert ("‖w‖ = 1 " in drawn, "hx-get" in drawn) == (True, False)


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_linked_example_opens_and_draws(example):
    assert_every_tab_draws(notebook.step(notebook.create(**EXAMPLES[example]), count=3))


@pytest.mark.parametrize(("model", "dataset", "settings"), VARIANTS)
def test_variants_and_later_stages_are_explained(model, dataset, settings):
    network = notebook.create(model=model, dataset=dataset, settings=settings, seed=1)
    rows = network.run.examples.training
    second_stage = notebook.train(network.copy(), max_epochs=20).run.state.get("passes", [3])[0]
    for number in (1, rows, int(second_stage) * rows + 1, int(second_stage + 1) * rows):
        old = network.reach(Goal(until_step=number - 1)).run.weights
        check_step(arithmetic.last_step(notebook.step(network)).phases, old, network.run.weights)
    check_formulas(arithmetic.answer_to(network, network.data.split.inputs[0]))


@pytest.mark.parametrize("model", ["hebb", "oja", "reinforcement", "rbf", "pnn"])
@pytest.mark.parametrize("case", [name for name, recipe in AWKWARD.items() if "settings" not in recipe])
def test_awkward_data_is_drawn_unless_it_has_no_classes(model, case):
    try:
        network = notebook.create(model=model, seed=1, **AWKWARD[case])
    except Refusal as refusal:
        assert model in ("reinforcement", "pnn") and "quantities" in str(refusal)
    else:
        assert_every_tab_draws(notebook.train(network, max_epochs=5))


@pytest.mark.parametrize(
    ("model", "dataset", "settings"),
    [
        ("hebb", "cloud", {"learning_rate": 10}),
        ("oja", "iris", {"learning_rate": 10, "components": 2}),
        ("rbf", "waves", {"output_rule": "delta", "learning_rate": 10}),
        ("rbf", "circles", {"output_rule": "delta", "learning_rate": 10}),
    ],
)
def test_a_diverged_network_is_drawn_and_offered_a_remedy(model, dataset, settings):
    network = notebook.train(notebook.create(model=model, dataset=dataset, settings=settings, seed=1))
    assert network.status == "diverged"
    assert [(found.code, bool(found.remedy)) for found in network.diagnoses()] == [("diverged", True)]
    assert_every_tab_draws(network)


def test_a_link_to_a_set_holds_out_what_the_menu_would(api):
    api.create(model="mlp", dataset="xor")
    page = BeautifulSoup(api.client.get("/?dataset=iris").text, "html.parser")
    assert page.select_one("#set-dataset-test_share")["value"] == "0.3"


@pytest.mark.parametrize(("per_class", "badge"), [(1, "Settled"), (2, "Learned")])
def test_a_run_that_comes_to_rest_with_many_rows_wrong_has_not_learned(api, per_class, badge):
    made = api.create(model="lvq", dataset="xor", seed=1, settings={"per_class": per_class, "start": "first"})
    assert api.request("POST", f"/networks/{made['id']}/train", {}).json()["status"] == "converged"
    for path in (f"/networks/{made['id']}", "/networks"):
        page = api.client.get(path, headers={"Cookie": f"{COOKIE}={api.token}"})
        assert BeautifulSoup(page.text, "html.parser").select_one(".badge").text == badge
