from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from app.lab.classes import codes, roster
from app.main import create_app
from app.settings import ServerSettings
from tests.classes.room import IRIS, Room, Student
from tests.client import Api


def joining(api, code, name="Student 9", **options):
    return api.request("POST", "/classes/join", {"code": code, "name": name}, **options)


def names(room):
    return [it["name"] for it in room.lecturer.call("GET", f"{room.path}/students")]


def test_a_code_works_however_it_is_typed_and_students_are_listed_by_name(room):
    typed = [room.code.lower(), f" {room.code.replace('-', ' ')} ", room.made["long_code"]]
    for code, name in zip(typed, ["Student  10", "Éstudent 11", "student 9"], strict=True):
        Student(room.client).join(code, name)
    assert names(room) == ["Éstudent 11", "student 9", "Student 10"]


def test_a_student_is_told_neither_the_code_nor_who_else_is_there(room):
    room.student("Student 2")
    student = room.student()
    assert [(it["code"], it["long_code"], it["seat_name"]) for it in student.call("GET", "/classes")] == [
        (None, None, "Student 1")
    ]
    assert student.request("GET", f"{room.path}/students").status_code == 404


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("STUDENT 1", 409),
        ("Stúdent-1", 409),
        ("Studеnt 1", 409),
        ("", 422),
        ("…", 422),
        ("a\u202eb", 422),
        ("x" * 41, 422),
    ],
    ids=ascii,
)
def test_a_name_cannot_pass_for_another_or_be_invisible(room, name, status):
    room.student()
    assert joining(Api(room.client), room.code, name).status_code == status
    assert names(room) == ["Student 1"]


def test_nobody_joins_twice_or_their_own_class(room):
    assert [joining(it, room.code).status_code for it in (room.student(), room.lecturer)] == [409, 409]


def test_closing_and_a_new_code_keep_only_newcomers_out(room):
    student, late = room.student(), Api(room.client)
    room.lecturer.call("PATCH", room.path, {"joining": False})
    assert joining(late, room.code).status_code == 409
    room.lecturer.call("PATCH", room.path, {"joining": True})
    code = room.lecturer.call("POST", f"{room.path}/code")["code"]
    assert [joining(late, it).status_code for it in (room.code, room.made["long_code"], code)] == [404, 404, 201]
    assert student.call("GET", room.path)["students"] == 2


def test_students_who_join_at_once_do_not_overfill_the_class(room, monkeypatch):
    monkeypatch.setattr(roster, "MAX_STUDENTS", 5)
    students = [Api(room.client) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda at: joining(students[at], room.code, f"Student {at + 2}").status_code, range(8))
    assert sorted(answers) == [201] * 5 + [409] * 3


def test_one_who_keeps_guessing_is_stopped_and_the_class_is_not(room):
    guesser = Api(room.client)
    answers = [joining(guesser, "2222-2222") for _ in range(codes.MOST_PER_WORKSPACE + 2)]
    assert [it.status_code for it in answers] == [404] * codes.MOST_PER_WORKSPACE + [429, 429]
    assert answers[-1].headers["retry-after"] == "600"
    assert joining(guesser, room.code).status_code == 429
    assert joining(Api(room.client), room.code).status_code == 201
    assert joining(guesser, room.made["long_code"], "Student 8").status_code == 201


def test_fresh_workspaces_do_not_get_round_the_limit_nor_lock_a_class_out(room, monkeypatch):
    monkeypatch.setattr(codes, "MOST_PER_ADDRESS", 6)
    elsewhere = Api(room.client).call("POST", "/classes", {"name": "Other"}, headers={"x-test-address": "far"})
    assert [joining(Api(room.client), "2222-2222").status_code for _ in range(8)] == [404] * 6 + [429] * 2
    assert joining(Api(room.client), elsewhere["code"]).status_code == 429, "a lucky guess must look like a wrong one"
    assert joining(Api(room.client), room.code).status_code == 201
    assert joining(Api(room.client), elsewhere["long_code"]).status_code == 201
    monkeypatch.setattr(codes, "WINDOW_SECONDS", 0)
    assert joining(Api(room.client), "2222-2222").status_code == 404


