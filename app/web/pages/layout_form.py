"""A set's layout as its page's form has it. What was typed stays as typed, even while it makes no sense yet."""

from dataclasses import dataclass, field
from typing import Any, Self

from starlette.datastructures import FormData

from app.data.layout import ROLES, Layout
from app.data.parts import meanings
from app.data.table import Table
from app.engine.messages import Refusal, _
from app.lab.validation import refusing
from app.web.language import read_number

_NAMING = "*"  # after a role: the column's numbers only name things
USES = {
    "input": ROLES["input"],
    "input*": _("Input, categories"),
    "target": ROLES["target"],
    "target*": _("Target, classes"),
    "ignore": ROLES["ignore"],
    "split": ROLES["split"],
}
_MOST_PARTS = 12


def _whole(text: str) -> int:
    return int(read_number(text, whole=True))


@dataclass
class LayoutForm:
    uses: list[str]
    ranges: list[tuple[str, ...]]  # first, last, label
    parts: dict[str, str]
    picture: list[str]
    series: bool
    span: list[str] = field(default_factory=lambda: ["", ""])  # columns to give one role at once

    @classmethod
    def of_layout(cls, layout: Layout) -> Self:
        return cls(
            [role + _NAMING * (at in layout.categorical) for at, role in enumerate(layout.roles)],
            [(str(span.first), str(span.last), span.label) for span in layout.class_ranges],
            dict(layout.parts),
            [str(side) for side in layout.picture or ("", "")],
            layout.series,
        )

    @classmethod
    def of_form(cls, form: FormData) -> Self:
        def texts(name: str) -> list[str]:
            return [str(text).strip() for text in form.getlist(name)]

        # The page shows only some of a wide table's columns, so all their uses also come in one field.
        uses = [str(form.get(f"use.{at}", use)) for at, use in enumerate(str(form.get("uses", "")).split())]
        ranges = [span for span in zip(texts("first"), texts("last"), texts("label"), strict=False) if any(span)]
        if ranges:  # they stand in for a target, which a table's last column is often taken for
            uses = [use.replace("target", "input") for use in uses]
        parts = {value: part for value, part in zip(texts("part_value"), texts("part"), strict=False) if part}
        picture, span = ([*texts(name), "", ""][:2] for name in ("picture", "span"))
        return cls(uses, list(ranges), parts, picture, "series" in form, span)

    def use_span(self, use: str) -> None:
        first, last = map(_whole, self.span)
        if not 1 <= first <= last <= len(self.uses):
            raise Refusal(_("Give a first and a last column, from 1 to %(count)s."), count=len(self.uses))
        self.uses[first - 1 : last] = [use] * (last - first + 1)
        self.span = ["", ""]

    def part_meanings(self, table: Table) -> list[tuple[str, str | None]]:
        if "split" not in self.uses[: len(table.columns)]:
            return []
        found = meanings(table.columns[self.uses.index("split")], {})
        return [(value, self.parts.get(value, usual)) for value, usual in list(found.items())[:_MOST_PARTS]]

    def layout(self, table: Table, old: Layout) -> Layout:
        """What the form has no field for stays as it was."""
        if any(self.picture) and not all(self.picture):
            raise Refusal(_("A picture needs both its height and its width."))
        if not all(map(all, self.ranges)):
            raise Refusal(_("Each range needs a first row, a last row and a class."))
        fields: dict[str, Any] = {
            "roles": [use.removesuffix(_NAMING) for use in self.uses],
            "categorical": [at for at, use in enumerate(self.uses) if use.endswith(_NAMING)],
            "class_ranges": [{"first": _whole(a), "last": _whole(b), "label": label} for a, b, label in self.ranges],
            "picture": list(map(_whole, self.picture)) if all(self.picture) else None,
            "series": self.series,
        }
        usual = meanings(table.columns[self.uses.index("split")], {}) if self.part_meanings(table) else {}
        fields["parts"] = {value: part for value, part in self.parts.items() if usual.get(value, part) != part}
        with refusing():
            return Layout(**old.model_dump() | fields)
