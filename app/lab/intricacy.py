"""The limits of JSON, checked before it is parsed."""

import json

import numpy as np

from app.engine.messages import _

MAX_DEPTH = 32
MAX_CONTAINERS = 1_000_000
MAX_ITEMS = 5_000_000
TOO_INTRICATE = _("The JSON is past its limits: 32 levels, a million lists and objects, and five million items.")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_DEEPER = np.zeros(256, np.int8)
_DEEPER[list(b"[{")], _DEEPER[list(b"]}")] = 1, -1


def is_too_intricate(text: bytes) -> bool:
    if not (encoding := json.detect_encoding(text)).startswith("utf-8"):  # the parser also reads UTF-16
        text = text.decode(encoding, "replace").encode()
    marks = np.frombuffer(text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE), np.uint8)
    outside = marks[~np.logical_xor.accumulate(marks == ord('"'))].tobytes()  # what is in quotes does not count
    brackets = outside.translate(None, b'",')
    if len(brackets) > 2 * MAX_CONTAINERS or outside.count(b",") >= MAX_ITEMS:
        return True
    return bool(_DEEPER[np.frombuffer(brackets, np.uint8)].cumsum().max(initial=0) > MAX_DEPTH)
