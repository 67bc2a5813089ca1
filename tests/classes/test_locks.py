import random

import pytest

from app.engine.registry import MODELS
from tests.classes.room import GOALS, IRIS

LOCKS = ["model", "preset", "seed", "weights", "dataset.derived", "settings.hidden", "settings.learning_rate"]
BREAKING = [
    {"settings": {"hidden": [9]}},
    {"settings": {"learning_rate": 0.123}},
    {"settings": {"hidden": [9]}, "restart": True},
    {"model": "perceptron"},
    {"preset": "notes"},
    {"seed": 2},
    {"seed": None},
    {"dataset": "wine"},
    {"dataset": {"name": "iris", "test_share": 0.05}},
    {"dataset": {"name": "iris", "test_share": 0.3, "seed": 7}},
    {"dataset": {"name": "iris", "test_share": 0.3, "derived": ["squares"]}},
    {"dataset": {"inputs": [[0], [1]], "targets": [0, 1]}},
    {"weights": {"b2": [1, 2, 3]}},
    {"weights": {"b2": [1, 2, 3]}, "restart": True},
    {"first_weights": {"b2": [1, 2, 3]}},
    {"lesions": {"n1.0": "cut"}},
]
ALLOWED = [{"settings": {"momentum": 0.3}}, {"restart": True}, {"settings": {"activation": "relu"}}, {"name": "Mine"}]


@pytest.fixture
def working(room):
    student, assignment = room.student(), room.assign(locks=LOCKS)
    return student, assignment, student.post(student.start(assignment), "step", count=3)


@pytest.mark.parametrize("edit", BREAKING, ids=str)
def test_no_edit_or_fork_breaks_a_lock(working, edit):
    student, _assignment, state = working
    twin = student.post(state, "fork")
    for method, network, action in (("PATCH", state, ""), ("POST", state, "/fork"), ("PATCH", twin, "")):
        refused = student.request(method, f"/networks/{network['id']}{action}", edit)
        assert (refused.status_code, refused.json()["detail"][:26]) == (403, "Locked in this assignment:")
    assert student.get(state) == state
    assert len(student.call("GET", "/networks")) == 2


def test_locked_facts_survive_any_run_of_calls(working):
    student, assignment, first = working
    state, draw = first, random.Random(1)
    calls = [("POST", "/undo", {"discard_future": True}), ("POST", "/rewind", {"step": 0}), ("POST", "/step", {})]
    for _ in range(60):
        edit = draw.choice(ALLOWED) | draw.choice([{}, draw.choice(BREAKING)]) | {"discard_future": True}
        method, action, body = draw.choice([("PATCH", "", edit), ("POST", "/fork", edit), draw.choice(calls)])
        answer = student.request(method, f"/networks/{state['id']}{action}", body)
        state = answer.json() if answer.is_success else student.get(state)
        for name in ("model", "seed", "preset", "dataset", "dataset_options", "lesions", "assignment"):
            assert state[name] == first[name]
        assert [state["settings"][it] for it in ("hidden", "learning_rate")] == [
            [6],
            first["settings"]["learning_rate"],
        ]
    assert state["id"] != first["id"]
    assert student.hand_in(assignment, network=state["id"])["network"]["hand_edits"] == 0


def test_a_locked_setting_does_not_follow_a_free_one(room, working):
    student, _assignment, state = working
    free = room.lecturer.patch(room.lecturer.create(**IRIS), settings={"optimizer": "smoothing"})
    assert free["settings"]["learning_rate"] != state["settings"]["learning_rate"]
    changed = student.patch(state, settings={"optimizer": "smoothing"})["settings"]
    assert (changed["optimizer"], changed["learning_rate"]) == ("smoothing", state["settings"]["learning_rate"])


def test_a_copy_made_any_other_way_is_not_class_work(room, working):
    student, assignment, state = working
    exported = student.request("GET", f"/networks/{state['id']}/export?format=json").json()
    experiment = student.call("POST", "/experiments", {"network": state["id"], "repeats": 1, "stop": {"max_epochs": 1}})
    student.call("GET", f"/experiments/{experiment['id']}?wait=60")
    copies = [
        student.call("POST", "/networks/import", exported),
        student.call("POST", f"/experiments/{experiment['id']}/trials/1/open"),
        student.create(**IRIS),
        student.start(room.assign()),
    ]
    for copy in copies:
        assert copy["assignment"] != assignment["id"]
        refused = student.request("POST", f"/assignments/{assignment['id']}/hand-ins", {"network": copy["id"]})
        assert "started from this assignment" in refused.json()["detail"]
    assert room.wall(assignment)[0]["network"]["step"] == state["step"]


