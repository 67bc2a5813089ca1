"""Formulas as MathML Core, which browsers typeset themselves."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from app.engine.arithmetic.terms import Quantity
from app.engine.arithmetic.writing import Binding, Pen, Written

_FENCES = {"abs": "||", "norm": "‖‖"}
_BREAKS = ("+", "−")
_TERMS_OVER_A_BAR = 2


def _tag(name: str, text: str) -> str:
    return f"<{name}>{text}</{name}>"


def _index(text: str) -> str:
    return _tag("mi" if text.isalpha() else "mn", escape(text))


def _side_by_side(element: Element) -> Iterator[Element]:
    """The pieces of nested rows. A row stays whole if its brackets take their height from it."""
    if element.tag == "mrow" and not any(it.get("stretchy") == "true" or it.tag == "mtable" for it in element):
        for child in element:
            yield from _side_by_side(child)
    else:
        yield element


@lru_cache(maxsize=4096)  # symbols and formulas are the same from one step to the next
def _in_terms(row: str) -> str:
    """Browsers break no line inside a <math>, so each term of a sum gets its own."""
    terms = Element("terms")
    term = SubElement(terms, "math", displaystyle="true")
    for piece in _side_by_side(fromstring(row)):
        if piece.get("form") == "infix":
            term = SubElement(terms, "math", displaystyle="true")
        term.append(piece)
    return tostring(terms, encoding="unicode").removeprefix("<terms>").removesuffix("</terms>")


class MathPen(Pen):
    def numeral(self, digits: str) -> str:
        mantissa, _, exponent = escape(digits).partition("e")
        ten = f"<mo>×</mo><msup><mn>10</mn><mn>{exponent}</mn></msup>" if exponent else ""
        return self.row(_tag("mn", mantissa), ten) if ten else _tag("mn", mantissa)

    def name(self, name: str) -> str:
        if name == "½":
            return '<mfrac displaystyle="false"><mn>1</mn><mn>2</mn></mfrac>'
        return f'<mi mathvariant="normal">{escape(name)}</mi>'

    def word(self, text: str) -> str:
        return f'<mspace width="0.6em"/><mtext>{escape(text)}</mtext><mspace width="0.4em"/>'

    def sign(self, sign: str) -> str:
        return f'<mo form="infix">{sign}</mo>' if sign in _BREAKS else _tag("mo", escape(sign))

    def mark(self, mark: str) -> str:
        return self.sign(mark)

    def row(self, *pieces: str) -> str:
        return _tag("mrow", "".join(pieces))

    def bracketed(self, text: str, pair: str = "()") -> str:
        # Scripts alone would stretch brackets out of proportion.
        stretchy = "true" if "<mfrac>" in text or "<mtable" in text else "false"
        return self.row(text.join(f'<mo stretchy="{stretchy}">{bracket}</mo>' for bracket in pair))

    def minus(self, text: str) -> str:
        return self.row('<mo form="prefix">−</mo>', text)

    def times(self, between_numbers: bool) -> str:
        return '<mo lspace="0.15em" rspace="0.15em">⋅</mo>' if between_numbers else '<mspace width="0.17em"/>'

    def symbol(self, quantity: Quantity) -> str:
        name = quantity.name
        change = self.name("Δ") if name.startswith("Δ") and len(name) > 1 else ""
        text = _tag("mi", escape(name[1:] if change else name))
        below = self.row('<mo rspace="0">,</mo>'.join(map(_index, quantity.below.split(",")))) if quantity.below else ""
        above = _index(quantity.above) if quantity.above else ""
        if below or above:
            text = _tag("m" + ("sub" if below else "") + ("sup" if above else ""), text + below + above)
        when = f"<mtext>({escape(self.translate(quantity.when))})</mtext>" if quantity.when else ""
        return self.row(change, text, when)

    def fraction(self, over: Written, under: Written) -> Written:
        if over.binding == Binding.SUM and over.text.count('form="infix"') >= _TERMS_OVER_A_BAR:
            # A line cannot break inside a fraction.
            share = _tag("mfrac", self.numeral("1") + under.text)
            return Written(self.row(share, self.times(False), self.bracketed(over.text)), Binding.PRODUCT)
        return Written(_tag("mfrac", over.text + under.text), Binding.POWER)

    def power(self, base: str, exponent: Written) -> str:
        return _tag("msup", base + exponent.text)

    def function(self, name: str, arguments: str) -> str:
        if name == "√":
            return _tag("msqrt", arguments)
        return self.bracketed(arguments, _FENCES[name]) if name in _FENCES else super().function(name, arguments)

    def sigma(self, index: str) -> str:
        return f'<msub><mo largeop="false">∑</mo>{_index(index)}</msub>'

    def braced(self, rows: Sequence[tuple[str, str]]) -> str:
        table = "".join(_tag("mtr", _tag("mtd", outcome) + _tag("mtd", condition)) for outcome, condition in rows)
        return self.row("<mo>{</mo>", _tag("mtable", table))

    def whole(self, text: str) -> str:
        is_one_number = text.startswith("<mn>") and text.count("<") == 2
        return f'<math displaystyle="true">{text}</math>' if is_one_number else _in_terms(self.row(text))
