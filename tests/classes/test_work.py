import csv
import io

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from app.engine.registry import MODELS
from app.lab.classes import work
from app.lab.lessons.catalogue import Catalogue
from app.main import app
from tests.api.openapi import operations
from tests.classes.room import GOALS, IRIS, Room, Student
from tests.client import Api

OF_CLASSES = [
    call for call in operations(app.openapi()) if call.path.startswith(("/api/classes/{", "/api/assign", "/api/hand-"))
]
FOR_STUDENTS = {
    "GET /api/classes/{class_id}",
    "GET /api/classes/{class_id}/assignments",
    "GET /api/assignments/{assignment_id}",
    *(f"{method} /api/assignments/{{assignment_id}}/{it}" for method in ("GET", "POST") for it in ("work", "hand-ins")),
}


def test_students_start_untrained_from_a_copy_with_the_lecturers_own_data(room):
    rows = b"a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n"
    dataset = room.lecturer.call("POST", "/datasets", files={"file": ("xor.csv", rows)})["id"]
    first = room.lecturer.create(model="mlp", dataset=dataset)
    assignment = room.assign(network=room.lecturer.post(first, "train")["id"])
    room.lecturer.call("DELETE", f"/networks/{first['id']}")
    room.lecturer.call("DELETE", f"/datasets/{dataset}")
    student = room.student()
    state = student.start(assignment)
    assert (state["step"], state["weights"], state["name"]) == (0, first["weights"], "Iris")
    assert student.start(assignment)["id"] == state["id"] != student.start(assignment, again=True)["id"]
    assert student.post(student.post(state, "train"), "predict", inputs=[[0, 1], [1, 1]])["labels"] == [1, 0]


def test_each_student_has_a_seed_that_stays_theirs(room):
    assignment, students = room.assign(own_seeds=True), [room.student(f"Student {it}") for it in "ABC"]
    states = [student.start(assignment) for student in students]
    assert len({state["seed"] for state in states}) == len({str(state["weights"]) for state in states}) == 3
    assert students[0].start(assignment, again=True)["weights"] == states[0]["weights"]


@pytest.mark.parametrize("model", MODELS)
def test_any_model_can_be_set_done_and_handed_in(room, model):
    assignment = room.assign({"model": model, **MODELS[model].example}, goals=[{"measure": "step", "at_least": 1}])
    student = room.student()
    state = student.start(assignment)
    assert not student.hand_in(assignment)["passed"]
    student.post(state, "step")
    handed = student.hand_in(assignment)
    assert (handed["passed"], handed["network"]["hand_edits"]) == (True, 0)


def test_the_server_judges_a_frozen_copy(room):
    student, assignment = room.student(), room.assign(goals=GOALS)
    student.start(assignment)
    assert [goal["met"] for goal in student.hand_in(assignment)["goals"]] == [False, False]
    solved = student.solve(assignment)
    handed = student.hand_in(assignment)
    assert handed["passed"]
    assert [goal["value"] for goal in handed["goals"]] == [solved["metrics"]["test_accuracy"], 4]
    path = f"/hand-ins/{handed['id']}"
    for caller in (student, room.lecturer):
        assert [caller.request(method, path, {}).status_code for method in ("PATCH", "PUT", "DELETE")] == [405] * 3
    student.patch(solved, restart=True)
    student.call("DELETE", f"/networks/{solved['id']}")
    frozen = room.lecturer.call("GET", f"{path}/network")
    assert (room.lecturer.call("GET", path), frozen["weights"], frozen["id"]) == (handed, solved["weights"], "")


def test_a_hand_in_replays_with_its_hand_edits_even_those_hidden_by_a_restart(room):
    student, assignment = room.student(), room.assign(locks=[])
    state = student.patch(student.patch(student.start(assignment), weights={"b2": [1, 1, 1]}), restart=True)
    early = student.post(state, "step", count=4)
    student.post(state, "step", count=3)
    student.post(student.patch(state, weights={"b2": [0, 0, 5]}), "step", count=9)
    handed = student.hand_in(assignment)
    replayed = room.lecturer.call("GET", f"/hand-ins/{handed['id']}/network?step=4")
    assert handed["network"]["hand_edits"] == 2
    assert [(it["step"], len(it["weights"])) for it in replayed["changes"]] == [(7, 3)]
    np.testing.assert_array_equal(replayed["weights"]["W1"], early["weights"]["W1"])


def test_hand_ins_need_a_start_and_an_open_assignment_and_have_a_limit(room, monkeypatch):
    monkeypatch.setattr(work, "MAX_HAND_INS", 1)
    student, assignment = room.student(), room.assign()
    path = f"/assignments/{assignment['id']}"

    def answer():
        return student.request("POST", f"{path}/hand-ins").json().get("detail")

    assert answer() == "Start the assignment first."
    student.start(assignment)
    room.lecturer.call("PATCH", path, {"open": False})
    assert answer() == "This assignment takes no more hand-ins."
    room.lecturer.call("PATCH", path, {"open": True})
    assert [answer(), answer()] == [None, "An assignment can be handed in 1 times."]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"goals": [{"measure": "validation_error", "at_most": 1}]}, "cannot be a goal"),
        ({"goals": [{"measure": "accuracy", "at_least": 95}]}, "0.95"),
        ({"goals": [{"measure": "status", "equals": "converged"}]}, "error or accuracy"),
        ({"locks": ["settings.vigilance"]}, "settings.hidden"),
        ({"lesson": "perceptron"}, "either a network or a lesson"),
        ({"instructions": r"$\frac{$"}, "cannot be read"),
    ],
)
def test_an_assignment_that_cannot_work_is_refused(room, terms, cause):
    body = {"title": "T", "network": room.lecturer.create(**IRIS)["id"]} | terms
    refused = room.lecturer.request("POST", f"{room.path}/assignments", body)
    assert refused.status_code == 422
    assert cause in refused.json()["detail"]
    assert room.lecturer.call("GET", f"{room.path}/assignments") == []


