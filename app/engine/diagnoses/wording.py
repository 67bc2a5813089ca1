"""Numbers as a diagnosis quotes them."""

from decimal import ROUND_DOWN, Context


def roughly(number: float, digits: int = 3) -> float:
    return float(f"{number:.{digits}g}")


def at_most(number: float, digits: int = 1) -> float:
    """Rounded down, so that a limit quoted is still safe."""
    return float(Context(digits, ROUND_DOWN).create_decimal(repr(float(number))))
