"""Write this release's fixture, which later releases must open: python -m tools.fixtures

It is a zip of a database with rows in every table, a lecturer's lesson, network files, and what the API answered
about them all. Run it before a release, and never again for that version.
"""

import json
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from fastapi.testclient import TestClient
from sqlalchemy import MetaData, select

from app.lab.exports.saving import as_json
from app.main import create_app
from app.settings import ServerSettings
from app.store.backups import back_up
from app.store.database import connect
from tests.client import Api
from tests.exports.recipes import RECIPES, create, eventful, on_a_series, with_categories
from tests.test_contract import rewind

FOLDER = Path(__file__).parents[1] / "tests" / "fixtures"
MORE_STEPS = 12
_TABLE = "tamanho;cor;maduro\n1,5;verde;não\n2,5;=1+1;sim\n3,5;<b>;sim\n4,5;verde;não\n"
_LESSON = """\
title = "Kept"
summary = "A lecturer's own lesson."

[[parts]]
id = "gate"
title = "AND"
text = "Train it."
network = { model = "perceptron", dataset = "and", seed = 1 }

[[parts.tasks]]
id = "learn"
text = "Let it learn."
goals = [{ measure = "status", equals = "converged" }]
hint = "Press Play."
solution = [{ train = {} }]
"""


class Witness(Api):
    """A workspace that notes down what it is told."""

    def __init__(self, client, answers):
        super().__init__(client)
        self._answers = answers

    def note(self, *paths):
        self._answers += [{"token": self.token, "path": path, "answer": self.call("GET", path)} for path in paths]


def _networks(owner, folder):
    """Each is stored and exported at step 25 of 37. Gives what it is like a few steps past the newest."""
    made = {name: create(name) for name in RECIPES if not name.endswith("-named")}
    made |= {"categories": with_categories(model="mlp", name="=1+1 <b>"), "series": on_a_series(model="adaline")}
    found = {}
    for name, network in made.items():
        content = as_json(rewind(eventful(network), 25))
        (folder / f"{name}.json").write_bytes(content)
        kept, trial = (owner.call("POST", "/networks/import", content=content) for _ in range(2))
        owner.note(*(f"/networks/{kept['id']}{what}" for what in ("", "/history", "/changes")))
        later = owner.post(trial, "step", count=kept["newest_step"] - kept["step"] + MORE_STEPS)
        found[name] = {"id": kept["id"], "later": {field: later[field] for field in ("step", "epoch", "weights")}}
        owner.call("DELETE", f"/networks/{trial['id']}")
    return found


def _data_and_experiment(owner):
    dataset = owner.call("POST", "/datasets", files={"file": ("frutas.csv", _TABLE.encode())})["id"]
    recipe = {"model": "mlp", "dataset": dataset, "seed": 1}
    network = owner.post(owner.create(**recipe), "train", max_epochs=20)
    share = owner.post(network, "shares")
    plan = {"network": recipe, "stop": {"max_epochs": 20}, "repeats": 2, "vary": {"learning_rate": [0.1, 0.5]}}
    experiment = "/experiments/" + owner.call("POST", "/experiments", plan)["id"]
    assert owner.call("GET", f"{experiment}?wait=600")["status"] == "done"
    owner.note("/datasets", f"/datasets/{dataset}", f"/datasets/{dataset}/rows", f"/networks/{network['id']}")
    owner.note("/shares", f"/shared/{share['token']}", f"/shared/{share['token']}/history")
    owner.note("/experiments", experiment, f"{experiment}/trials", f"{experiment}/trials/3")
    for path in (f"/networks/{network['id']}/notes", f"{experiment}/notes"):
        owner.call("PUT", path, {"text": "Convergiu em 20 épocas."})
        owner.note(path)


def _lesson(student):
    student.post(student.call("PUT", "/lessons/kept/parts/gate/network"), "train")
    assert student.call("POST", "/lessons/kept/tasks/learn")["passed"]
    student.note("/lessons/kept/progress")


def _class(lecturer, student):
    made = lecturer.call("POST", "/classes", {"name": "Redes neurais"})
    path, network = f"/classes/{made['id']}", lecturer.create(model="mlp", dataset="xor", seed=1)
    student.request("POST", "/classes/join", {"code": "WRONG1", "name": "Student 1"})
    student.call("POST", "/classes/join", {"code": made["code"], "name": "Student 1"})
    terms = {"network": network["id"], "title": "XOR", "goals": [{"measure": "epoch", "equals": 5}]}
    lecturer.call("POST", f"{path}/assignments", {"lesson": "kept", "title": "Week 1"})
    assignment = "/assignments/" + lecturer.call("POST", f"{path}/assignments", terms)["id"]
    student.post(student.call("POST", f"{assignment}/work")["network"], "train", max_epochs=5)
    hand_in = "/hand-ins/" + student.call("POST", f"{assignment}/hand-ins")["id"]
    student.note("/classes", f"{assignment}/work", hand_in)
    lecturer.note(path, f"{path}/students", f"{path}/assignments", f"{assignment}/wall", f"{hand_in}/network")


def empty_tables(database):
    schema = MetaData()
    schema.reflect(database)
    with database.connect() as connection:
        return [name for name, table in schema.tables.items() if not connection.execute(select(table)).first()]


def _fill(kept, data_dir):
    for name in ("lessons", "networks"):
        (kept / name).mkdir()
    (kept / "lessons" / "kept.toml").write_text(_LESSON, encoding="utf-8")
    settings, answers = ServerSettings(data_dir=data_dir, database_url=None, lessons_dir=kept / "lessons"), []
    with TestClient(create_app(settings)) as client:
        owner, student = Witness(client, answers), Witness(client, answers)
        networks = _networks(owner, kept / "networks")
        _data_and_experiment(owner)
        _lesson(student)
        _class(owner, student)
    database = connect(settings.prepare_database_url())
    if empty := empty_tables(database):
        raise SystemExit(f"Nothing was written: extend this tool so that it also fills {', '.join(empty)}.")
    back_up(database, kept / "somalab.db")
    database.dispose()
    (kept / "expected.json").write_text(json.dumps({"token": owner.token, "networks": networks, "answers": answers}))


def main():
    target = FOLDER / f"{version('somalab')}.zip"
    with tempfile.TemporaryDirectory() as kept, tempfile.TemporaryDirectory() as data_dir:
        _fill(Path(kept), Path(data_dir))
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for path in sorted(Path(kept).rglob("*.*")):
                archive.write(path, path.relative_to(kept))
    print(f"Wrote {target.name}, {target.stat().st_size // 1000} kB.")


if __name__ == "__main__":
    main()
