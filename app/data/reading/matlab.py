"""MATLAB's .mat files. Variables with as many rows as each other are one table."""

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy

from app.data.reading.grid import Grid, listed
from app.data.table import check_cell_count
from app.engine.messages import Message, Refusal, _


def _variables(struct: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


def _matrix(value: Any) -> Any:
    """As rows of floats or texts, or None. A vector is a column."""
    if hasattr(value, "toarray"):  # sparse, in any of SciPy's many classes
        check_cell_count(value.shape[0] * value.shape[1])
        value = value.toarray()
    if not isinstance(value, np.ndarray) or value.size < 2 or value.ndim > 2:
        return None
    if value.dtype.kind in "biuf":
        return value.astype(np.float64).reshape(len(value), -1)
    return value.reshape(len(value), -1) if all(isinstance(cell, str) for cell in value.flat) else None


def _joined(matrices: dict[str, Any], notes: list[Message]) -> Grid:
    # Inputs are usually the widest, and targets are looked for at the end.
    order = sorted(matrices, key=lambda name: -matrices[name].shape[1])
    names = [
        name if matrices[name].shape[1] == 1 else f"{name}{number + 1}"
        for name in order
        for number in range(matrices[name].shape[1])
    ]
    rows = np.hstack([matrices[name].astype(object) for name in order]).tolist()
    return Grid(rows, list(range(1, len(rows) + 1)), listed(order), names, notes=notes)


def grids(content: bytes) -> list[Grid]:
    if content.startswith(b"MATLAB 7.3"):
        raise Refusal(_("This .mat file is of version 7.3. In MATLAB, save it again with the option -v7."))
    file: Any = io.BytesIO(content)
    shapes = [shape for _name, shape, _kind in scipy.io.whosmat(file)]
    check_cell_count(sum(map(math.prod, shapes)))
    variables = scipy.io.loadmat(file, simplify_cells=True, spmatrix=True)
    found = {name: _matrix(value) for name, value in _variables(variables)}
    matrices = {name: matrix for name, matrix in found.items() if matrix is not None}
    check_cell_count(sum(matrix.size for matrix in matrices.values()))
    notes = []
    if skipped := [name for name in found if name not in matrices]:
        notes.append(Message(_("Skipped variables that are not tables: %(names)s."), {"names": listed(skipped)}))
    groups: dict[int, dict[str, Any]] = defaultdict(dict)
    for name, matrix in matrices.items():
        # MATLAB's own toolbox keeps one sample in each column.
        rows, columns = matrix.shape
        if columns > rows and any(max(it.shape) == columns for it in matrices.values() if it is not matrix):
            notes.append(Message(_("Variable %(name)s is read with one sample in each column."), {"name": name}))
            matrix = matrix.T
        groups[len(matrix)][name] = matrix
    return [_joined(group, notes) for group in groups.values()]
