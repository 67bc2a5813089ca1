import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.data.reading.overrides import Overrides, Question
from app.data.reading.reader import read
from app.engine.messages import Refusal

XY = [[0.5, 1.25], [-2.5, 3]]


def reading(text, **overrides):
    return read(text if isinstance(text, bytes) else text.encode(), Overrides(**overrides))


def table(text, **overrides):
    made = reading(text, **overrides).whole_table()
    return made.names if made.has_header else None, made.rows()


def notes(text, **overrides):
    return " ".join(note.render() for note in reading(text, **overrides).notes)


def answers(text):
    """The rows that each choice leads to."""
    with pytest.raises(Question) as asked:
        reading(text)
    return [table(text, **choice["overrides"])[1] for choice in asked.value.details["choices"]]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.5,1.25\n-2.5,3\n",
        "x;y\r\n0,5;1,25\r\n-2,5;3\r\n",
        "x;y\r0,5;1.25\r−2,5;3",
        'x,y\n"0,5","1,25"\n"-2,5",3\n',
        "x, y,\n.5, 125e-2,\n-2.5, +3.,\n,,\n",
        "   x\t y\n  0,5   1,25\n -2,5   3\n",
        "x\t\ty\n0.5\t\t1.25\n-2.5\t3\n",
        "\ufeffsep=;\nx;y\n0.5;1.25\n-2.5;3\n",
        "# made by numpy\n# x y\n5.0e-01 1.25\n-2.5 3.0\n",
        "Table 3: trials of 2024\n\nx y\n0.5 1.25\n\nx y\n-2.5 3\n\nSource: our lab, 2024\n",
        "Trials;\nRows;2\n\nx;y\n(kg);(m/s)\n0,5;1,25\n-2,5;3\n" + "Total;4,25\n",
        "| x | y |\n|---|---|\n| 0.5 | 1.25 |\n| -2.5 | 3 |\n",
        "x;y\n0,5%;R$ 1,25\n-2,5%;R$ 3\n",
    ],
)
def test_one_table_written_in_many_ways(text):
    assert table(text) == (["x", "y"], XY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["saída", "pressão (°C)", "é", "ação–média", "nº", "AÇÃO"])
def test_encodings(encoding, name):
    assert table(f"x;{name}\n0,5;1,25\n-2,5;3\n".encode(encoding)) == (["x", name], XY)


def test_an_encoding_can_be_forced():
    assert table("x,Ã©\n1,2\n".encode("cp1252"), encoding="windows-1252")[0] == ["x", "Ã©"]
    with pytest.raises(Refusal, match="not UTF-8"):
        reading("x,é\n1,2\n".encode("cp1252"), encoding="utf-8")


def test_what_was_skipped_is_told():
    told = notes("My title\nx,y,z\n1.5,2,\nx,y,z\n3.5,4,\nSource: us\n")
    for part in ("line 1: “My title”", "line 4: “x,y,z”", "line 6: “Source: us”", "empty columns: z"):
        assert part in told


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("n 6 h 12 h kind", ["n", "6 h", "12 h", "kind"]),
        ("n input 1 input 2 kind", ["n", "input 1", "input 2", "kind"]),
        ("n mass (kg) speed (m/s) kind", ["n", "mass (kg)", "speed (m/s)", "kind"]),
        ("n  dry mass  top speed  kind", ["n", "dry mass", "top speed", "kind"]),
        ('"a" "b c" "d"', ["1", "a", "b c", "d"]),
    ],
)
def test_names_with_spaces_over_spaced_columns(header, names):
    assert table(f"{header}\n1 0.5 0.25 2\n2 0.75 0.5 1\n")[0] == names


@pytest.mark.parametrize(
    "text", ["p = [0.5 1.25; -2.5 3];", "[0.5, 1.25;\n -2.5, 3]", "0.5 1.25;\n-2.5 3;", "0.5 1.25 # first\n-2.5 3"]
)
def test_rows_copied_from_a_program(text):
    assert table(text) == (None, XY)


def test_commas_that_both_separate_and_mark_decimals_are_not_misread():
    assert answers("x,d\n0,5,1\n1,25,0\n") == [[[0, 5, 1], [1, 25, 0]]]


def test_aligned_labels_may_have_spaces():
    assert table("0.5  1  light rain\n1.5  2  sun\n2.5  3  very light rain\n")[1][2] == [2.5, 3, "very light rain"]


