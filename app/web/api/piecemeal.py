"""Answers that may run to megabytes. FastAPI would encode them on the event loop, and hold the GIL throughout."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from fastapi import Response
from pydantic import BaseModel
from pydantic_core import to_json

from app.courtesy import giving_way

_NUMBERS_AT_ONCE = 10_000


def _pieces(value: Any) -> Iterator[bytes]:
    if isinstance(value, dict) and value:
        for place, (name, item) in enumerate(value.items()):
            yield (b"," if place else b"{") + to_json(name) + b":"
            yield from _pieces(item)
        yield b"}"
    elif isinstance(value, np.ndarray) and value.size:
        rows = max(_NUMBERS_AT_ONCE * len(value) // value.size, 1)
        for first in range(0, len(value), rows):
            yield (b"," if first else b"[") + to_json(value[first : first + rows].tolist(), inf_nan_mode="null")[1:-1]
        yield b"]"
    else:
        yield to_json(value.tolist() if isinstance(value, np.ndarray) else value, inf_nan_mode="null")


def piecemeal(answer: BaseModel, status: int = 200, **large: Any) -> Response:
    """`answer`, with the `large` fields in place of its own. They may hold arrays. Call it off the event loop."""
    small = answer.model_dump_json(exclude=set(large)).encode()
    rest = giving_way(_pieces(large))
    return Response(b"".join([small[:-1], b",", next(rest)[1:], *rest]), status, media_type="application/json")
