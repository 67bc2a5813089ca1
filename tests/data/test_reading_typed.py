"""Tables as people lay them out and type them by hand."""

import pytest

from app.data.suggestion import suggest
from tests.data.test_reading_text import XY, answers, notes, reading, table


def damaged(text, **overrides):
    return [(cell.line, cell.column, cell.text) for cell in reading(text, **overrides).damage.cells]


@pytest.mark.parametrize("text", ["x;d;;x;d\n0,5;1;;2,5;0\n1,5;0;;3,5;1\n", "x d x d\n0.5 1 2.5 0\n1.5 0 3.5 1\n"])
def test_tables_side_by_side_ask(text):
    left, right = [[0.5, 1], [1.5, 0]], [[2.5, 0], [3.5, 1]]
    assert answers(text) == [left, right, left + right, [[0.5, 1, 2.5, 0], [1.5, 0, 3.5, 1]]]


def test_a_table_beside_another_keeps_its_own_length_and_the_places_of_its_cells():
    text = "Train;;;Test;\nx;d;;x;y\n1;1;;5;6\n2;0;;7;8x\n3;1;;9;1\n4;0;;;\n5;1;;;\n"
    assert len(table(text, side=1)[1]) == 5
    assert damaged(text, side=2) == [(4, 4, "8x")]
    assert table(text, side=2, mends=[{"line": 4, "column": 4, "text": "8"}]) == (["x", "y"], [[5, 6], [7, 8], [9, 1]])
    assert table(text, side=2, text_columns=[4])[1][1] == [7, "8x"]


def test_a_target_that_is_only_set_apart_does_not_ask():
    assert table("Title\nx;y;;d\n1;2;;0\n3;4;;1\n") == (["x", "y", "d"], [[1, 2, 0], [3, 4, 1]])


def test_digits_with_nothing_between_them_ask():
    assert answers("0010,A\n1100,B\n") == [
        [[0, 0, 1, 0, "A"], [1, 1, 0, 0, "B"]],
        [["0010", "A"], ["1100", "B"]],
        [[10, "A"], [1100, "B"]],
    ]
    assert damaged("0010\n1100\n110\n0001\n", split_digits=True) == [(3, 0, "110")]
    assert table("x\n100\n110\n101\n")[1] == [[100], [110], [101]]


def test_groups_of_lines_may_be_pictures():
    text = "0 1 0\n0 1 0\n0 1 0\n\n1 1 1\n0 0 1\n0 0 1\n"
    pictures, lines = answers(text)
    assert (pictures, len(lines)) == ([[0, 1, 0, 0, 1, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 1]], 6)
    unspaced = reading(text.replace(" ", ""), split_digits=True, pictures=True)
    assert (unspaced.table.rows(), unspaced.picture) == (pictures, (3, 3))


@pytest.mark.parametrize(
    "text",
    [
        "5.0D-01 1.25D+00\n-2.5d+00 3.0\n",
        "x = [[0.5, 1.25], [-2.5, 3]]",
        "[[ 0.5  1.25]\n [-2.5  3.  ]]",
        "{0.5, 1.25},\n{-2.5, 3}\n",
        '"x,y"\n"0.5,1.25"\n"-2.5,3"\n',
        '"x,y"\n"""0,5"",""1,25"""\n"""-2,5"",3"\n',
    ],
)
def test_numbers_as_programs_print_them(text):
    assert table(text)[1] == XY


def test_decimal_commas_between_commas_and_spaces_ask():
    assert answers("0,5, 1,25\n-2,5, 3,0\n") == [XY, [[0, 5, 1, 25], [-2, 5, 3, 0]]]


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("", ["Iris setosa", "Iris virginica", "Iris setosa"]),
        ("", ["light rain", "sun", "very light rain"]),
        ("x kind\n", ["light rain", "hot sun", "light rain"]),
        ("x kind\n", ["Class 1", "Class 2", "Class 1"]),
    ],
)
def test_labels_with_single_spaces(header, labels):
    text = header + "".join(f"{at}.5 {label}\n" for at, label in enumerate(labels))
    assert table(text) == (header.split() or None, [[at + 0.5, label] for at, label in enumerate(labels)])
    assert "is read as one label" in notes(text)


def test_neighbouring_columns_of_words_stay_apart():
    rows = "0.5 red yes\n1.5 blue no\n"
    assert table(rows)[1] == table("x colour d\n" + rows)[1] == [[0.5, "red", "yes"], [1.5, "blue", "no"]]
    assert table("colour d\n1 red yes\n2 blue no\n")[1] == [[1, "red", "yes"], [2, "blue", "no"]]
    assert table("0.5 Iris setosa\n1.5 Iris virginica\n", separator="spaces")[1][0] == [0.5, "Iris", "setosa"]


def test_labels_that_differ_in_capitals_or_accents_ask():
    merged, apart = answers("x,c\n1,não\n2,NAO. \n3, não\n4,sim\n")
    assert [row[1] for row in merged] == ["não", "não", "não", "sim"]
    assert [row[1] for row in apart] == ["não", "NAO.", "não", "sim"]
    assert damaged("x,c\n1,a\n2,\n3,A\n", merge_labels=True) == [(3, 1, "")]


def test_a_missing_label_is_not_a_class():
    text = "x,c\n1,none\n2,?\n3,#N/A\n4,-\n"
    assert damaged(text) == [(3, 1, "?"), (4, 1, "#N/A")]
    assert len(table(text, text_columns=[1])[1]) == 4


def test_quantities_that_stay_text_are_told():
    text = "mass;kind\n12,5 kg;a\n13,5 kg;b\n14 kg;a\n"
    assert table(text)[1][0] == ["12,5 kg", "a"]
    assert "cells like “12,5 kg” are not plain numbers" in notes(text)
    assert notes("day;v\n01/02/2024;1\n02/02/2024;2\n") == ""


def test_statistics_under_a_table_are_not_rows():
    assert table("c;x\na;1\nb;2\na;3\nMédia;2\nDesvio padrão;1\nMáximo;3\n")[1] == [["a", 1], ["b", 2], ["a", 3]]


def test_an_arrow_between_inputs_and_target_has_no_role():
    assert suggest(reading("0 0 -> 0\n0 1 -> 1\n").table)[0].roles == ["input", "input", "ignore", "target"]


@pytest.mark.parametrize("text", ["a b y (T1) y (T2)\n0,5 1,25\n-2,5 3\n", "a,b,d\n0.5,1.25,?\n-2.5,3,?\n"])
def test_columns_left_for_the_answers_are_skipped(text):
    assert table(text) == (["a", "b"], XY)
    assert "Skipped empty columns" in notes(text)
