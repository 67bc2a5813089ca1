"""A network as a Python script that needs only NumPy. The user's words enter it only as `repr` writes them."""

import pprint
import sys
import textwrap
from typing import Any

import numpy as np

from app.data.census import Census
from app.data.prepared import Prepared
from app.data.table import Cell
from app.engine.listings import Listing, listing_of
from app.engine.listings.listing import function
from app.engine.prototypes.model import Competing
from app.lab.exports.document import Array
from app.lab.network import Network

_WIDTH = 110
_EXAMPLES = 4
_UNPACK = function(
    "unpack(shape, text)",
    '"""An array too long to write out."""',
    'return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<f8").reshape(shape)',
)
_CODED = function(
    "coded(row)",
    '"""Two categories make one input of 0 or 1; more make one input each."""',
    "for cell, known in zip(row, CATEGORIES, strict=True):",
    "    if known and cell not in known:",
    '        raise ValueError(f"{cell!r} is not one of {known}")',
    "    yield from [cell == it for it in (known[1:] if len(known) == 2 else known)] if known else [cell]",
)
_DERIVED = {
    "squares": "x**2",
    "product": "*(x[:, [i]] * x[:, i + 1 :] for i in range(len(x.T)))",
    "sines": "np.sin(x)",
}


def _array(array: np.ndarray[Any, Any]) -> str:
    if not array.size:
        return f"np.zeros({array.shape})"
    if isinstance(packed := Array.of(array * 1.0).values, str):
        lines = "\n".join(packed[at : at + _WIDTH] for at in range(0, len(packed), _WIDTH))
        return f'unpack({array.shape}, """\n{lines}""")' + ("" if array.dtype.kind == "f" else ".astype(int)")
    rows = [textwrap.fill(repr(row), _WIDTH, subsequent_indent="     ") for row in np.atleast_2d(array).tolist()]
    return f"np.array({rows[0]})" if array.ndim == 1 else "np.array([\n    " + ",\n    ".join(rows) + ",\n])"


def _constant(name: str, value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{name} = {_array(value)}"
    written = pprint.pformat(value, width=sys.maxsize if isinstance(value, str) else _WIDTH, compact=True)
    return f"{name} = " + written.replace("\n", "\n" + " " * (len(name) + 3))


def _scaled(data: Prepared) -> Listing:
    dataset, derived, scaler = data.split.dataset, data.split.choice.derived, data.input_scaler
    categories = [list(column.categories) for column in dataset.input_columns]
    constants: dict[str, Any] = {"INPUTS": [column.name for column in dataset.input_columns] or [*dataset.input_names]}
    lines = ["x = np.array(rows, float).reshape(len(rows), len(INPUTS))"]
    if any(categories):
        lines, constants["CATEGORIES"] = ["x = np.array([list(coded(row)) for row in rows], float)"], categories
    if derived:
        lines.append(f"x = np.hstack([x, {', '.join(code for name, code in _DERIVED.items() if name in derived)}])")
    if scaler.is_identity:
        lines[-1] = lines[-1].replace("x =", "return", 1)
    else:
        lines.append("return (x - input_offset) / input_unit")
        constants |= {"input_offset": scaler.offset, "input_unit": scaler.unit}
    scaled = function("scaled(rows)", '"""Rows as the network takes them."""', *lines)
    return Listing([_CODED] * any(categories) + [scaled], constants)


def _predict(data: Prepared) -> Listing:
    scaler, told = data.target_scaler, '"""The outputs for each row, in the data\'s units."""'
    if scaler.is_identity or not data.split.supervised:
        return Listing([function("predict(rows)", told, "return respond(scaled(rows))")], {})
    predict = function("predict(rows)", told, "return respond(scaled(rows)) * output_unit + output_offset")
    return Listing([predict], {"output_offset": scaler.offset, "output_unit": scaler.unit})


def _classes(data: Prepared) -> tuple[list[str], dict[str, Any]]:
    targets, constants = data.split.targets, dict[str, Any](low=data.split.targets.low, high=data.split.targets.high)
    one_each = targets.kind == "bits" and len(targets.low) > 1
    if not one_each:
        constants["CLASSES"] = [list(it) if isinstance(it, list) else it for it in targets.classes]
    if targets.kind == "one_hot" and not data.in_levels:
        return ["return [CLASSES[at] for at in ((predict(rows) - low) / (high - low)).argmax(axis=1)]"], constants
    label = "np.where(row > 0, high, low).tolist()" if one_each else "CLASSES[int(row[0] > 0)]"
    if not data.in_levels:
        return [f"return [{label} for row in predict(rows) >= (low + high) / 2]"], constants
    decided = "row.all()"
    if targets.kind == "one_hot":
        label, decided = "CLASSES[row.argmax()]", "row.all() and sum(row > 0) == 1"
    sides = "sides = np.round((2 * predict(rows) - low - high) / (high - low))  # 0 where undecided"
    return [sides, f"return [{label} if {decided} else None for row in sides]"], constants


def _labels(network: Network) -> Listing:
    data, constants = network.data, dict[str, Any]()
    if data.split.supervised and data.split.targets.are_classes:
        told, (lines, constants) = "Each row's class.", _classes(data)
    elif network.names_units_by_class:
        census = Census(network.run, data)
        names = census.labels(list(range(len(census.prototypes))))
        constants["UNIT_CLASSES"] = [list(it) if isinstance(it, list) else it for it in names]
        told, lines = "The class of each row's unit.", ["return [UNIT_CLASSES[unit] for unit in winners(scaled(rows))]"]
    elif isinstance(network.model, Competing):
        told = "Each row's unit, counted from 0."
        lines = ["return [unit if unit >= 0 else None for unit in winners(scaled(rows)).tolist()]"]
    else:
        return Listing([], {})
    return Listing([function("labels(rows)", f'"""{told}"""', *lines)], constants)


def _example(data: Prepared, row: int) -> list[Cell]:
    """A row of the data as a user would type it, with its categories by name."""
    numbers, cells = iter(data.split.inputs[row].tolist()), list[Cell]()
    for column in data.split.dataset.input_columns:
        own = [next(numbers) for _name in column.input_names]
        place = int(own[0] if len(column.categories) == 2 else np.argmax(own))
        cells.append(column.categories[place] if column.categories else own[0])
    return cells or list(numbers)


def as_script(network: Network) -> str:
    data, run, labels = network.data, network.run, _labels(network)
    parts = [_scaled(data), listing_of(network.model, run), _predict(data), labels]
    named = {"NAME": network.name} if network.name else {}
    values = named | {name: value for part in parts for name, value in part.constants.items()}
    values["EXAMPLES"] = [_example(data, row) for row in range(min(_EXAMPLES, len(data.split.inputs)))]
    constants = [_constant(name, value) for name, value in values.items()]
    packed = any(text.partition(" = ")[2].startswith("unpack(") for text in constants)
    title = f"{network.model.title}, from Soma Lab: seed {run.seed}, epoch {run.epoch}, step {run.step}."
    use = "It needs only NumPy. Call predict(rows) with a list of rows, each holding the INPUTS in order."
    imports = "import base64\nimport zlib\n\n" * packed + "import numpy as np"
    shown = ["print(predict(EXAMPLES))", *["print(labels(EXAMPLES))"] * bool(labels.functions)]
    sections = [
        f'"""{title}\n\n{use}\n"""\n\n{imports}',
        *(text for part in parts for text in part.functions),
        *[_UNPACK] * packed,
        "\n".join(constants) + "\n\n" + "\n    ".join(['if __name__ == "__main__":', *shown]),
    ]
    return "\n\n\n".join(sections) + "\n"