def test_every_call_is_refused_to_strangers_and_classmates_see_nothing_of_each_other(room):
    student, assignment = room.student("Student Secret"), room.assign()
    state, handed = student.start(assignment), student.hand_in(assignment)
    ids = {"class_id": room.made["id"], "assignment_id": assignment["id"], "student_id": student.seat}
    classmate, other_lecturer = room.student("Student 2"), Room(room.client).lecturer
    classmate.start(assignment)
    assert len(OF_CLASSES) > 20
    for call in OF_CLASSES:
        path = call.path.removeprefix("/api").format(**ids, hand_in_id=handed["id"])
        for body in call.examples or [None]:
            assert other_lecturer.request(call.method, path, body).status_code == 404, call
            answer = classmate.request(call.method, path, body)
            assert answer.is_success if str(call) in FOR_STUDENTS else answer.status_code == 404, call
            assert not [it for it in ("Secret", student.seat, state["id"], room.code) if it in answer.text]
    for caller in (classmate, room.lecturer):
        assert caller.request("GET", f"/networks/{state['id']}").status_code == 404


def test_the_wall_shows_the_newest_class_work_and_no_private_network(room):
    assignment, student = room.assign(goals=GOALS), room.student()
    room.student("Student 2")
    twin = student.post(student.post(student.start(assignment), "fork", settings={"hidden": [3]}), "step")
    student.post(student.create(**IRIS, name="Private"), "step", count=2)
    working, idle = room.wall(assignment)
    assert (working["network"]["weights"], working["network"]["id"]) == (twin["weights"], "")
    assert [goal["met"] for goal in working["goals"]] == [False, True]
    assert (idle["student"], idle["started"], idle["network"]) == ("Student 2", False, None)


def test_marks_have_each_students_last_hand_in(room):
    assignment = room.assign(goals=GOALS)
    first, second, _absent = (room.student(name) for name in ("=Student 1", "Student 2", "Student 3"))
    for student in (first, second):
        student.start(assignment)
        student.hand_in(assignment)
    accuracy = first.solve(assignment)["metrics"]["test_accuracy"]
    first.hand_in(assignment)
    text = room.lecturer.request("GET", f"{room.path}/marks").content.decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [
        ["Student", "Iris: Passed", "Iris: Goals met"],
        ["'=Student 1", "1", "2"],
        ["Student 2", "0", "0"],
        ["Student 3", "", ""],
    ]
    book = CalamineWorkbook.from_filelike(
        io.BytesIO(room.lecturer.request("GET", f"{room.path}/marks?format=xlsx").content)
    )
    head, best, *_others = book.get_sheet_by_name("Iris", load_merged_cells=False).to_python()
    row = dict(zip(head, best, strict=True))
    assert (row["Student"], row["Hand-ins"], row["Hidden neurons: at most 4"]) == ("=Student 1", 2, 4)
    assert row["Test accuracy: at least 85%"] == pytest.approx(accuracy)


def test_deleting_a_class_leaves_none_of_its_copies_behind(server):
    def counts():
        return [server.query(f"SELECT count(*) FROM {table}")[0][0] for table in ("workspaces", "networks", "datasets")]

    with server.client() as client:
        room, student = Room(client), Student(client)
        network = room.lecturer.create(model="adaline", dataset={"inputs": [1, 2], "targets": [3, 5]})
        before = counts()
        refused = {"network": network["id"], "title": "T", "locks": ["none"]}
        assert not room.lecturer.request("POST", f"{room.path}/assignments", refused).is_success
        assignment = room.assign(network=network["id"])
        state = student.join(room.code, "Student 1").start(assignment)
        student.hand_in(assignment)
        student.call("DELETE", f"/networks/{state['id']}")
        assert counts() == [count + 2 for count in before]
        room.lecturer.call("DELETE", room.path)
        assert counts() == before
        assert Api(client).request("GET", room.path).status_code == 404


def test_a_lesson_is_seen_only_once_started_and_its_tasks_go_along_with_the_seat(room):
    tasks = ((it, part, task) for it in Catalogue().lessons().values() for part in it.parts for task in part.tasks)
    lesson, part, task = next(
        (it, part, task) for it, part, task in tasks if part.network and task.options and not task.goals
    )
    assignment, student, moved = room.assign(lesson=lesson.id), room.student(), Student(room.client)
    student.call("PUT", f"/lessons/{lesson.id}/parts/{part.id}/network")
    right = [option.right for option in task.options].index(True)
    assert student.call("POST", f"/lessons/{lesson.id}/tasks/{task.id}", {"answer": right})["passed"]
    assert [(it["network"], it["goals"]) for it in room.wall(assignment)] == [(None, [])]
    student.start(assignment)
    (place,), done = room.wall(assignment), [it is task for it in lesson.tasks]
    assert (place["network"]["model"], [goal["met"] for goal in place["goals"]]) == (part.network.model, done)
    assert student.hand_in(assignment)["network"]["model"] == part.network.model
    moved.call("POST", "/classes/return", {"code": room.return_code(student)})
    assert [goal["met"] for goal in moved.hand_in(assignment)["goals"]] == done
    marks = room.lecturer.request("GET", f"/assignments/{assignment['id']}/marks").text.splitlines()[1].split(",")
    assert marks[1:5] + marks[6:] == ["0", "1", str(len(done)), "2", *(str(int(it)) for it in done)]
