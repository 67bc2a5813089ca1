"""Weka's ARFF files, dense or sparse."""

import re
from collections.abc import Iterator

import arff

from app.data.reading.grid import Grid, check_size
from app.engine.messages import Refusal, _

# Read as strings, so that a damaged number is named like any other and an integer is not cut short.
_NOT_NOMINAL = re.compile(r"""(@attribute (?:'[^']*'|"[^"]*"|\S+)) (numeric|real|integer|date)\b.*""", re.IGNORECASE)


def grids(content: bytes) -> list[Grid]:
    lines = content.decode().split("\n")
    number = 0

    def tidied() -> Iterator[str]:
        nonlocal number
        for line in lines:
            number += 1
            yield _NOT_NOMINAL.sub(r"\1 string", " ".join(line.split())) if line.lstrip().startswith("@") else line

    try:
        relation = arff.load(tidied(), return_type=arff.DENSE_GEN)
        names = [name for name, _kind in relation["attributes"]]
        check_size(sum(line.strip()[:1] not in ("", "%") for line in lines[number:]), len(names))
        nominal = [at for at, (_name, kind) in enumerate(relation["attributes"]) if isinstance(kind, list)]
        grid = Grid([], [], names=names, text_columns=nominal)
        for row in relation["data"]:
            grid.rows.append(["" if cell is None else cell for cell in row])
            grid.lines.append(number)
    except arff.ArffException:
        raise Refusal(
            _("Line %(line)s breaks the ARFF format or the file's own declarations: “%(text)s”"),
            line=number,
            text=lines[number - 1].strip()[:60],
        ) from None
    return [grid]
