"""xls, xlsx and ods."""

import datetime
import io
import zipfile

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from app.data.reading.grid import Grid
from app.data.reading.isolation import TOO_LARGE
from app.data.table import Cell, check_cell_count
from app.engine.messages import Refusal, _

MAX_UNPACKED_BYTES = 250_000_000


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, CellError):
        return value.value
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value).strip()


def _visible_sheets(content: bytes) -> list[Grid]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    grids, count = [], 0
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.end:
                check_cell_count(count := count + (sheet.end[0] + 1) * (sheet.end[1] + 1))
                rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
                grids.append(Grid(rows, list(range(1, len(rows) + 1)), about.name))
    return grids


def grids(content: bytes) -> list[Grid]:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(TOO_LARGE)
    try:
        return _visible_sheets(content)
    except PasswordError:
        raise Refusal(_("The spreadsheet has a password. Save a copy without one.")) from None
    except CalamineError as error:
        if "limit exceeded" in str(error).lower():
            raise Refusal(TOO_LARGE) from None
        if b"opendocument.spreadsheet" in content[:100]:  # read as it is opened, and the library drops the cause
            raise Refusal(_("Unpacked, this ods file is larger than the lab takes, or else it is damaged.")) from None
        raise
