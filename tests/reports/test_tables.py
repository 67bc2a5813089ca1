import io
import random
import re

import pytest
from python_calamine import CalamineWorkbook

from app.web.language import LANGUAGES
from app.web.pages.saving import MOST_CELLS, read_cell
from app.web.templating import folder

TABLE = {"name": "=a/b", "head": ["=1+1", "Error"], "rows": [["<b>", "−0,25"], ["007", "66,7%"], ["1.5", "—"]]}


def written(client, kind, table=TABLE):
    return client.post(f"/tables?format={kind}", json=table, headers={"Accept-Language": "pt"})


def test_text_stays_text_and_numbers_become_numbers(client):
    book = CalamineWorkbook.from_filelike(io.BytesIO(written(client, "xlsx").content))
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python() == [
        ["=1+1", "Error"],
        ["<b>", -0.25],
        ["007", 0.667],
        ["1.5", ""],
    ]
    assert written(client, "tsv").text.splitlines() == ["'=1+1\tError", "<b>\t-0,25", "007\t66,7%", "1.5\t"]


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
def test_every_way_of_writing_a_number_is_read_back(language):
    draw = random.Random(1)
    for _ in range(300):
        number, count = draw.uniform(-1, 1) * 10 ** draw.randint(-100, 100), draw.randint(0, 10**9)
        assert read_cell(language.number(number, 12), language) == pytest.approx(number, rel=1e-11, abs=0)
        assert read_cell(language.fixed(number, 6), language) == pytest.approx(number, rel=1e-6, abs=1e-6)
        assert read_cell(language.count(count), language) == count


def test_too_many_cells_are_refused(client):
    answer = written(client, "xlsx", TABLE | {"rows": [["1"] * 1000] * (MOST_CELLS // 1000 + 1)})
    assert (answer.status_code, "células" in answer.text) == (422, True)


def test_a_data_set_is_saved_whole_and_only_by_its_owner(api, client):
    text = "=a,b\r\n" + "".join(f"{row}.5,{row}\r\n" for row in range(40))
    made = api.request("POST", "/datasets", files={"file": ("set.csv", text.encode())}).json()
    path = f"/data/sets/{made['id']}/table?format=csv"
    assert client.get(path, headers={"Authorization": f"Bearer {api.token}"}).content.decode("utf-8-sig") == "'" + text
    assert client.get(path).status_code == 401


def test_every_template_with_a_figure_or_a_table_of_numbers_offers_to_save_it():
    for path in folder("templates").rglob("*.*"):
        text = path.read_text()
        assert len(re.findall(r'<figcaption|<table class="numbers', text)) <= text.count("saver(") + (
            path.name in ("truth_table.html", "code.html")  # both at once; a class's QR code
        ), path
