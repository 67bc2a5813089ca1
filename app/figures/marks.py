"""Data points as SVG paths. Each class has a shape as well as a colour."""

from functools import cache

import numpy as np

from app.engine.arrays import Floats

STYLES = 8  # classes beyond these share a look
_TURNS = {1: (4, 0.125), 2: (3, 0.75), 3: (4, 0.0), 4: (3, 0.25), 5: (5, 0.75), 6: (3, 0.0), 7: (6, 0.0)}


@cache
def _outline(style: int, radius: float) -> str:
    """Relative path commands for a shape around the current point."""
    if style not in _TURNS:
        return f"m{-radius} 0a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0"
    corners, turn = _TURNS[style]
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    reach = radius * (1 + 0.85 / corners + 0.08 * (corners == 3))  # so that all shapes look equally big
    moves = np.diff(reach * np.column_stack([np.cos(angles), np.sin(angles)]), axis=0, prepend=0)
    return "m" + " ".join(f"{x:.1f} {y:.1f}" for x, y in moves) + "z"


def marks(xs: Floats, ys: Floats, style: int, radius: float) -> str:
    """One path that holds a mark at each point. Style 0 is a circle."""
    one = "M%.1f %.1f" + _outline(style % STYLES, round(radius, 1))
    return one * len(xs) % tuple(np.column_stack([xs, ys]).ravel().tolist())


def mark_radius(count: int) -> float:
    return 7.5 if count <= 16 else 3.6 if count <= 400 else 2.2
