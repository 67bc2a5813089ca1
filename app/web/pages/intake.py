"""A file or a pasted table on its way in. It stays in the browser, which sends it again with each new override."""

import json
from dataclasses import dataclass
from typing import Any, Self

from fastapi import Request
from pydantic import TypeAdapter
from starlette.datastructures import FormData, UploadFile

from app.data.reading.overrides import Overrides
from app.data.reading.reader import MAX_BYTES
from app.lab.datasets import name_for
from app.lab.validation import refusing

_CUTTING = ("separator", "encoding", "sheet", "transpose")  # with another of these, cells are no longer where they were
_CHOSEN = (*_CUTTING, "decimal", "header")
_ANSWER = TypeAdapter(dict[str, Any])


def _overrides(form: FormData) -> Overrides:
    kept = Overrides.model_validate_json(str(form.get("kept", "{}")))
    chosen = Overrides.model_validate({name: form[name] for name in _CHOSEN if form.get(name)})
    if any(getattr(chosen, name) != getattr(kept, name) for name in _CUTTING):
        kept = Overrides()
    given = kept.model_dump() | chosen.model_dump(include=set(_CHOSEN))
    for name, text in form.items():
        if name.startswith("mend."):
            line, _dot, column = name.removeprefix("mend.").partition(".")
            given["mends"].append({"line": line, "column": column, "text": text})
    return Overrides.model_validate(given | _ANSWER.validate_json(str(form.get("answer", "{}"))))


@dataclass(frozen=True)
class Intake:
    content: bytes
    name: str | None  # a pasted table has none
    overrides: Overrides
    keep: bool

    @classmethod
    async def of(cls, request: Request) -> Self:
        async with request.form(max_part_size=MAX_BYTES) as form:
            with refusing():
                overrides = _overrides(form)
            if isinstance(file := form.get("file"), UploadFile) and file.filename:
                return cls(await file.read(), name_for(file.filename), overrides, "keep" in form)
            return cls(str(form.get("pasted", "")).encode(), None, overrides, "keep" in form)

    @property
    def kept(self) -> str:
        return json.dumps(self.overrides.model_dump(exclude_defaults=True))

    @property
    def undoes(self) -> dict[str, Any]:
        """The answer that takes back every earlier answer and mend."""
        answered = self.overrides.model_dump(exclude_defaults=True, exclude=set(_CHOSEN))
        return Overrides().model_dump(include=set(answered))