def test_a_table_of_words():
    text = "sky,wind,plan\nsun,no,go\nrain,no,stay\nsun,yes,go\n"
    assert table(text)[0] == ["sky", "wind", "plan"]
    assert table(text.partition("\n")[2]) == (None, table(text)[1])
    assert len(table(text, header=False)[1]) == 4


def test_a_class_called_mean_is_no_summary():
    assert len(table("média;1,5\nalta;2,5\nbaixa;0,5\nmédia;1,25\n")[1]) == 4


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("x,y\n1,2\n3,4x\n5,6\n", [(3, 1, "4x")]),
        ("x,y\n1,\n3,4\nNA,NaN\n5,6\n7,8\n", [(2, 1, ""), (4, 0, "NA"), (4, 1, "NaN")]),
        ("x,y\n1,2\n#N/A,4\n5,6\n", [(3, 0, "#N/A")]),
        ("x,y\nNA,NA\n1,2\n5,6\n", [(2, 0, "NA"), (2, 1, "NA")]),
        ("x y z\n1 2 3\n4 5\n6 7 8\n9 1 2 3\n4 5 6\n", [(3, 2, ""), (5, 3, "3")]),
        ("x;y\n0,5;1\n0.7;1\n1.234;1\n2,5;1\n3,5;1\n", [(3, 0, "0.7"), (4, 0, "1.234")]),
        ("f\n1.5\nlost\n2.5\n1e999\n1_0\n3.5\n", [(3, 0, "lost"), (5, 0, "1e999"), (6, 0, "1_0")]),
        ("x,c\n1,a\n2,\n3,b\n", [(3, 1, "")]),
        ('x,c\n1,"two\nlines"\nbad,b\n2,b\n', [(4, 0, "bad")]),
    ],
)
def test_damaged_cells_are_named(text, cells):
    with pytest.raises(Refusal) as refused:
        table(text)
    assert [(it["line"], it["column"], it["text"]) for it in refused.value.details["cells"]] == cells


def test_damage_can_be_mended_dropped_or_kept_as_text():
    text = "x,y\n1,2\n3,4x\n5,6\n"
    assert table(text, mends=[{"line": 3, "column": 1, "text": "4.5"}])[1] == [[1, 2], [3, 4.5], [5, 6]]
    assert table(text, drop_damaged=True)[1] == [[1, 2], [5, 6]]
    assert "lines 3" in notes(text, drop_damaged=True)
    assert table(text, text_columns=[1])[1][1] == [3, "4x"]
    with pytest.raises(Refusal, match="no cell to mend at line 9"):
        reading(text, mends=[{"line": 9, "column": 0, "text": "1"}])


@pytest.mark.parametrize("typed", ["0,4375", "0.4375", " 0,4375 "])
@pytest.mark.parametrize("text", ["x,y\n1,0.25\n3,0 h375\n5,0.5\n", "x;y\n1;0,25\n3;0 h375\n5;0,5\n"])
def test_a_mend_may_have_either_decimal_mark(text, typed):
    assert table(text, mends=[{"line": 3, "column": 1, "text": typed}])[1] == [[1, 0.25], [3, 0.4375], [5, 0.5]]


def test_a_mend_that_may_be_a_thousand_is_not_guessed():
    with pytest.raises(Refusal, match="“1,234” is not written like"):
        table("x,y\n1,0.25\n3,4x\n5,0.5\n", mends=[{"line": 3, "column": 1, "text": "1,234"}])


def test_a_comma_that_may_be_either_asks():
    assert answers("0,5\n1,25\n") == [[[0.5], [1.25]], [[0, 5], [1, 25]]]
    assert table("price\n0,5\n1,25\n")[1] == [[0.5], [1.25]]
    assert table("a,b\n0,5\n1,25\n")[1] == [[0, 5], [1, 25]]
    assert table("0,05\n1,25\n")[1] == [[0.05], [1.25]]


def test_thousands():
    assert answers("a;b\n1.234;0,5\n567;1\n") == [[[1.234, 0.5], [567, 1]], [[1234, 0.5], [567, 1]]]
    assert answers("a;b;c\n1,234;0,5;1,000.5\n")[1] == [[1234, 0.5, 1000.5]]
    assert table("a;b\n1.234;1.000,5\n567;1\n")[1] == [[1234, 1000.5], [567, 1]]
    assert table("a;b\n431,234;0,5\n567;1\n")[1] == [[431.234, 0.5], [567, 1]]
    assert answers("a;b\n1,234;0,5\n567;1\n")[1] == [[1234, 0.5], [567, 1]]
    assert table("a;b\n1.234;1\n", decimal="comma")[1] == [[1234, 1]]
    assert table("a\n1\u00a0234,5\n2,5\n")[1] == [[1234.5], [2.5]]
    assert table("a;b\n1 234,5;1\n2 000;1\n")[1] == [[1234.5, 1], [2000, 1]]


