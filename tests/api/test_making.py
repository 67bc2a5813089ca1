import io
import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageFile

from app.data.layout import Layout
from app.data.making.cells import Edits, Sheet
from app.data.making.source import Made
from app.data.table import Table

CROSS = [[-1, 1, -1, -1, -1], [1, 1, 1, 1, 1], [-1, 1, -1, -1, -1], [-1, 1, -1, -1, -1]]
TWO = {"rows": 4, "columns": 5, "patterns": [{"label": "t", "pixels": CROSS}, {"label": "dot", "pixels": [[1]]}]}


def rows_made(api, way, **body):
    made = api.call("POST", f"/datasets/from-{way}", body)
    return api.call("GET", f"/datasets/{made['id']}/rows")["rows"]


def refusal(api, way, **body):
    answer = api.request("POST", f"/datasets/from-{way}", body)
    assert answer.status_code == 422
    assert api.call("GET", "/datasets") == []
    return answer.json()["detail"]


def test_edits_make_a_new_set_and_leave_the_old(api):
    old = api.call("POST", "/datasets/from-rows", {"rows": [[1, 2, "a"], [3, 4, "b"]], "names": ["p", "q", "kind"]})
    cells = {1: {0: "-0,5"}, 2: {0: "1.5e3", 2: "c"}}
    made = rows_made(api, "edits", dataset=old["id"], cells=cells, add_rows=1, drop_rows=[0], drop_columns=[1])
    assert made == [[-0.5, "b"], [1500, "c"]]
    assert api.call("GET", f"/datasets/{old['id']}/rows")["rows"] == [[1, 2, "a"], [3, 4, "b"]]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 2)), st.floats(-1e9, 1e9)),
    st.sets(st.integers(1, 4)),
    st.sets(st.integers(1, 2)),
)
def test_edits_agree_with_plain_lists(typed, drop_rows, drop_columns):
    rows, cells = np.arange(15.0).reshape(5, 3).tolist(), {}
    source = Made(Table.of_rows(rows), Layout(roles=["input"] * 3))
    for (row, column), value in typed.items():
        rows[row][column] = value
        cells.setdefault(row, {})[column] = repr(value).replace(".", ",")
    made = Sheet(source, Edits(cells=cells, drop_rows=drop_rows, drop_columns=drop_columns)).made()
    kept = [row for at, row in enumerate(rows) if at not in drop_rows]
    assert made.table.rows() == [[cell for at, cell in enumerate(row) if at not in drop_columns] for row in kept]


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"cells": {2: {1: "1,2,3"}}}, "Row 3 has “1,2,3” in column x₂"),
        ({"cells": {2: {1: "nan"}}}, "Row 3 has “nan”"),
        ({"add_rows": 1}, "Row 5 has nothing in column x₁"),
        ({"cells": {4: {0: 1}}}, "within rows 0 to 3"),
        ({"drop_rows": [0, 1, 2, 3]}, "at least one row"),
        ({"drop_columns": [0, 1]}, "must be an input"),
        ({"add_rows": 199_000, "add_columns": 1000}, "cells, which is the limit"),
    ],
)
def test_bad_edits_are_named_and_store_nothing(api, edits, complaint):
    assert complaint in refusal(api, "edits", dataset="xor", **edits)


def test_a_truth_table_counts_in_binary(api):
    majority = [int(sum(bits) > 1) for bits in product([0, 1], repeat=3)]
    made = rows_made(api, "truth-table", inputs=3, outputs=[majority], bipolar=True)
    assert made == [[*bits, np.sign(sum(bits))] for bits in product([-1, 1], repeat=3)]


