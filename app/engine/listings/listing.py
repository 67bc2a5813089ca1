from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from app.engine.messages import Refusal, _
from app.engine.model import Model
from app.engine.run import Run


@dataclass(frozen=True)
class Listing:
    """`functions` define `respond(x)`, from scaled rows to outputs. A competing layer's also define `winners(x)`.

    They hold only our own text. Whatever varies is in `constants`: arrays, numbers and lists, by name.
    """

    functions: list[str]
    constants: dict[str, Any]


def function(signature: str, *lines: str | None) -> str:
    return "\n    ".join([f"def {signature}:", *filter(None, lines)])


@singledispatch
def listing_of(model: Model[Any], run: Run) -> Listing:
    raise Refusal(_("This model has no script. Export it as JSON."))
