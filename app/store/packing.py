"""What a row holds: a JSON document, and named arrays as safetensors."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import safetensors.numpy
from sqlalchemy import Row

from app.engine.arrays import Arrays


def pack(arrays: Arrays) -> bytes:
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def unpack(packed: bytes) -> Arrays:
    return safetensors.numpy.load(packed)


@dataclass(frozen=True)
class Record:
    document: dict[str, Any]
    arrays: Arrays

    @classmethod
    def of_row(cls, row: Row[Any]) -> Self:
        return cls(row.document, unpack(row.arrays))

    def columns(self) -> dict[str, Any]:
        return {"document": self.document, "arrays": pack(self.arrays)}
