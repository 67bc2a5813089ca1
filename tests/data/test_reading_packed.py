import datetime
import io
import zipfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter

from app.data.reading.overrides import Overrides, Question
from app.data.reading.reader import read
from app.engine.messages import Refusal


def table(content, **overrides):
    made = read(content, Overrides(**overrides)).whole_table()
    return made.names, made.rows()


def xlsx(write=None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
        if write:
            write(sheet)
    return file.getvalue()


def ods(rows):
    spaces = " ".join(f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table"))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="one">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def ods_row(value, rows, columns):
    content = f'office:value-type="float" office:value="{value}"' if value else ""
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {content}/></table:table-row>'
    )


def mat(**variables):
    file = io.BytesIO()
    scipy.io.savemat(file, variables, do_compression=True)
    return file.getvalue()


def test_a_sheet_with_a_title_a_formula_and_numbers_as_text():
    rows = [["Trials"], [], [None, "day", "x", "on", "y"], [None, datetime.date(2024, 3, 1), "0,5", True]]
    content = xlsx(lambda sheet: sheet.write_formula("E4", "=1+0.234", None, 1.234), notes=[["Read me"]], data=rows)
    assert table(content) == (["day", "x", "on", "y"], [["2024-03-01", 0.5, "TRUE", 1.234]])


def test_an_error_cell_is_damage():
    content = xlsx(lambda sheet: sheet.write_formula("B3", "=1/0", None, "#DIV/0!"), data=[["x", "y"], [1, 2], [3]])
    with pytest.raises(Refusal, match="line 3, column 2: “#DIV/0!”"):
        table(content)


def test_several_sheets_ask():
    content = xlsx(training=[[1, 2], [3, 4]], test=[[5, 6], [7, 8]])
    with pytest.raises(Question) as asked:
        read(content)
    assert table(content, **asked.value.details["choices"][1]["overrides"])[1] == [[5, 6], [7, 8]]


def test_a_csv_that_was_saved_unsplit_in_a_sheet():
    assert table(xlsx(data=[["x,y"], ["0.5,1"], ["1.5,0"]])) == (["x", "y"], [[0.5, 1], [1.5, 0]])


def test_ods_with_repeated_cells_and_the_empty_rest_of_the_sheet():
    assert table(ods(ods_row(1.5, 2, 3) + ods_row(None, 1_000_000, 1024)))[1] == [[1.5] * 3] * 2


def test_matlab_variables_of_one_length_are_joined():
    content = mat(d=np.array([[1], [0], [1]], np.uint8), x=np.arange(6.0).reshape(3, 2), rate=0.1)
    assert table(content) == (["x1", "x2", "d"], [[0, 1, 1], [2, 3, 0], [4, 5, 1]])


def test_matlab_samples_in_columns_inside_a_struct():
    labels = np.array(["a", "b", "a"], object)
    content = mat(s={"P": scipy.sparse.csc_matrix([[0, 2.5, 4], [1, 3, 5]]), "T": labels})
    assert table(content) == (["s.P1", "s.P2", "s.T"], [[0, 1, "a"], [2.5, 3, "b"], [4, 5, "a"]])


def test_matlab_variables_of_two_lengths_ask():
    with pytest.raises(Question) as asked:
        read(mat(training=np.ones((5, 2)), test=np.ones((3, 2))))
    assert [choice["overrides"]["sheet"] for choice in asked.value.details["choices"]] == ["training", "test"]


ARFF = "% made up\n@RELATION r\n@attribute\t'pressão alta'\tinteger\n@attribute kind {'não sei', 2}\n@data\n"


def test_arff_dense_and_sparse():
    content = (ARFF + "1.5,'não sei'\n% between\n{1 2}\n").encode("cp1252")
    assert table(content) == (["pressão alta", "kind"], [[1.5, "não sei"], [0, "2"]])


def test_arff_faults_are_named_by_line():
    with pytest.raises(Refusal, match="line 7, column 1 is empty"):
        table((ARFF + "1,2\n?,2\n3,2\n").encode())
    with pytest.raises(Refusal, match=r"Line 6 .*“1,other”"):
        table((ARFF + "1,other\n").encode())


def padded_xlsx():
    file = io.BytesIO(xlsx(data=[[1, 2]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("pad", "w") as pad:
        for _megabyte in range(251):
            pad.write(bytes(10**6))
    return file.getvalue()


def wide_sparse_arff():
    declarations = "".join(f"@attribute a{number} real\n" for number in range(2000))
    return ("@relation r\n" + declarations + "@data\n" + "{0 1}\n" * 100_000).encode()


@pytest.mark.parametrize(
    "make",
    [
        padded_xlsx,
        lambda: xlsx(lambda sheet: sheet.write(1_000_000, 16_000, 1), data=[[1]]),
        lambda: xlsx(lambda sheet: sheet.write(9_000, 9_000, 1), data=[[1]]),
        lambda: ods(ods_row(1, 1_000_000, 16_000)),
        lambda: mat(x=np.zeros((4000, 3000), np.uint8)),
        lambda: mat(x=scipy.sparse.csc_matrix((100_000, 2000))),
        wide_sparse_arff,
    ],
)
def test_a_small_file_that_unpacks_past_the_limits_is_refused(make):
    with pytest.raises(Refusal, match=r"Unpacked|10000000 cells"):
        read(make())


@pytest.mark.parametrize("content", [xlsx(data=[[1]])[:500], mat(x=np.ones((9, 9)))[:150], b"\xd0\xcf\x11\xe0" * 99])
def test_a_broken_file_is_refused(content):
    with pytest.raises(Refusal, match="format that the lab reads"):
        read(content)
