import csv
import io
import zipfile
from email.message import Message as Headers

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from app.engine.messages import Message, Refusal
from app.figures.sheet import Sheet
from app.web.downloads import as_csv, as_xlsx, download
from app.web.language import ENGLISH, LANGUAGES

PORTUGUESE = LANGUAGES["pt-BR"]
TEXTS = ["=1+1", "{=1+1}", "@SUM(A1)", "-2+3", " =1", "<b>", "<r><t>x</t></r>", "http://example.org", 'a;"b"\nç']


def test_portuguese_csv_has_semicolons_decimal_commas_and_every_digit():
    rows = [[np.int64(1), 0.1 + 0.2, "epoch"], [2, np.float64(-1.5e-7), Message("epoch")], [True, np.nan, None]]
    text = as_csv([Sheet("", ["epoch", 0.5, "x"], rows)], PORTUGUESE).decode()
    assert text == "\ufeffépoca;0,5;x\r\n1;0,30000000000000004;epoch\r\n2;-1,5e-7;época\r\n1;;\r\n"


def test_several_tables_in_a_csv_have_titles():
    sheets = [Sheet("=A", ["x", "y"], [[1.5, 2]]), Sheet("B", [], [[3]])]
    assert as_csv(sheets, ENGLISH).decode("utf-8-sig").splitlines() == ["'=A", "x,y", "1.5,2", "", "B", "3"]


def test_text_in_a_csv_is_no_formula():
    [row] = csv.reader(io.StringIO(as_csv([Sheet("", [], [[*TEXTS, "-1"]])], ENGLISH).decode("utf-8-sig")))
    assert row == ["'=1+1", "{=1+1}", "'@SUM(A1)", "'-2+3", "' =1", *TEXTS[5:], "-1"]


def test_text_in_a_workbook_stays_text_and_numbers_stay_numbers():
    file = as_xlsx([Sheet("T", TEXTS, [TEXTS, [1 / 3, 2, True, np.inf, "1", 0, 0, 0, 0]])], PORTUGUESE)
    rows = CalamineWorkbook.from_filelike(io.BytesIO(file)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [TEXTS, TEXTS, [1 / 3, 2, True, "", "1", 0, 0, 0, 0]]
    xml = zipfile.ZipFile(io.BytesIO(file)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml and b"hyperlink" not in xml


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(max_size=60))
def test_any_title_names_a_tab(title):
    file = as_xlsx([Sheet(name, [], [[title]]) for name in (title, title, "History")], ENGLISH)
    names = CalamineWorkbook.from_filelike(io.BytesIO(file)).sheet_names
    assert len(set(names)) == 3 and "History" not in names


def test_a_table_wider_than_excel_is_refused_rather_than_cut():
    with pytest.raises(Refusal, match="Wide"):
        as_xlsx([Sheet("Wide", [], [[0] * 16_385])], ENGLISH)


@pytest.mark.parametrize(
    ("name", "plain", "full"),
    [
        ('Lição "1"\r\nX: y', "Licao 1 X y", "Li%C3%A7%C3%A3o%201%20X%20y"),
        ("../../a", "a", "a"),
        ("", "somalab", "somalab"),
        ("神", "somalab", "%E7%A5%9E"),
    ],
)
def test_file_names_are_safe(name, plain, full):
    headers = Headers()
    headers["Content-Disposition"] = disposition = download(b"", name, "csv").headers["content-disposition"]
    assert headers.get_filename() == f"{plain}.csv"
    assert disposition.endswith(f"filename*=UTF-8''{full}.csv")
