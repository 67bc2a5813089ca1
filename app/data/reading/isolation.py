"""Packed formats are opened in a process of their own.

A small file can unpack to gigabytes, or crash the library that reads it. That must not take the server along.
"""

import contextlib
import importlib
import json
import os
import subprocess
import sys
from typing import Literal

from app.data.reading.grid import UNREADABLE, Grid
from app.engine.messages import Message, Refusal, _

TOO_LARGE = _("Unpacked, the file is larger than the lab takes. Keep only the table that you need.")
_MEMORY_BYTES, _SECONDS = 1_200_000_000, 40


def unpacked(reader: Literal["sheets", "matlab", "weka"], content: bytes) -> list[Grid]:
    command, environment = [sys.executable, "-P", "-m", __name__, reader], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    try:
        ended = subprocess.run(command, input=content, capture_output=True, timeout=_SECONDS, env=environment)
    except subprocess.TimeoutExpired:
        raise Refusal(TOO_LARGE) from None
    if ended.returncode:
        out_of_memory = b"MemoryError" in ended.stderr or b"memory allocation" in ended.stderr
        raise Refusal(TOO_LARGE if out_of_memory else UNREADABLE)
    answer = json.loads(ended.stdout)
    if "text" in answer:
        raise Refusal(answer["text"], **answer["values"])
    return [Grid(**grid | {"notes": [Message(**note) for note in grid["notes"]]}) for grid in answer["grids"]]


def _serve(reader: str) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # macOS, or a lower limit already in force
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    try:
        answer: object = {"grids": importlib.import_module(f"{__package__}.{reader}").grids(sys.stdin.buffer.read())}
    except Refusal as refusal:
        answer = refusal.message
    sys.stdout.write(json.dumps(answer, default=vars))


if __name__ == "__main__":
    _serve(sys.argv[1])
