"""The documentation's examples run, and its reference is current."""

import json
import os
import re
import subprocess
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from app.data.built_in import BUILT_IN
from app.engine.registry import MODELS
from app.lab import notebook
from app.settings import ServerSettings
from tools import settings_reference

ROOT = Path(__file__).parents[1]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def test_the_readmes_curl_example_teaches_xor(server):
    (script,) = (block for block in blocks("README.md", "sh") if "curl" in block)
    script = script.replace("http://127.0.0.1:8000", server.url)
    printed = subprocess.check_output(["sh", "-ec", script], env=os.environ | {"no_proxy": "127.0.0.1"}, timeout=120)
    assert json.loads(printed)["labels"] == [0, 1, 1, 0]


def test_the_notebook_prints_what_the_page_says(server, capsys, tmp_path, monkeypatch, onnxruntime):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names = {}
    for cell, printed in zip(blocks("docs/notebook.md", "python"), blocks("docs/notebook.md", "text"), strict=True):
        exec(cell.replace("http://127.0.0.1:8000", server.url), names)
        assert capsys.readouterr().out == printed
    names["lab"].close()
    exec(blocks("docs/exports.md", "python")[0], names)  # on the ONNX file that the notebook saved
    assert names["outputs"].round().tolist() == [[1], [0]]


def test_the_json_examples_are_true(api):
    recipe, problem = map(json.loads, blocks("docs/api.md", "json"))
    assert api.create(**recipe)["weights"] == recipe["weights"]
    answered = api.request("POST", "/networks", recipe | {"settings": {"momentum": 2}}).json()
    assert answered == problem


def test_the_example_of_a_new_model_learns(tmp_path, monkeypatch):
    (tmp_path / "nlms.py").write_text(blocks("docs/adding-a-model.md", "python")[0], encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(MODELS, "nlms", import_module("nlms").Nlms)
    dataset = {"inputs": [[1, 0], [0, 1], [1, 1], [-1, 1]], "targets": [3, -2, 0, -4]}
    weights = notebook.train(notebook.create(model="nlms", dataset=dataset, preset="notes", seed=1)).run.weights
    np.testing.assert_allclose([*weights["W1"][0], *weights["b1"]], [2, -3, 1])


def test_the_settings_page_is_current():
    stale = text_of("docs/settings.md") != settings_reference.page()
    assert not stale, "docs/settings.md is stale. Run: python -m tools.settings_reference"


@pytest.mark.parametrize("model", MODELS)
def test_every_setting_of_every_model_is_documented(model):
    section = text_of("docs/settings.md").partition(f"(`{model}`)\n")[2].partition("\n## ")[0]
    assert [name for name in MODELS[model].settings_class.model_fields if f"\n| `{name}` |" not in section] == []


def test_every_built_in_set_and_diagnosis_is_documented():
    assert [name for name in BUILT_IN if f"`{name.removesuffix('_bipolar')}`" not in text_of("docs/models.md")] == []
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("app/**/*.py"))
    codes = set(re.findall(r'Diagnosis\("(\w+)"', source))
    assert len(codes) > 10
    assert [code for code in codes if f"`{code}`" not in text_of("docs/diagnoses.md")] == []


def test_every_server_setting_is_documented():
    names = [f"SOMALAB_{name.upper()}" for name in ServerSettings.model_fields]
    assert [name for name in names if name not in text_of("docs/deploying.md")] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    for name, anchor in re.findall(r"\]\(([\w./-]+\.md)#?([\w-]*)\)", text_of(page)):
        headings = re.findall(r"^#+ (.*)", text_of(Path(page).parent / name), re.MULTILINE)
        assert anchor in ["", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings)]
    assert page == "README.md" or f"({page})" in text_of("README.md")
