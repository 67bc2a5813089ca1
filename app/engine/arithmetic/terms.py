"""Formulas that know their numbers. Python's operators build them: `rate * delta * x + 1`."""

import math
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.engine.arrays import Floats

type Operand = Term | float
LONGEST_SUM = 6  # terms written out in full

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "−": operator.sub,
    "·": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}


class Term:
    __array_ufunc__ = None  # so that a NumPy number times a term is a term

    @property
    def value(self) -> float:
        """What the formula works out to. Users see a line's result instead, which comes from the kernel."""
        raise NotImplementedError

    def __add__(self, other: Operand) -> Term:
        return Operation("+", self, term(other))

    def __radd__(self, other: float) -> Term:
        return term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return Operation("−", self, term(other))

    def __rsub__(self, other: float) -> Term:
        return term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return self if term(other) == Number(1) else Operation("·", self, term(other))

    def __rmul__(self, other: float) -> Term:
        """A plain factor of 1 is not written."""
        return self if other == 1 else term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return Operation("/", self, term(other))

    def __rtruediv__(self, other: float) -> Term:
        return term(other) / self

    def __pow__(self, other: Operand) -> Term:
        return Operation("^", self, term(other))

    def __neg__(self) -> Term:
        return Negation(self)


@dataclass(frozen=True)
class Number(Term):
    """A constant of the formula itself, such as the 1 in 1 − y."""

    number: float
    name: str = ""  # written instead of its digits: e, ½

    @property
    def value(self) -> float:
        return self.number


@dataclass(frozen=True)
class Quantity(Term):
    """A symbol in the formula, and its number when the numbers are put in."""

    name: str
    number: float
    below: str = ""
    above: str = ""
    when: str = ""  # follows in brackets: Δw(t−1)
    exact: bool = False  # a setting, which is never rounded

    @property
    def value(self) -> float:
        return float(self.number)


@dataclass(frozen=True)
class Operation(Term):
    sign: str
    left: Term
    right: Term

    @property
    def value(self) -> float:
        with np.errstate(all="ignore"):
            return float(_OPERATORS[self.sign](np.float64(self.left.value), self.right.value))


@dataclass(frozen=True)
class Negation(Term):
    operand: Term

    @property
    def value(self) -> float:
        return -self.operand.value


@dataclass(frozen=True)
class Call(Term):
    name: str
    function: Callable[..., Any]
    arguments: tuple[Term, ...]

    @property
    def value(self) -> float:
        return float(self.function(*(argument.value for argument in self.arguments)))


@dataclass(frozen=True)
class LongSum(Term):
    """Σ over `index` of `general`. With no terms to write out, its number stands for it."""

    index: str
    general: Term
    written: tuple[Term, ...]
    left_out: Callable[[], Iterable[Term]]  # those before the last, made only to check the sum

    @property
    def value(self) -> float:
        return sum(it.value for it in (*self.written, *self.left_out()))


@dataclass(frozen=True)
class Comparison:
    left: Term
    sign: str
    right: Term
    slack: float = 0.0  # sides this close count as equal

    @property
    def holds(self) -> bool:
        gap = self.left.value - self.right.value
        order = "=" if abs(gap) <= self.slack else ">" if gap > 0 else "<"
        return self.sign in {"=": "=≤≥", ">": ">≥≠", "<": "<≤≠"}[order]

    def opposite(self) -> Comparison:
        sign = dict(zip("<≥>≤=≠", "≥<≤>≠=", strict=True))[self.sign]
        return Comparison(self.left, sign, self.right, self.slack)


@dataclass(frozen=True)
class Cases(Term):
    """The first branch whose condition holds."""

    branches: tuple[tuple[Term, Comparison], ...]
    otherwise: Term

    def taken(self) -> tuple[Term, list[Comparison]]:
        """The branch that applies, and why."""
        for outcome, condition in self.branches:
            if condition.holds:
                return outcome, [condition]
        return self.otherwise, [condition.opposite() for _, condition in self.branches]

    @property
    def value(self) -> float:
        return self.taken()[0].value


def term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else Number(float(operand))


def subscript(*index: int | str) -> str:
    """Indices count from 0 in code and from 1 on paper. Letters stay as they are."""
    return ",".join(it if isinstance(it, str) else str(it + 1) for it in index)


def quantity(name: str, value: float, *index: int | str, above: str = "", when: str = "") -> Quantity:
    """`quantity("w", 0.5, 0, 1)` is w₁,₂."""
    return Quantity(name, float(value), subscript(*index), above, when)


def setting(name: str, value: float, below: str = "") -> Quantity:
    return Quantity(name, float(value), below, exact=True)


def call(name: str, function: Callable[..., Any], *arguments: Operand) -> Term:
    return Call(name, function, tuple(map(term, arguments)))


def compare(left: Operand, sign: str, right: Operand, slack: float = 0.0) -> Comparison:
    """`sign` is one of < ≤ = ≠ ≥ >."""
    return Comparison(term(left), sign, term(right), slack)


def cases(*branches: tuple[Operand, Comparison], otherwise: Operand) -> Term:
    return Cases(tuple((term(outcome), condition) for outcome, condition in branches), term(otherwise))


def added(terms: Iterable[Term]) -> Term:
    """A few terms, all written out."""
    first, *others = terms
    return sum(others, first)


def summed(index: str, each: Callable[..., Term], *columns: Floats) -> Term:
    """Σ of `each(i, *(column[i] for column in columns))`. A long one shows its first terms and its last.

    For the general term, `each` gets the letter `index` as i.
    """
    count = len(columns[0])

    def written(i: int) -> Term:
        return each(i, *(column[i] for column in columns))

    if count <= LONGEST_SUM:
        return added(map(written, range(count))) if count else Number(0)
    general = each(index, *(column[0] for column in columns))
    return LongSum(index, general, tuple(map(written, (0, 1, 2, count - 1))), lambda: map(written, range(3, count - 1)))


def whole_sum(index: str, general: Term, value: float) -> Term:
    """A sum of which only the total is at hand."""
    return LongSum(index, general, (), lambda: [Number(float(value))])


E, HALF = Number(math.e, "e"), Number(0.5, "½")


def exp(exponent: Operand) -> Term:
    return E**exponent


def ln(operand: Operand) -> Term:
    return call("ln", math.log, operand)


def sqrt(operand: Operand) -> Term:
    return call("√", math.sqrt, operand)


def absolute(operand: Operand) -> Term:
    return call("abs", abs, operand)


def sign(operand: Operand) -> Term:
    return call("sgn", np.sign, operand)


def clip(operand: Operand, low: Operand, high: Operand) -> Term:
    return call("clip", np.clip, operand, low, high)
