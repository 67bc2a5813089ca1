"""A time series as rows that a network can learn from."""

from dataclasses import replace

import numpy as np

from app.data.dataset import Dataset
from app.data.table import check_cell_count
from app.data.tables import MAX_COLUMNS
from app.engine.messages import Refusal, _

USUAL_WINDOW = 5


def windowed(series: Dataset, window: int) -> Dataset:
    """Row i predicts moment t = window + i from x(t−1), …, x(t−window) of each column in turn."""
    count, width = series.inputs.shape
    longest = min(count - 1, MAX_COLUMNS // width)
    if window > longest:
        raise Refusal(
            _("The window is %(window)s, but this series allows at most %(most)s."), window=window, most=longest
        )
    check_cell_count((count - window) * width * window)
    past = np.lib.stride_tricks.sliding_window_view(series.inputs[:-1], window, axis=0)[:, :, ::-1]
    names = (name.removesuffix("(t)") for name in series.input_names)
    return replace(
        series,
        inputs=past.reshape(count - window, -1).copy(),
        targets=series.targets.take(np.arange(window, count)),
        input_names=tuple(f"{name}(t−{lag})" for name in names for lag in range(1, window + 1)),
        parts=None if series.parts is None else series.parts[window:],
    )
