"""A term on paper. The brackets are decided here, once; a subclass of `Pen` gives the markup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from app.engine.arithmetic.lines import Line
from app.engine.arithmetic.terms import Call, Cases, Comparison, LongSum, Negation, Number, Operation, Quantity, Term
from app.engine.messages import _


class Binding(IntEnum):
    LOOSE = 0  # a choice among cases
    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Written(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM
    negative: bool = False  # starts with a minus sign
    numeral: bool = False  # is one number, perhaps in brackets


class Sides(NamedTuple):
    """symbol = formula = numbers = result. A side that would only repeat another is empty."""

    symbol: str
    formula: str
    numbers: str
    result: str
    reason: str  # why the formula took the case that it did


def every_digit(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0").replace("-", "−")


@dataclass(frozen=True)
class Pen:
    """Writes plain text."""

    rounded: Callable[[float], str] = every_digit
    exact: Callable[[float], str] = every_digit
    translate: Callable[[str], str] = str
    separator: str = ","  # between a function's arguments
    with_numbers: bool = False

    def numeral(self, digits: str) -> str:
        return digits

    def name(self, name: str) -> str:
        return name

    def word(self, text: str) -> str:
        return f" {text} "

    def sign(self, sign: str) -> str:
        return f" {sign} "

    def mark(self, mark: str) -> str:
        return f"{mark} "

    def row(self, *pieces: str) -> str:
        return "".join(pieces)

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def minus(self, text: str) -> str:
        return f"−{text}"

    def times(self, between_numbers: bool) -> str:
        return "·"

    def symbol(self, quantity: Quantity) -> str:
        below, above = (f"[{quantity.below}]" if quantity.below else ""), quantity.above.strip("()")
        when = f"({self.translate(quantity.when)})" if quantity.when else ""
        return quantity.name + above + below + when

    def fraction(self, over: Written, under: Written) -> Written:
        text = f"{self.held(over, Binding.PRODUCT).text}/{self.held(under, Binding.POWER, signless=True).text}"
        return Written(text, Binding.SUM, over.negative and over.binding >= Binding.PRODUCT)

    def power(self, base: str, exponent: Written) -> str:
        return f"{base}^{self.held(exponent, Binding.ATOM, signless=True).text}"

    def function(self, name: str, arguments: str) -> str:
        return self.row(self.name(name), self.bracketed(arguments))

    def sigma(self, index: str) -> str:
        return f"Σ[{index}] "

    def braced(self, rows: Sequence[tuple[str, str]]) -> str:
        return "{" + "; ".join((outcome + condition).strip() for outcome, condition in rows) + "}"

    def whole(self, text: str) -> str:
        return text

    def sides(self, line: Line) -> Sides:
        symbol, result = self.symbol(line.result), self.number(line.result).text
        formula = numbers = ""
        if line.formula:
            formula, numbers = (replace(self, with_numbers=on).write(line.formula).text for on in (False, True))
        sides = symbol, formula, "" if numbers in (formula, result) else numbers, result, self._reason(line.formula)
        return Sides(*(side and self.whole(side) for side in sides))

    def held(self, written: Written, binding: Binding, signless: bool = False) -> Written:
        """In brackets, if it would otherwise fall apart where it stands."""
        if written.binding < binding or (signless and written.negative):
            return Written(self.bracketed(written.text), numeral=written.numeral)
        return written

    def number(self, number: Number | Quantity) -> Written:
        digits = (self.exact if isinstance(number, Number) or number.exact else self.rounded)(number.value)
        binding = Binding.PRODUCT if "e" in digits else Binding.ATOM
        return Written(self.numeral(digits), binding, digits.startswith("−"), numeral=True)

    def write(self, term: Term) -> Written:
        match term:
            case Number(name=name) if name:
                return Written(self.name(name))
            case Quantity() if not self.with_numbers:
                return Written(self.symbol(term), Binding.POWER if term.above or term.when else Binding.ATOM)
            case Number() | Quantity():
                return self.number(term)
            case Operation():
                return self._operation(term.sign, self.write(term.left), self.write(term.right))
            case Negation():
                operand = self.held(self.write(term.operand), Binding.PRODUCT, signless=True)
                return Written(self.minus(operand.text), Binding.PRODUCT, negative=True)
            case Call():
                arguments = self.mark(self.separator).join(self.write(it).text for it in term.arguments)
                return Written(self.function(term.name, self.row(arguments)))
            case LongSum():
                return self._sum(term)
            case Cases():
                return self._cases(term)
        raise TypeError(term)

    def _operation(self, sign: str, left: Written, right: Written) -> Written:
        if sign == "/":
            return self.fraction(left, right)
        if sign == "^":
            return Written(self.power(self.held(left, Binding.ATOM, signless=True).text, right), Binding.POWER)
        if sign == "·":
            left, right = self.held(left, Binding.PRODUCT, left.numeral), self.held(right, Binding.PRODUCT, True)
            text = self.row(left.text, self.times(self.with_numbers or right.numeral), right.text)
            return Written(text, Binding.PRODUCT, left.negative)
        left, right = (
            self.held(left, Binding.SUM),
            self.held(right, Binding.SUM if sign == "+" else Binding.PRODUCT, True),
        )
        return Written(self.row(left.text, self.sign(sign), right.text), Binding.SUM, left.negative)

    def _sum(self, total: LongSum) -> Written:
        if not self.with_numbers:
            general = self.held(self.write(total.general), Binding.PRODUCT, signless=True)
            return Written(self.row(self.sigma(total.index), general.text), Binding.SUM)
        if not total.written:
            return self.number(Quantity("", total.value))
        *first, last = (self.held(self.write(it), Binding.SUM, signless=True).text for it in total.written)
        return Written(self.row(self.sign("+").join([*first, self.name("⋯"), last])), Binding.SUM)

    def _comparison(self, test: Comparison) -> str:
        return self.row(self.write(test.left).text, self.sign(test.sign), self.write(test.right).text)

    def _reason(self, formula: Term | None) -> str:
        if not isinstance(formula, Cases):
            return ""

        def stated(test: Comparison) -> str:
            named = self.symbol(test.left) + self.sign("=") if isinstance(test.left, Quantity) else ""
            return self.row(named, replace(self, with_numbers=True)._comparison(test))

        tests = self.word(self.translate(_("and"))).join(map(stated, formula.taken()[1]))
        return self.row(self.word(self.translate(_("since"))), tests).strip()

    def _cases(self, choice: Cases) -> Written:
        if self.with_numbers:
            return self.write(choice.taken()[0])
        rows = [
            (self.write(outcome).text, self.row(self.word(self.translate(_("if"))), self._comparison(condition)))
            for outcome, condition in choice.branches
        ]
        rows.append((self.write(choice.otherwise).text, self.word(self.translate(_("otherwise")))))
        return Written(self.braced(rows), Binding.LOOSE)
