"""The weights as tables, read back by other programs."""

import csv
import io
import zipfile

import numpy as np
import pytest
from python_calamine import CalamineWorkbook

from app.engine.registry import MODELS


def exported(api, network, kind, language="en"):
    path = f"/networks/{network['id']}/export?format={kind}"
    return api.request("GET", path, headers={"Accept-Language": language}).content


def tabs(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


@pytest.mark.parametrize("model", MODELS)
def test_every_weight_is_in_the_workbook(api, model):
    network = api.post(api.create(model=model, **MODELS[model].example), "step", count=20)
    book, weights = (
        tabs(exported(api, network, "xlsx")),
        {name: np.array(it) for name, it in network["weights"].items()},
    )
    written = {name: np.array(rows[1:])[:, 1:] for name, rows in book.items() if name != "Scaling"}
    assert sum(it.size for it in written.values()) == sum(it.size for it in weights.values())
    for name, table in written.items():
        np.testing.assert_allclose(table[:, : weights[name].shape[1]], weights[name], rtol=1e-15)


def test_a_threshold_comes_last_in_the_users_number_format(api):
    network = api.create(
        model="perceptron", dataset="and_bipolar", preset="silva", weights={"W1": [0.1 + 0.2, -2], "b1": [0.5]}
    )
    lines = exported(api, network, "csv", "pt-BR").decode("utf-8-sig").splitlines()
    assert lines == ["Neurônio;x₁;x₂;θ", "1;0,30000000000000004;-2;-0,5"]


def test_the_tables_are_enough_to_predict_and_names_stay_text(api):
    table = b"=1+1,<b>,y\n10,1,5\n20,3,9\n30,2,30\n45,7,12\n"
    dataset = api.call("POST", "/datasets", files={"file": ("a.csv", table)})["id"]
    network = api.post(api.create(model="adaline", dataset=dataset), "step", count=50)
    content = exported(api, network, "xlsx")
    (head, (_number, *weights, bias)), (_head, *inputs, (_y, offset, unit)) = tabs(content).values()
    assert head == ["Neuron", "=1+1", "<b>", "bias"]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    net = bias + sum(w * (x - row[1]) / row[2] for w, x, row in zip(weights, [25, 4], inputs, strict=True))
    assert net * unit + offset == pytest.approx(api.post(network, "predict", inputs=[[25, 4]])["outputs"][0][0])
    cells = [cell for row in csv.reader(io.StringIO(exported(api, network, "csv").decode())) for cell in row]
    assert (cells.count("'=1+1"), cells.count("=1+1")) == (2, 0)
