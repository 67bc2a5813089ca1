"""What every explanation must satisfy."""

from xml.etree import ElementTree

import numpy as np
import pytest

from app.engine.arithmetic.writing import Pen
from app.figures.mathml import MathPen


def lines_of(phases):
    return [line for phase in phases for group in phase.groups() for line in group]


def check_formulas(phases):
    lines = lines_of(phases)
    assert lines
    for line in lines:
        if line.formula:
            assert line.formula.value == pytest.approx(line.result.value, rel=1e-9, abs=1e-13), Pen().sides(line)
    for line in lines[:: max(len(lines) // 50, 1)]:
        for side in filter(None, MathPen().sides(line)):
            assert {term.tag for term in ElementTree.fromstring(f"<side>{side}</side>")} == {"math"}


def check_step(phases, old, new):
    """Each formula gives its result, and the lines account for every weight that moved from `old` to `new`."""
    check_formulas(phases)
    explained = {name: np.zeros(array.shape, bool) for name, array in new.items()}
    for line in lines_of(phases):
        if line.role in ("change", "weight"):
            name, *index = line.parts[0].split(".")
            at = tuple(map(int, index))
            turn = -1 if name.startswith("b") and line.result.name.endswith("θ") else 1
            expected = new[name][at] - (old[name][at] if line.role == "change" else 0)
            assert turn * line.result.value == pytest.approx(expected, rel=1e-9, abs=1e-13), Pen().sides(line)
            explained[name][at] = True
    for name in new:
        assert np.all(explained[name] | (new[name] == old[name])), name
