"""A time series as rows that a network can learn from."""

from dataclasses import replace

import numpy as np

from app.data.building import table_of
from app.data.dataset import Dataset
from app.data.table import check_cell_count
from app.data.tables import MAX_COLUMNS
from app.engine.arrays import Floats
from app.engine.messages import Refusal, _


def usual_window(rows: int) -> int:
    return min(5, rows // 2)


def windows_of(moments: Floats, window: int) -> Floats:
    """Row i predicts moment t = window + i from x(t−1), …, x(t−window) of each column in turn."""
    check_cell_count((len(moments) - window) * moments.shape[1] * window)
    past = np.lib.stride_tricks.sliding_window_view(moments[:-1], window, axis=0)[:, :, ::-1]
    return past.reshape(len(moments) - window, -1).copy()


def unwindowed(dataset: Dataset) -> Floats:
    """The moments that a series' windows were cut from."""
    table, layout = table_of(dataset)
    return np.column_stack([table.columns[at].values for at in layout.having("target") + layout.having("input")])


def windowed(series: Dataset, window: int) -> Dataset:
    count, width = series.inputs.shape
    longest = min(count - 1, MAX_COLUMNS // width)
    if window > longest:
        raise Refusal(
            _("The window is %(window)s, but this series allows at most %(most)s."), window=window, most=longest
        )
    names = (name.removesuffix("(t)") for name in series.input_names)
    return replace(
        series,
        inputs=windows_of(series.inputs, window),
        targets=series.targets.take(np.arange(window, count)),
        input_names=tuple(f"{name}(t−{lag})" for name in names for lag in range(1, window + 1)),
        parts=None if series.parts is None else series.parts[window:],
    )
