import numpy as np
import pytest

from app.data import built_in
from app.data.building import build, table_of
from app.data.categories import coded_rows
from app.data.choice import DataChoice
from app.data.layout import Layout
from app.data.split import split
from app.data.suggestion import suggest
from app.data.table import Table
from app.engine.messages import Refusal

WALKS = Table.of_rows(
    [["sun", 30, "no", "go"], ["rain", 18, "yes", "stay"], ["fog", 12, "no", "stay"]], ["sky", "heat", "wind", "plan"]
)
NUMBERS = Table.of_rows([[n, 10 * n] for n in range(10)])


def suggested(table):
    return build(table, suggest(table)[0])


def test_categories_become_inputs_of_their_own():
    dataset = suggested(WALKS)
    assert dataset.input_names == ("sky = fog", "sky = rain", "sky = sun", "heat", "wind = yes")
    assert dataset.inputs.tolist() == [[0, 0, 1, 30, 0], [0, 1, 0, 18, 1], [1, 0, 0, 12, 0]]
    assert dataset.targets.classes == ["go", "stay"]


@pytest.mark.parametrize("rows", [[["rain", 5, "yes"]], ["rain", 5, "yes"], [[0, 1, 0, 5, 1]]])
def test_a_question_may_name_categories_or_code_them(rows):
    assert coded_rows(suggested(WALKS).input_columns, rows, 5).tolist() == [[0, 1, 0, 5, 1]]


def test_an_unknown_category_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match=r"row 1 has 'snow' for sky.*fog, rain, sun"):
        coded_rows(suggested(WALKS).input_columns, [["snow", 5, "yes"]], 5)


def ranges(*spans):
    return Layout(roles=["input"] * 2, class_ranges=[{"first": a, "last": b, "label": c} for a, b, c in spans])


def test_classes_by_row_range():
    targets = build(NUMBERS, ranges((4, 8, "B"), (1, 3, "A"), (9, 10, "C"))).targets
    assert "".join(targets.labels(targets.values)) == "AAABBBBBCC"


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        (ranges((1, 3, "A"), (5, 10, "B")), "Row 4 is in no"),
        (ranges((1, 5, "A"), (5, 10, "B")), "Row 5 is in two"),
        (ranges((1, 11, "A")), "within 1 to 10"),
        (Layout(roles=["input"]), "1 roles for 2 columns"),
        (Layout(roles=["ignore", "target"]), "must be an input"),
        (Layout(roles=["input", "input"], picture=(2, 2)), "does not fit 2 inputs"),
        (Layout(roles=["input", "input"], series=True), "needs a target"),
        (Layout(roles=["split", "input"]), "has “0”"),
    ],
)
def test_a_layout_that_does_not_fit_is_refused(layout, cause):
    with pytest.raises(Refusal, match=cause):
        build(NUMBERS, layout)


def test_a_given_split_is_kept():
    table = Table.of_rows([[0.5, 1, "Teste"], [0.2, 2, "tr"], [0.1, 3, "v"], [0.7, 4, "tr"]])
    made = split(suggested(table), DataChoice(name="own"))
    assert (made.rows.tolist(), made.validation, made.tests) == ([1, 3, 2, 0], 1, 1)


def test_every_window_is_tested_on_the_same_last_moments():
    series = build(NUMBERS, Layout(roles=["input", "target"], series=True))
    short, long = (split(series, DataChoice(name="own", window=n, test_share=0.2)) for n in (2, 6))
    assert short.inputs[0].tolist() == [10, 0, 1, 0]
    assert short.targets.values[0].tolist() == [20]
    for made in (short, long):
        assert made.targets.values[made.training :, 0].tolist() == [80, 90]
    with pytest.raises(Refusal, match="at most 9"):
        split(series, DataChoice(name="own", window=10))


@pytest.mark.parametrize(
    ("names", "rows", "roles"),
    [
        (None, [[-1, 0.3, 0.1, 2.5], [-1, 0.7, 0.2, 3.5]], "-iit"),
        (["x1", "x2", "x3"], [[1, 2, 3], [4, 5, 6]], "iii"),
        (["x", "y", "class"], [[1, 2, 3], [4, 5, 6]], "iit"),
        (["label", "a", "b"], [[1, 2, 3], [4, 5, 6]], "tii"),
        (None, [[0.5, 1, 0, 0], [0.1, 0, 1, 0], [0.2, 0, 0, 1]], "ittt"),
        (None, [[0, 0, 1], [0, 1, 0], [1, 0, 1], [1, 1, 0]], "iit"),
        (["sample", "a", "b"], [[n, n % 2, n % 3] for n in range(1, 7)], "-it"),
        (["day", "price"], [[f"2020-01-0{n}", n / 2] for n in range(1, 7)], "-t"),
        (None, [[-1] * 8 + [1] * 8, [-1] * 9 + [1] * 7], "i" * 16),
    ],
)
def test_suggested_roles(names, rows, roles):
    layout = suggest(Table.of_rows(rows, names))[0]
    assert "".join("-" if role == "ignore" else role[0] for role in layout.roles) == roles


@pytest.mark.parametrize("name", ["xor_bipolar", "iris", "sine", "t_against_h"])
def test_a_set_survives_becoming_a_table(name):
    dataset = built_in.make(DataChoice(name=name))
    again = build(*table_of(dataset))
    np.testing.assert_array_equal(again.inputs, dataset.inputs)
    np.testing.assert_array_equal(again.targets.values, dataset.targets.values)
    assert (again.targets.kind, again.picture) == (dataset.targets.kind, dataset.picture)


def test_the_plot_opens_on_the_quantities_that_tell_most():
    rows = [[colour, n % 2, n, (n * 7) % 5 + n, "low" if n < 6 else "high"] for n, colour in enumerate("rgb" * 4)]
    dataset = build(Table.of_rows(rows), Layout(roles=["input"] * 4 + ["target"]))
    assert split(dataset, DataChoice(name="own")).telling_inputs == (4, 5)
