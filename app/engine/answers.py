"""What a model can be asked beside its inputs, and what it can answer beside its outputs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from app.engine.arrays import Floats
from app.engine.settings import Strict


class Options(Strict):
    """A model that takes options for `predict` declares them in a subclass."""

    @property
    def backwards(self) -> bool:
        """The rows are like the targets, and the answers like the inputs."""
        return False


@dataclass(frozen=True)
class Answer:
    outputs: Floats
    labels: list[Any] | None = None  # cluster or pattern numbers; the targets' classes take their place
    extras: Mapping[str, list[Any]] = field(default_factory=dict)  # by name, one item for each row
