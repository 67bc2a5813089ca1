"""A student's own words in a report."""

from functools import partial
from typing import Annotated

from pydantic import Field

from app.engine.messages import Conflict, NotFound, _
from app.engine.settings import Strict
from app.lab.threads import Threads
from app.store.notes import Kind, NoteStore

MOST_CHARACTERS, MOST_IN_AUTHOR = 20_000, 200


class Words(Strict):
    author: Annotated[str, Field(max_length=MOST_IN_AUTHOR, pattern=r"^[^\x00]*$")] = ""
    text: Annotated[str, Field(max_length=MOST_CHARACTERS, pattern=r"^[^\x00]*$", examples=["It took 40 epochs."])] = ""


class Note(Words):
    version: Annotated[
        int | None, Field(ge=0, le=10**15, description="Send back the one that you read, to overwrite nothing newer.")
    ] = None


class Notes:
    def __init__(self, store: NoteStore, threads: Threads) -> None:
        self._store, self._threads = store, threads

    async def read(self, workspace: str, kind: Kind, subject_id: str) -> Note:
        row = await self._threads.answer(partial(self._store.read, workspace, kind, subject_id))
        if row is None:
            raise NotFound(_("Your workspace has nothing with the id %(id)s."), id=subject_id[:40])
        return Note(author=row.author or "", text=row.text or "", version=row.version or 0)

    async def write(self, workspace: str, kind: Kind, subject_id: str, note: Note) -> Note:
        stored = await self.read(workspace, kind, subject_id)
        if (stored.author, stored.text) == (note.author, note.text):  # also when an answer was lost on its way
            return stored
        over = (stored.version if note.version is None else note.version) or 0
        if not await self._threads.answer(partial(self._store.write, kind, subject_id, over, note.author, note.text)):
            raise Conflict(_("These notes were changed elsewhere. Copy what you have written, then reload."))
        return note.model_copy(update={"version": over + 1})
