"""A file of each packed or binary format, damaged anywhere. Text is in tests/data, and the import in tests/exports."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import note

from tests.client import Api
from tests.data.test_reading_packed import ARFF, mat, ods, ods_row, xlsx
from tests.fuzzing.belongings import TABLE, image

TABLES = {
    "xlsx": xlsx(one=[["x", "kind"], [0.5, "a"], [2, "b"]]),
    "ods": ods(ods_row(1, 2, 3) + ods_row(2.5, 1, 3)),
    "mat": mat(x=np.eye(3), inside={"d": np.arange(3.0)}),
    "arff": (ARFF + "1.5,'não sei'\n{1 2}\n3,2\n").encode(),
    "utf-16": TABLE.encode("utf-16"),
}
IMAGES = {kind: image(kind) for kind in ("PNG", "JPEG", "GIF", "BMP", "WEBP")}
PIECES = [b"", b"\0", b"\xff\xff\xff\x7f", b"-1", b"1e999", b"9" * 12, b"?", b'"', b"\n"]


def damaged(content, chance):
    if zipfile.is_zipfile(io.BytesIO(content)) and chance.random() < 0.8:  # or its checksums would catch all damage
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(content)) as sound, zipfile.ZipFile(file, "w") as copy:
            for name in sound.namelist():
                holds_cells = name.endswith(("sheet1.xml", "content.xml"))
                copy.writestr(name, damaged(sound.read(name), chance) if holds_cells else sound.read(name))
        return file.getvalue()
    at, piece = chance.randrange(len(content)), chance.choice([*PIECES, chance.randbytes(1), chance.randbytes(4)])
    return content[:at] + piece + content[at + chance.choice([0, len(piece), len(piece), 1, len(content)]) :]


@pytest.mark.parametrize("kind", [*TABLES, *IMAGES])
def test_a_damaged_file_is_refused_or_gives_rows(caller, fuzz, kind):
    api, path = Api(caller), "/datasets" if kind in TABLES else "/datasets/from-image"
    sound = (TABLES | IMAGES)[kind]
    api.call("POST", path, files={"file": sound})

    def attempt(_draw, chance):
        content = damaged(sound, chance)
        note(repr(content))
        answer = api.request("POST", path, files={"file": content})
        assert answer.status_code in (201, 422), answer.text
        if answer.is_success:
            assert api.call("GET", f"/datasets/{answer.json()['id']}/rows")["rows"]

    fuzz(attempt, cases=3 if kind in TABLES else 20)  # a packed table is opened in a process of its own
