"""Any message on any socket: the page's own controls with any values, and what no page sends."""

import contextlib
import json
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import note
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from app.engine.registry import MODELS
from app.web.pages.commands import COMMANDS
from app.web.pages.tabs import TABS
from app.web.pages.view import View
from app.web.pages.workbench.view import RecallView
from tests.fuzzing.belongings import Belongings
from tests.fuzzing.conftest import HANG_SECONDS
from tests.fuzzing.values import ANY_JSON, HALF_A_CHARACTER, ODD

NOT_COMMANDS = st.one_of(
    st.binary(),
    st.text(),
    (ANY_JSON | st.fixed_dictionaries({"do": ANY_JSON})).map(json.dumps),
    st.sampled_from(["[" * 100_000, json.dumps({"do": "view", "tab": HALF_A_CHARACTER})]),
)
# Those that scripts send, and so no markup shows.
SCRIPTED = [
    {"do": "line", "neuron": 0, "start": [100, 200], "end": [250, 50]},
    {"do": "probe", "at": [100, 200]},
    {"do": "echo", "number": 1},
    {"do": "insist", "how": "fork"},
    {"do": "insist", "how": "discard"},
]


class Gone(Exception):
    """The page was sent to another address."""


class Page:
    """Keeps the controls that frames have shown, so that a new one is tried without being named here."""

    def __init__(self, socket, chance):
        self.socket, self.chance, self.controls, self.marks = socket, chance, {}, 1000

    def _until(self, is_awaited):
        while True:
            frame = json.loads(self.socket.recv(HANG_SECONDS))
            if "go" in frame:
                raise Gone
            if "content" in frame:
                self.socket.send('{"do": "shown"}')
                for control in BeautifulSoup(frame["content"], "html.parser").select("[data-do], [data-view]"):
                    self.controls[control.get("data-do") or control["data-view"]] = control
            if is_awaited(frame):
                return

    def is_drawn(self):
        """The refusal of a marked command comes in a frame that also has all that changed before it."""
        self.marks += 1
        self.socket.send(json.dumps({"do": "echo", "number": "mark"}))
        self._until(lambda frame: frame.get("echo") == "mark")
        self.socket.send(json.dumps({"do": "view", "digits": self.marks}))
        self._until(lambda frame: f"digits is {self.marks}" in frame.get("content", ""))

    def _value(self, control):
        offered = [option.get("value") for option in control.select("option")]
        offered += [control[name] for name in ("data-value", "value", "min", "max") if control.has_attr(name)]
        return self.chance.choice(offered if offered and self.chance.random() < 0.6 else ODD)

    def _used(self, control):
        """As static/js/inputs.js does."""
        if control.has_attr("data-view"):
            return {"do": "view", control["data-view"]: self._value(control)}
        command = json.loads(control["data-do"])
        if control.name == "form":
            return command | {field["name"]: self._value(field) for field in control.select("[name]")}
        return command | ({"value": self._value(control)} if control.name in ("input", "select", "textarea") else {})

    def any_command(self, draw):
        pick = self.chance.choice
        kind = pick(["control"] * 7 + ["tab", "view", "other"])
        if kind == "control":
            by_name = {}  # or the many links of a drawing would crowd out the rest
            for key, control in self.controls.items():
                by_name.setdefault(re.sub(r"\d+", "", key), []).append(control)
            command = self._used(pick(pick(list(by_name.values()))))
        elif kind == "tab":
            command = {"do": "view", "tab": pick(list(TABS))}
        elif kind == "view":
            field = pick(list(View.model_fields))
            value = {pick(list(RecallView.model_fields)): pick(ODD)} if field == "recall" else pick(ODD)
            command = {"do": "view", field: value}
        else:
            command = dict(pick(SCRIPTED if self.chance.random() < 0.6 else [{"do": name} for name in COMMANDS]))
        if len(command) > 1 and self.chance.random() < 0.2:
            command[pick([name for name in command if name != "do"])] = draw(ANY_JSON)
        return command


def opened(lab, own, path):
    address = lab.url.replace("http", "ws", 1) + path
    return connect(address, additional_headers=own.cookie, proxy=None, open_timeout=HANG_SECONDS, max_size=None)


def use(lab, own, path, draw):
    with opened(lab, own, path) as socket, contextlib.suppress(Gone):
        page = Page(socket, own.chance)
        page.is_drawn()
        for _turn in range(12):
            for command in [page.any_command(draw) for _ in range(own.chance.randint(1, 2))]:
                note(json.dumps(command))
                socket.send(json.dumps(command))
            page.is_drawn()


def path_of(own, kind):
    match kind:
        case "lab":
            return f"/live/lab?id={own.network_id}"
        case "gates":
            gates = [own.api.create(model="perceptron", dataset=name) for name in ("and", "or", "xor")]
            return "/live/gates?" + "&".join(f"id={gate['id']}" for gate in gates)
        case "shared":
            return f"/view/shared/{own.share['token']}/live"
        case "hand-in":
            return f"/view/hand-in/{own.id_for('hand_in_id')}/live"
        case "work":
            results = own.api.client.get(f"/assignments/{own.assignment['id']}", headers=own.cookie)
            return re.search(r"/view/work/\w+", results.text)[0] + "/live"
    return f"/assignments/{own.assignment['id']}/wall/live"


@pytest.mark.parametrize(("kind", "model"), [*(("lab", name) for name in MODELS), ("gates", "perceptron")])
def test_any_commands_leave_a_page_that_draws_and_a_network_that_opens(lab, caller, fuzz, kind, model):
    def attempt(draw, chance):
        own = Belongings(caller, chance, model)
        try:
            use(lab, own, path_of(own, kind), draw)
        finally:
            own.stop()
        for network in own.api.call("GET", "/networks"):
            assert caller.get(f"/networks/{network['id']}", headers=own.cookie).status_code == 200

    fuzz(attempt, cases=2)


@pytest.mark.parametrize("kind", ["shared", "hand-in", "work"])
def test_no_command_of_an_onlooker_changes_anything(lab, caller, fuzz, kind):
    def attempt(draw, chance):
        own = Belongings(caller, chance)
        path = path_of(own, kind)
        note(own.model)
        before = lab.query("SELECT id, version FROM networks ORDER BY id")
        use(lab, own, path, draw)
        assert lab.query("SELECT id, version FROM networks ORDER BY id") == before

    fuzz(attempt, cases=3)


@pytest.mark.parametrize("kind", ["lab", "shared", "wall"])
def test_what_no_page_sends_is_ignored_or_ends_the_connection(lab, caller, fuzz, kind):
    def attempt(draw, chance):
        own = Belongings(caller, chance, "adaline")
        with opened(lab, own, path_of(own, kind)) as socket:
            socket.recv(HANG_SECONDS)
            socket.send('{"do": "shown"}')
            try:
                for message in draw(st.lists(NOT_COMMANDS, min_size=1, max_size=3)):
                    socket.send(message)
                if kind == "wall":
                    assert socket.ping(ack_on_close=True).wait(HANG_SECONDS)
                else:
                    Page(socket, chance).is_drawn()
            except ConnectionClosed as closed:
                assert closed.rcvd.code == 1008
        assert own.api.get(own.network) == own.network

    fuzz(attempt, cases=15)