def test_the_spray_stays_within_reach_and_the_eraser_takes_only_what_came_before(api):
    spray = {"tool": "spray", "path": [[10, 0]] * 30, "reach": [2, 0.1]}
    sprayed = rows_made(api, "points", strokes=[spray])
    assert len({(x, y) for x, y, _label in sprayed}) == 90
    assert 0.9 < max(math.hypot((x - 10) / 2, y / 0.1) for x, y, _label in sprayed) < 1.01
    strokes = [spray, {"tool": "erase", "path": [[11, 0]], "reach": [1, 1]}, {"label": 1, "path": [[11, 0]]}]
    left = [row for row in sprayed if math.hypot(row[0] - 11, row[1]) > 1]
    assert rows_made(api, "points", strokes=strokes) == [*left, [11, 0, "B"]]


def test_numbers_as_class_names_stay_classes(api):
    strokes = [{"label": at, "path": [[at, at]]} for at in range(3)]
    made = api.call("POST", "/datasets/from-points", {"strokes": strokes, "labels": ["1", "2", "7"]})
    assert "accuracy" in api.create(model="mlp", dataset=made["id"])["metrics"]


def test_noisy_copies_have_exactly_the_damage_asked_for(api):
    made = rows_made(api, "patterns", **TWO, copies=10, noise=0.2, missing=0.1)
    assert [row[-1] for row in made] == ["t", "dot"] * 11
    pixels = np.array([row[:-1] for row in made])
    np.testing.assert_array_equal(pixels[:2], [np.ravel(CROSS), [1] + [-1] * 19])
    agreement = pixels[2:] * np.tile(pixels[:2], (10, 1))
    assert (set((agreement == -1).sum(axis=1)), set((agreement == 0).sum(axis=1))) == ({4}, {2})
    assert len(np.unique(agreement, axis=0)) == 20


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"levels": [0, 1], "copies": 1, "missing": 0.1}, "needs patterns of −1 and 1"),
        ({"copies": 1, "noise": 0.6, "missing": 0.6}, "more than the whole"),
        ({"originals": False}, "would be empty"),
        ({"rows": 33}, "at most 32"),
        ({"patterns": [{"label": "a", "pixels": []}, {"pixels": []}]}, "Pattern 2 has no label"),
    ],
)
def test_bad_patterns_are_refused(api, changes, complaint):
    assert complaint in refusal(api, "patterns", **TWO | changes)


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def pixels_of(api, content, **fields):
    return api.request("POST", "/datasets/pixels", files={"file": content}, data={"rows": 2, "columns": 3, **fields})


def test_an_image_is_read_as_ink_whatever_its_kind(api):
    light = np.kron([[0, 255, 255], [51, 204, 0]], np.ones((16, 16))).astype(np.uint8)
    plain, turn = Image.fromarray(light), Image.Exif()
    turn[0x0112] = 6  # as a phone held upright marks its photos
    on_nothing = Image.fromarray(np.dstack([0 * light] * 3 + [255 - light]))
    for content in (
        saved(plain),
        saved(plain.convert("P"), "GIF"),
        saved(on_nothing),
        saved(Image.fromarray(light.astype(np.uint16) * 257)),
        saved(plain.rotate(90, expand=True), "JPEG", exif=turn, quality=100),
    ):
        assert pixels_of(api, content).json()["pixels"] == [[1, 0, 0], [1, 0, 1]]
        assert pixels_of(api, content, grey=True).json()["pixels"] == [[1, 0, 0], [0.8, 0.2, 1]]


def test_too_many_pixels_are_refused_before_decoding(api, monkeypatch):
    content = saved(Image.new("1", (5001, 5000)))
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda image: pytest.fail("decoded"))
    assert "25 million pixels" in pixels_of(api, content).json()["detail"]


@pytest.mark.parametrize("content", [b"x,y\n1,2", saved(Image.effect_noise((64, 64), 50))[:500]])
def test_what_is_no_image_is_refused(api, content):
    assert "not a sound image" in pixels_of(api, content).json()["detail"]


def test_half_a_character_is_refused(api):
    body, headers = rb'{"rows": [[1, "a"], [2, "\ud800"]]}', {"Content-Type": "application/json"}
    answer = api.request("POST", "/datasets/from-rows", content=body, headers=headers)
    assert answer.json()["detail"] == "rows: row 2 is not valid Unicode text."
