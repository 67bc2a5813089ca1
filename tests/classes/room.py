"""A lecturer and their students, through the API."""

from tests.client import Api

IRIS = {"model": "mlp", "dataset": {"name": "iris", "test_share": 0.3}, "seed": 1, "settings": {"hidden": [6]}}
GOALS = [{"measure": "test_accuracy", "at_least": 0.85}, {"measure": "hidden_neurons", "at_most": 4}]


class Student(Api):
    def join(self, code, name):
        self.seat = self.call("POST", "/classes/join", {"code": code, "name": name})["seat_id"]
        return self

    def start(self, assignment, **body):
        return self.call("POST", f"/assignments/{assignment['id']}/work", body)["network"]

    def hand_in(self, assignment, **body):
        return self.call("POST", f"/assignments/{assignment['id']}/hand-ins", body)

    def solve(self, assignment):
        return self.post(self.patch(self.start(assignment), settings={"hidden": [4]}), "train", max_epochs=300)


class Room:
    def __init__(self, client):
        self.client, self.lecturer = client, Api(client)
        self.made = self.lecturer.call("POST", "/classes", {"name": "Tuesdays"})
        self.path, self.code = f"/classes/{self.made['id']}", self.made["code"]

    def student(self, name="Student 1"):
        return Student(self.client).join(self.code, name)

    def assign(self, recipe=IRIS, **terms):
        source = terms if terms.keys() & {"lesson", "network"} else {"network": self.lecturer.create(**recipe)["id"]}
        return self.lecturer.call("POST", f"{self.path}/assignments", {"title": "Iris"} | source | terms)

    def wall(self, assignment):
        return self.lecturer.call("GET", f"/assignments/{assignment['id']}/wall")

    def return_code(self, student):
        return self.lecturer.call("POST", f"{self.path}/students/{student.seat}/return-code")["code"]