def test_wrong_codes_add_up_across_servers(tmp_path):
    settings = ServerSettings(data_dir=tmp_path)
    with TestClient(create_app(settings)) as first, TestClient(create_app(settings)) as second:
        guesser, statuses = Api(first), []
        for at in range(codes.MOST_PER_WORKSPACE + 1):
            guesser.client = (first, second)[at % 2]
            statuses.append(joining(guesser, "2222-2222").status_code)
        assert statuses == [404] * codes.MOST_PER_WORKSPACE + [429]
        assert Student(second).join(Room(first).code, "Student 1").seat


def test_a_return_code_moves_the_class_work_and_nothing_else(room):
    recipe = IRIS | {"dataset": {"inputs": [[0, 1], [1, 0]], "targets": [0, 1]}}
    student, assignment = room.student(), room.assign(recipe)
    private, work = student.create(**IRIS), student.post(student.start(assignment), "step", count=5)
    student.hand_in(assignment)
    student.post(work, "train", max_epochs=None, target_error=None, wait=0)
    code, moved = room.return_code(student), Student(room.client)
    assert room.lecturer.request("POST", "/classes/return", {"code": code}).status_code == 409
    assert moved.call("POST", "/classes/return", {"code": code})["seat_name"] == "Student 1"
    assert [it["id"] for it in moved.call("GET", "/networks")] == [work["id"]]
    assert moved.get(work)["status"] != "training"
    assert moved.request("PATCH", f"/networks/{work['id']}", {"seed": 5}).status_code == 403
    assert moved.hand_in(assignment)["number"] == 2
    assert [it["id"] for it in student.call("GET", "/networks")] == [private["id"]]
    assert student.call("GET", "/classes") == []
    assert Api(room.client).request("POST", "/classes/return", {"code": code}).status_code == 404


def test_what_stays_behind_keeps_its_data_and_share_links_go_along(room):
    student, moved = room.student(), Student(room.client)
    work = student.start(room.assign({"model": "mlp", "dataset": {"inputs": [[0, 1], [1, 0]], "targets": [0, 1]}}))
    share, private = student.post(work, "shares"), student.create(model="perceptron", dataset=work["dataset"])
    moved.call("POST", "/classes/return", {"code": room.return_code(student)})
    assert student.call("GET", "/shares") == []
    moved.call("DELETE", f"/shares/{share['id']}")
    assert moved.post(moved.post(work, "step"), "shares")
    moved.call("DELETE", f"/networks/{work['id']}")
    assert student.post(student.post(private, "step"), "shares")


@pytest.mark.parametrize("in_two_classes", [False, True])
def test_an_assigned_lesson_is_not_left_for_the_next_student_at_that_computer(room, in_two_classes):
    student, moved, unit = room.student(), Student(room.client), "/lessons/logic/parts/one/network"
    code, other = room.return_code(student), Room(room.client)
    student.start(room.assign(lesson="logic"))
    if in_two_classes:
        student.join(other.code, "Student 1").start(other.assign(lesson="logic"))
    wired = student.patch(student.call("PUT", unit), weights={"W1": [[2, 2]]})
    student.call("POST", "/lessons/logic/tasks/or", {})
    student.call("POST", "/lessons/neuron/tasks/ceiling", {"answer": 250})
    moved.call("POST", "/lessons/logic/tasks/count", {"answer": 14})
    moved.call("PUT", unit)
    moved.call("POST", "/classes/return", {"code": code})
    done = [
        [it.call("GET", f"/lessons/{id}/progress")["done"] for id in ("logic", "neuron")] for it in (student, moved)
    ]
    assert done == [[int(in_two_classes), 1], [2, 0]]
    assert [it.call("PUT", unit)["id"] == wired["id"] for it in (student, moved)] == [
        in_two_classes,
        not in_two_classes,
    ]


def test_a_return_code_runs_out_and_gives_way_to_the_next(room, monkeypatch):
    student = room.student()
    replaced = room.return_code(student)
    monkeypatch.setattr(roster, "RETURN_SECONDS", -1)
    for code in (replaced, room.return_code(student)):
        assert Api(room.client).request("POST", "/classes/return", {"code": code}).status_code == 404


def test_signing_out_ends_one_token_only(room):
    student = room.student()
    other = student.call("POST", "/tokens")["token"]
    student.call("DELETE", "/tokens/current")
    assert student.request("GET", "/classes").status_code == 401
    student.token = other
    assert len(student.call("GET", "/classes")) == 1
