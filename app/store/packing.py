"""What a row holds: a JSON document, and named arrays as safetensors, under Zstandard if they are large."""

from compression import zstd
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import safetensors.numpy
from sqlalchemy import Row

from app.engine.arrays import Arrays

# From here, writing takes longer than compressing. A large memory's weights shrink to a tenth.
_LARGE_BYTES = 300_000
_ZSTANDARD = b"\x28\xb5\x2f\xfd"  # safetensors starts with a length, which is never this


def pack(arrays: Arrays) -> bytes:
    packed = safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    return packed if len(packed) < _LARGE_BYTES else zstd.compress(packed, level=-1)


def unpack(packed: bytes) -> Arrays:
    return safetensors.numpy.load(zstd.decompress(packed) if packed.startswith(_ZSTANDARD) else packed)


@dataclass(frozen=True)
class Record:
    document: dict[str, Any]
    arrays: Arrays

    @classmethod
    def of_row(cls, row: Row[Any]) -> Self:
        return cls(row.document, unpack(row.arrays))

    def columns(self) -> dict[str, Any]:
        return {"document": self.document, "arrays": pack(self.arrays)}