def test_a_memorys_patterns_are_locked(room):
    student = room.student()
    state = student.post(student.start(room.assign({"model": "hopfield", **MODELS["hopfield"].example})), "train")
    path, width = f"/networks/{state['id']}/patterns", len(state["weights"]["W"])
    assert student.request("POST", path, {"inputs": [1] * width}).status_code == 403
    assert student.request("DELETE", f"{path}/0").status_code == 403


def test_the_lecturers_cut_cannot_be_undone(room):
    network = room.lecturer.patch(room.lecturer.create(**IRIS), lesions={"n1.0": "cut"})
    student = room.student()
    state = student.start(room.assign(network=network["id"], own_seeds=True))
    assert student.request("POST", f"/networks/{state['id']}/undo").status_code == 403
    assert student.patch(state, restart=True)["lesions"] == {"n1.0": "cut"}


def test_what_is_not_locked_can_be_changed_but_the_data_never(room):
    student = room.student()
    state = student.start(room.assign(locks=[]))
    for edit in BREAKING:
        only_derives = "squares" in str(edit)
        expected = 403 if "dataset" in edit and not only_derives else 201
        assert student.request("POST", f"/networks/{state['id']}/fork", edit).status_code == expected, edit


@pytest.mark.parametrize("ending", ["/assignments/{assignment}", "{room}/students/{seat}", "{room}"])
def test_students_keep_their_networks_unlocked_when_the_lecturer_deletes(room, working, ending):
    student, assignment, state = working
    hand_in = student.hand_in(assignment)
    room.lecturer.call("DELETE", ending.format(assignment=assignment["id"], room=room.path, seat=student.seat))
    assert student.patch(state, seed=5)["assignment"] is None
    for caller in (student, room.lecturer):
        assert caller.request("GET", f"/hand-ins/{hand_in['id']}").status_code == 404


def test_the_lecturers_first_weights_come_back_whenever_they_fit(room):
    given = {"W1": [[0.1, 0.2], [0.3, 0.4]], "b1": [0, 0], "W2": [[0.5, 0.6]], "b2": [0]}
    assignment = room.assign(
        {"model": "mlp", "dataset": "xor", "seed": 1, "settings": {"hidden": [2]}, "weights": given}
    )
    student = room.student()
    state = student.start(assignment)
    assert len(student.patch(state, settings={"hidden": [3]})["weights"]["W1"]) == 3
    settings = ({"settings": it} for it in ({"hidden": [2]}, {"initialiser": "small"}))
    for edit in (*settings, {"seed": 1}, {"model": "mlp"}, {"dataset": "xor"}):
        assert student.patch(state, **edit)["weights"] == given, edit
    assert student.hand_in(assignment)["network"]["hand_edits"] == 0


@pytest.mark.parametrize("settings", [{"loss": "half_squared"}, {"scaling": "minmax"}, {"output_activation": "tanh"}])
def test_a_goal_on_an_error_locks_its_units(room, settings):
    recipe, student = {"model": "mlp", "dataset": "sine", "settings": {"loss": "squared"}}, room.student()
    for measure, status in (("error", 403), ("epoch", 200)):
        state = student.start(room.assign(recipe, locks=[], goals=[{"measure": measure, "at_most": 1}]))
        assert student.request("PATCH", f"/networks/{state['id']}", {"settings": settings}).status_code == status


def test_a_model_without_layers_does_not_have_few_hidden_neurons(room):
    student, assignment = room.student(), room.assign(locks=[], goals=GOALS)
    student.post(student.patch(student.start(assignment), model="pnn"), "train")
    assert [goal["met"] for goal in student.hand_in(assignment)["goals"]] == [True, False]


def test_a_goal_on_a_setting_holds_for_the_whole_run(room):
    student, assignment = room.student(), room.assign(goals=[{"measure": "settings.momentum", "equals": 0}])
    state = student.post(student.patch(student.start(assignment), settings={"momentum": 0}), "step")
    student.patch(student.patch(state, settings={"momentum": 0.5}), settings={"momentum": 0})
    assert student.hand_in(assignment)["passed"], "it took no step with the other value"
    student.patch(student.post(student.patch(state, settings={"momentum": 0.5}), "step"), settings={"momentum": 0})
    assert [(goal["met"], goal["value"]) for goal in student.hand_in(assignment)["goals"]] == [(False, 0.5)]
    student.post(student.patch(state, restart=True), "step")
    assert student.hand_in(assignment)["passed"]
