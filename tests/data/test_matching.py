import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.data.building import build
from app.data.choice import DataChoice
from app.data.layout import Layout
from app.data.matching import match
from app.data.split import split
from app.data.suggestion import suggest
from app.data.table import Table
from app.engine.messages import Refusal

INPUTS = [[0.5, 1.5, 2.5], [0.25, 1.25, 2.25], [0.1, 1.1, 2.1], [0.7, 1.7, 2.7], [0.9, 1.9, 2.9]]
WANTED = [[1], [-1], [1], [-1], [-1]]
COLUMNS = {
    "bias": [-1] * 5,
    "n": [1, 2, 3, 4, 5],
    "other": [3.5, 0.2, 7.7, 1.4, 0.3],
    "d": [row[0] for row in WANTED],
    **dict(zip("abc", zip(*INPUTS, strict=True), strict=True)),
}


def table(columns, names=True):
    columns = columns.split()
    rows = [list(row) for row in zip(*(COLUMNS[name] for name in columns), strict=True)]
    return Table.of_rows(rows, columns if names is True else names and names.split())


def trained_on(training, **layout):
    return split(build(training, Layout(**layout) if layout else suggest(training)[0]), DataChoice(name="own"))


@pytest.mark.parametrize("header", [True, None])
@pytest.mark.parametrize("training", ["a b c d", "bias a b c d", "n a b c d"])
@pytest.mark.parametrize("test", ["a b c", "a b c d", "bias a b c", "bias a b c d", "n a b c", "n a b c d"])
def test_bias_and_counter_columns_may_be_in_either_file(training, test, header):
    found = match(table(test, header), trained_on(table(training)))
    assert found.inputs.tolist() == INPUTS
    assert (found.wanted.tolist() == WANTED) if "d" in test else found.wanted is None


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_short_tables_counter_is_not_taken_for_an_input(count):
    rows = [[number, *row] for number, row in enumerate(INPUTS[:count], 1)]
    found = match(Table.of_rows(rows, None), trained_on(table("a b c other")))
    assert found.inputs.tolist() == INPUTS[:count]
    assert found.wanted is None


def test_inputs_that_happen_to_count_are_still_inputs_where_no_column_is_spare():
    rows = [[1, 0.5, 0.25], [2, 0.75, 0.5]]
    assert match(Table.of_rows(rows, None), trained_on(table("a b c d"))).inputs.tolist() == rows


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.permutations(["a", "b", "c", "d", "other"]))
def test_names_decide_in_any_order(order):
    found = match(table(" ".join(order)), trained_on(table("a b c d")))
    assert (found.inputs.tolist(), found.wanted.tolist()) == (INPUTS, WANTED)
    assert [note.render() for note in found.notes] == ["Columns were matched by name.", "Columns not used: other."]


def test_case_and_subscripts_do_not_make_another_name():
    found = match(table("c b a", "X3 X2 X1"), trained_on(table("a b c d", "x₁ x₂ x₃ d")))
    assert found.inputs.tolist() == INPUTS


def test_a_target_under_another_name_is_taken_by_position():
    assert match(table("a b c d", "a b c classe"), trained_on(table("a b c d"))).wanted.tolist() == WANTED


def test_a_short_test_of_a_gate_is_not_taken_for_a_bias_column():
    gate = Table.of_rows([[-1, -1, -1], [-1, 1, 1], [1, -1, 1], [1, 1, 1]])
    found = match(Table.of_rows([[-1, -1, -1], [-1, 1, 1]]), trained_on(gate))
    assert (found.inputs.tolist(), found.wanted.tolist()) == ([[-1, -1], [-1, 1]], [[-1], [1]])


@pytest.mark.parametrize(("test", "names"), [("a b", True), ("b a c", "b a z"), ("a b c other d", None)])
def test_a_mismatch_names_both_sides(test, names):
    with pytest.raises(Refusal, match=r"test data have \d columns \(.+\), .* 3 inputs \(a, b, c\) and 1 targets \(d\)"):
        match(table(test, names), trained_on(table("a b c d")))


def test_a_width_that_reads_two_ways_is_refused():
    trained = trained_on(table("other a b c d"), roles=["ignore", "input", "input", "input", "target"])
    assert match(table("other a b c d", None), trained).inputs.tolist() == INPUTS
    assert match(table("a b c", None), trained).inputs.tolist() == INPUTS
    with pytest.raises(Refusal, match="4 columns"):
        match(table("a b c d", None), trained)


def test_categories_and_classes_keep_the_codes_of_training():
    rows = [["rain", 1, "no"], ["sun", 2, "yes"], ["wind", 3, "maybe"]]
    trained = trained_on(Table.of_rows(rows), roles=["input", "input", "target"])
    found = match(Table.of_rows([["wind", 5, "yes"]]), trained)
    assert (found.inputs.tolist(), found.wanted.tolist()) == ([[0, 0, 1, 5]], [[0, 0, 1]])
    for row, complaint in [
        (["snow", 5, "yes"], "“snow” in column 1, but training knew only rain, sun, wind"),
        (["sun", 5, "never"], "“never” in column 3"),
        (["sun", "five", "yes"], "Column 2 of the test data holds text"),
    ]:
        with pytest.raises(Refusal, match=complaint):
            match(Table.of_rows([row]), trained)


def test_classes_coded_otherwise_than_in_training_are_refused():
    with pytest.raises(Refusal, match="Row 1 of the test data has “0” in column 4, but training knew only -1, 1"):
        match(Table.of_rows([[0.5, 0.5, 0.5, 0]]), trained_on(table("a b c d")))


def test_classes_by_row_range_can_be_tested_with_a_last_column():
    ranges = [{"first": 1, "last": 2, "label": "A"}, {"first": 3, "last": 5, "label": "B"}]
    trained = trained_on(table("a b c"), roles=["input"] * 3, class_ranges=ranges)
    np.testing.assert_array_equal(match(Table.of_rows([[0.5, 0, 0, "B"], [1, 1, 1, "A"]]), trained).wanted, [[1], [0]])
    assert match(table("a b c"), trained).wanted is None


def test_a_counter_that_goes_on_from_training_is_no_input():
    rows = [[6 + at, *row] for at, row in enumerate(INPUTS)]
    found = match(Table.of_rows(rows), trained_on(table("n a b c d")))
    assert (found.inputs.tolist(), found.wanted) == (INPUTS, None)


def test_labels_may_differ_in_capitals_unless_training_told_them_apart():
    test = Table.of_rows([[0.5, "SIM"], [0.7, "Nao"]])
    assert match(test, trained_on(Table.of_rows([[0.1, "não"], [0.2, "sim"]]))).wanted.tolist() == [[1], [0]]
    with pytest.raises(Refusal, match="“SIM”"):
        match(test, trained_on(Table.of_rows([[0.1, "Nao"], [0.2, "sim"], [0.3, "Sim"]])))
