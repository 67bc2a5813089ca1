"""The workbench's commands and figures, on odd memories too."""

import re

import pytest

from app.engine.messages import Refusal
from app.web.access import COOKIE
from app.web.language import ENGLISH
from app.web.pages.commands import COMMANDS
from app.web.pages.frames import Frames
from app.web.pages.layouts import LAYOUTS
from app.web.pages.session import Session
from app.web.pages.tabs import tabs_for

RECIPES = {
    "one unit": {"model": "hopfield", "dataset": {"inputs": [[1]]}},
    "swinging": {"model": "hopfield", "dataset": "xor", "settings": {"update": "synchronous", "unit_values": "binary"}},
    "bam": {"model": "bam", "dataset": "xor"},
    "named": {"model": "hamming", "dataset": {"inputs": [[0, 1], [1, 0], [1, 1]], "targets": ["a", "b", "<c>"]}},
    "real values": {"model": "associator", "dataset": {"inputs": [[0.5, -2], [0, 0]], "targets": [3.5, 7]}},
    "no hidden unit": {"model": "boltzmann", "dataset": "six_units", "settings": {"hidden_units": 0}},
}


@pytest.fixture
def bench_of(api):
    """Gives a function that carries out a command and answers with the page."""
    lab, portal = api.client.app.state.lab, api.client.portal
    workspace, watching = portal.call(lab.workspaces.opened_by, api.token), []

    def open_page(recipe):
        network = api.post(api.create(seed=1, **recipe), "step", unit="epoch")
        watching.append(portal.wrap_async_context_manager(lab.networks.watch(workspace, [network["id"]])))
        session = Session(lab, workspace, watching[-1].__enter__(), ENGLISH, "")

        def do(command, **fields):
            portal.call(COMMANDS[command], session, {"do": command, **fields})
            return re.sub(r'"data:[^"]*"', "", "".join(Frames(ENGLISH).whole(LAYOUTS["lab"](session.bench())).values()))

        return session, do

    yield open_page
    for watch in watching:
        watch.__exit__(None, None, None)


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_every_command_and_tab_draws_finite_numbers(bench_of, recipe):
    session, do = bench_of(recipe)
    pages = [do("send", pattern=0), do("damage", value="50"), do("invert"), do("hide"), do("turn"), do("recall")]
    pages += [do("move", to=to) for to in ("next", "change", "previous", "end")] + [do("seek", value="999")]
    pages += [do("injure", unit="1", source="", kind="cut"), do("heal"), do("clear"), do("damage")]
    do("choose", name="trials", value="20")
    for _before_and_after_emptying in range(2):
        pages += [do("view", tab=tab) for tab in tabs_for(session.network)]
        pages += [do("view", tab="analysis", analysis=name) for name in session.network.model.analyses]
        pages.append(do("restart"))
    assert not re.search(r"\b(nan|inf)\b|<c>", "".join(pages))


def test_playing_moves_by_the_clock_and_ends_at_rest(bench_of):
    session, do = bench_of({"model": "hopfield", "dataset": "four_digits"})
    assert 'id="update-now">0<' in do("recall")
    assert 0 < session.view.after(1).recall.at < session.view.after(2).recall.at
    session.view = session.view.after(60)
    assert not session.view.is_playing
    assert 'id="outcome"' in do("dismiss")


def test_the_page_cuts_links_counted_from_1_and_stores_no_unknown_pixel(bench_of):
    session, do = bench_of({"model": "hopfield", "dataset": "six_units"})
    do("injure", unit="2", source="6", kind="cut")
    assert session.network.run.lesions == {"W.1.5": "cut"}
    do("hide")
    with pytest.raises(Refusal, match="missing pixels"):
        do("store")


def test_the_gates_page_turns_a_memory_away(api):
    assert api.client.get("/gates?model=hopfield").status_code == 422


@pytest.mark.parametrize(("unit", "source"), [("7", ""), ("1", "7")])
def test_a_unit_that_is_not_there_is_named_as_it_was_typed(bench_of, unit, source):
    _session, do = bench_of({"model": "hopfield", "dataset": "six_units"})
    with pytest.raises(Refusal, match=r"no unit 7\. They go from 1 to 6"):
        do("injure", unit=unit, source=source, kind="cut")


def test_a_painted_partner_is_not_taken_for_the_name_of_a_class(bench_of):
    session, do = bench_of({"model": "hamming", "dataset": {"inputs": [[0, 1], [1, 0]], "targets": [1, 2]}})
    do("clear")
    do("paint", value="1 1")
    do("paint", value="1", partner=True)
    do("store")
    assert session.network.predict([[1, 1]])[1] == [2]


@pytest.mark.parametrize(
    ("rows", "model"), [(["1 -1 " * 8, "-1 1 " * 8], "hopfield"), (["x1 x2", "2 5", "4 7"], "competitive")]
)
def test_uploaded_rows_without_targets_are_offered_a_model_that_suits_them(api, rows, model):
    stored = api.call("POST", "/datasets", files={"file": ("rows.txt", "\n".join(rows))})
    page = api.client.get(f"/data/sets/{stored['id']}", headers={"Cookie": f"{COOKIE}={api.token}"})
    assert f'<option value="{model}" selected>' in page.text
