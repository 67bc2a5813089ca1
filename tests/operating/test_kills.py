"""kill -9 at random moments under load. `--kills 50` is the long form."""

import contextlib
import random
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2

from tests.client import Api
from tests.operating.doing import ENDLESS
from tests.server import Server, until

RECIPE = {"model": "mlp", "dataset": "iris", "seed": 3, "settings": {"batch_size": 7}}


class Student:
    """Writes without a pause, and remembers what was answered."""

    def __init__(self, client, seed):
        self.api, self.chance = Api(client), random.Random(seed)
        self.stepped, self.trained = self.api.create(**RECIPE), self.api.create(**RECIPE)
        self.kept, self.deleted, self.writes = {}, set(), 0

    def step(self):
        self.stepped = self.api.post(self.stepped, "step", count=self.chance.randint(1, 200))

    def create(self):
        rows = [[self.chance.random()] for _ in range(50)]
        made = self.api.create(model="adaline", dataset={"inputs": rows, "targets": rows})
        self.kept[f"/networks/{made['id']}"] = made

    def upload(self):
        table = "x,y\n" + "".join(f"{self.chance.random()},{n % 2}\n" for n in range(500))
        made = self.api.call("POST", "/datasets", files={"file": ("points.csv", table)})
        self.kept[f"/datasets/{made['id']}"] = made

    def delete(self):
        if self.kept:
            path, _state = self.kept.popitem()  # unanswered, it may be there or not
            self.api.call("DELETE", path)
            self.deleted.add(path)

    def work(self):
        with contextlib.suppress(httpx2.TransportError):
            self.api.post(self.trained, "train", **ENDLESS)
            while True:
                self.chance.choices([self.step, self.create, self.upload, self.delete], [8, 1, 1, 1])[0]()
                self.writes += 1

    def finds_its_steps(self):
        found = self.api.get(self.stepped)
        assert found == self.stepped or 0 < found["step"] - self.stepped["step"] <= 200  # one may be unanswered
        self.stepped = found

    def finds_everything(self):
        assert {path: self.api.call("GET", path) for path in self.kept} == self.kept
        assert {self.api.request("GET", path).status_code for path in self.deleted} <= {404}
        # The history is whole too: going back leads through the states of a run that nothing disturbed.
        for network in (self.stepped, self.api.post(self.trained, "pause")):
            step = min(network["step"], 500_000)
            undisturbed = self.api.create(**RECIPE)
            if step:
                undisturbed = self.api.post(undisturbed, "step", count=step)
            self.api.post(network, "rewind", step=network["step"] // 2)
            assert self.api.post(network, "rewind", step=step)["weights"] == undisturbed["weights"]


def test_no_answered_write_is_lost(tmp_path, request):
    chance = random.Random(1)
    with Server(tmp_path) as server, server.client() as client, ThreadPoolExecutor(4) as pool:
        students = [Student(client, seed) for seed in range(4)]

        def writes():
            return sum(student.writes for student in students)

        for _kill in range(request.config.getoption("--kills")):
            goal, working = writes() + 20, [pool.submit(student.work) for student in students]
            try:
                until(lambda goal=goal: writes() >= goal)
                time.sleep(chance.uniform(0, 2))  # the trainings save every 1.5 seconds
            finally:
                server.kill()
            for work in working:
                work.result()
            server.start()
            for student in students:
                student.finds_its_steps()
            if server.database_url.startswith("sqlite"):
                assert server.query("PRAGMA integrity_check") == [("ok",)]
                assert server.query("PRAGMA foreign_key_check") == []
        for student in students:
            student.finds_everything()
        print(f"{writes()} answered writes")
    assert "Traceback" not in server.log.read_text()
