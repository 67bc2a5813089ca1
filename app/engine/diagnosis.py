"""What can be wrong with a run, in plain words, and the change that would mend it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from app.engine.messages import Message


@dataclass(frozen=True)
class Remedy:
    label: Message
    change: Mapping[str, Any]  # the body of a PATCH to the network


@dataclass(frozen=True)
class Diagnosis:
    code: str
    message: Message
    remedy: Remedy | None = None
