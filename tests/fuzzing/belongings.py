"""A workspace that makes a real thing for each kind of id when it is first asked for one."""

import io
from functools import cached_property

from PIL import Image

from app.engine.registry import MODELS
from app.web.access import COOKIE
from tests.classes.room import Student

TABLE = "x,y,d\n" + "".join(f"{n % 5 / 4},{n * 7 % 11 / 10},{n % 2}\n" for n in range(20))


def image(kind):
    file = io.BytesIO()
    Image.radial_gradient("L").resize((24, 16)).convert("RGB").save(file, kind)
    return file.getvalue()


class Belongings:
    def __init__(self, client, chance, model=None):
        self.api, self.chance = Student(client), chance
        self.model = model or chance.choice(list(MODELS))
        self.recipe = {"model": self.model, **MODELS[self.model].example, "seed": 1}
        self.cookie = {"Cookie": f"{COOKIE}={self.api.token}"}

    @cached_property
    def dataset_id(self):
        return self.api.call("POST", "/datasets", files={"file": ("points.csv", TABLE)})["id"]

    @cached_property
    def network(self):
        made = self.api.create(**self.recipe)
        if self.chance.random() < 0.8:
            made = self.api.post(made, "step", count=5)
        return made

    def forecast_a_series(self):
        values = "".join(f"{n * 7 % 11}.5\n" for n in range(30))
        series = self.api.call("POST", "/datasets", files={"file": ("series.txt", values)})
        self.recipe = {"model": "adaline", "dataset": {"name": series["id"], "window": 3}, "seed": 1}

    def compress_an_image(self):
        tiles = self.api.call("POST", "/datasets/from-image", files={"file": image("PNG")})
        self.recipe = {"model": "competitive", "dataset": tiles["id"], "seed": 1}

    def row(self):
        return [self.chance.choice([-1, 1]) for _input in self.network["scaling"]["inputs"]["unit"]]

    @property
    def network_id(self):
        return self.network["id"]

    @cached_property
    def experiment_id(self):
        plan = {"network": self.network_id, "repeats": 2, "stop": {"max_epochs": 2}}
        return self.api.call("POST", "/experiments?wait=100", plan)["id"]

    @cached_property
    def share(self):
        return self.api.post(self.network, "shares")

    @cached_property
    def of_class(self):
        return self.api.call("POST", "/classes", {"name": "Tuesdays"})

    @cached_property
    def student(self):
        return Student(self.api.client).join(self.of_class["code"], "Student 1")

    @cached_property
    def assignment(self):
        terms = {"title": "First", "network": self.network_id}
        made = self.api.call("POST", f"/classes/{self.of_class['id']}/assignments", terms)
        self.student.start(made)
        return made

    @cached_property
    def lesson(self):
        return self.api.call("GET", f"/lessons/{self.chance.choice(self.api.call('GET', '/lessons'))['id']}")

    def return_code(self):
        return self.api.call("POST", f"/classes/{self.of_class['id']}/students/{self.student.seat}/return-code")["code"]

    def _analysis(self):
        return self.chance.choice(self.api.get(self.network, "analyses") or [{"name": "none"}])["name"]

    def id_for(self, name):
        """For a parameter of a path. A new kind of id must be added here."""
        pick = self.chance.choice
        return {
            "dataset_id": lambda: self.dataset_id,
            "network_id": lambda: self.network_id,
            "experiment_id": lambda: self.experiment_id,
            "share_id": lambda: self.share["id"],
            "token": lambda: self.share["token"],
            "class_id": lambda: self.of_class["id"],
            "student_id": lambda: self.student.seat,
            "assignment_id": lambda: self.assignment["id"],
            "hand_in_id": lambda: self.student.hand_in(self.assignment)["id"],
            "lesson_id": lambda: self.lesson["id"],
            "part_id": lambda: pick(self.lesson["parts"])["id"],
            "task_id": lambda: pick([task for part in self.lesson["parts"] for task in part["tasks"]])["id"],
            "name": self._analysis,
            "index": lambda: 0,
            "number": lambda: 1,
        }[name]()

    def stop(self):
        """What a case set going must not slow the next."""
        for experiment in self.api.call("GET", "/experiments"):
            self.api.call("DELETE", f"/experiments/{experiment['id']}")
        for network in self.api.call("GET", "/networks"):
            self.api.post(network, "pause")
