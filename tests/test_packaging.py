import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
FOLDERS = {
    "templates": "app/templates",
    "static": "app/static",
    **{name: name for name in ("app/locale", "app/lessons", "app/store/migrations", "app/data/bundled")},
}


def test_the_wheel_holds_every_file_that_the_lab_reads(tmp_path):
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(built) as wheel:
        packed = set(wheel.namelist())
    for folder, place in FOLDERS.items():
        files = [path for path in (ROOT / folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert files, folder
        assert {f"{place}/{path.relative_to(ROOT / folder).as_posix()}" for path in files} <= packed
    assert not [name for name in packed if "__pycache__" in name or not name.startswith(("app/", "somalab-"))]


def test_every_dependency_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [line for extra in project["optional-dependencies"].values() for line in extra]
    pins = dict(line.split()[0].split("==") for line in (ROOT / "constraints.txt").read_text().splitlines())
    for wanted in map(Requirement, project["dependencies"] + extras):
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin and pin in wanted.specifier, f"{wanted} is not pinned. Run: make constraints"