def test_a_header_of_numbers_asks():
    assert [len(rows) for rows in answers("0,1,2\n" + "0.5,0.25,1\n" * 5)] == [5, 6]
    assert [len(rows) for rows in answers("state,2019,2020\n" + "SP,0.25,1\n" * 5)] == [5, 6]


def test_several_tables_ask():
    assert answers("small\n1 -1\n-1 1\n\nlarge\n1 1 1\n-1 1 -1\n") == [[[1, -1], [-1, 1]], [[1, 1, 1], [-1, 1, -1]]]
    assert answers("Training\n1 2 3\n4 5 6\n\nTest\n7 8 9\n")[1:] == [[[7, 8, 9]], [[1, 2, 3], [4, 5, 6], [7, 8, 9]]]


def test_transposition_keeps_the_places_of_cells():
    text = "Title\nx;0,5;oops;1,5\nkind;a;b;a\n"
    cell = reading(text, transpose=True).damage.cells[0]
    assert (cell.line, cell.column) == (2, 2)
    mended = table(text, transpose=True, mends=[{"line": 2, "column": 2, "text": "1"}])
    assert mended == (["x", "kind"], [[0.5, "a"], [1, "b"], [1.5, "a"]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n", "no rows"),
        (b'x,c\n1,"a\n2,b\n3,c\n', "line 2 is never closed"),
        (b"%PDF-1.4\n1 0 obj\n", "xls, xlsx, ods, ARFF or .mat"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "xls, xlsx"),
        (b'{"inputs": [[1, 2],\n[3, 4]]}', "xls, xlsx"),
        (b"<html><table><tr><td>1", "xls, xlsx"),
        (b"Dear class,\nthe data come next week.\nRegards\n", "xls, xlsx"),
        (b"1\n" * 200_001, "200000 rows"),
        (b"1.5," * 2001, "2000 columns"),
        (b"1;" * 10_000_001, "10000000 cells"),
        (b"1" * 50_000_001, "50 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        reading(content)


@st.composite
def written_tables(draw):
    separator, mark = draw(st.sampled_from(",;\t| ")), draw(st.sampled_from(".,"))
    width, labelled = draw(st.integers(2, 6)), draw(st.booleans())
    number = st.builds(lambda n, places: n / 10**places, st.integers(-(10**6), 10**6), st.integers(0, 5))
    label = st.sampled_from(["ácido", "não sei", "B-12", "a, b", 'say "hi"' if separator != " " else "hi"])
    rows = draw(st.lists(st.tuples(*[number] * width, *[label] * labelled).map(list), min_size=2, max_size=8))
    names = draw(st.sampled_from([None, [f"médida {chr(97 + at)}" for at in range(width + labelled)]]))
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    file = io.StringIO(newline="")
    file.write(draw(st.sampled_from(["", "Ensaio\n", "# a comment, with 2 numbers: 3\n\n"])))
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=draw(st.sampled_from([0, 1])))
    texts = [[cell if isinstance(cell, str) else repr(cell).replace(".", mark) for cell in row] for row in rows]
    writer.writerows([names, *texts] if names else texts)
    file.write(draw(st.sampled_from(["", "\n\n", "\nFonte: nós\n"])))
    return file.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))), names, rows


@settings(derandomize=True, max_examples=300, deadline=None)
@given(written_tables())
def test_any_table_in_any_dialect_reads_back(written):
    content, names, rows = written
    try:
        assert table(content) == (names, rows)
    except Question:
        assert rows in answers(content)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*'01,,;\t  \n\n\n"#-.ex%\0', "1.5", "2,500", "total"]), max_size=40).map("".join),
    st.fixed_dictionaries(
        {"transpose": st.booleans(), "drop_damaged": st.booleans(), "header": st.none() | st.booleans()}
    ),
)
def test_any_text_gives_finite_rows_or_a_refusal(text, overrides):
    try:
        rows = table(text, **overrides)[1]
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert rows and all(isinstance(cell, str) or abs(cell) <= 1e50 for row in rows for cell in row)
