"""The lessons that come with the lab, and those in the lecturer's folder. A changed file is read again at once."""

import logging
import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from app.engine.messages import Message, NotFound, Refusal, _
from app.lab.lessons.lesson import Lesson
from app.lab.validation import refusing

BUILT_IN_FOLDER = Path(__file__).parents[2] / "lessons"
_MOST_BYTES = 1_000_000


@dataclass(frozen=True)
class Fault:
    file: str
    cause: Message


def lesson_id(path: Path) -> str:
    """A number before the name only gives the order: "03 Revisão.toml" is `revisao`."""
    plain = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode().lower()
    return re.sub(r"^\d+[a-z]?-", "", "-".join(re.findall(r"[a-z0-9]+", plain)))[:40]


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise Refusal(_("A lesson's file may have at most 1 MB."))
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error)
        raise Refusal(_("It cannot be read as TOML in UTF-8: %(cause)s."), cause=cause) from None
    with refusing():
        return Lesson.model_validate({"id": lesson_id(path)} | document)


@lru_cache(512)
def _read_once(path: Path, _changed_at: int) -> Lesson | Fault:
    try:
        return read_lesson(path)
    except Refusal as refusal:
        logging.getLogger(__name__).warning("The lesson %s is left out. %s", path, refusal)
        return Fault(path.name, refusal.message)


class Catalogue:
    """It reads files, so call it off the event loop."""

    def __init__(self, own_folder: Path | None = None) -> None:
        self._folders = [BUILT_IN_FOLDER, *([own_folder.expanduser()] if own_folder else [])]

    def _read(self) -> list[Lesson | Fault]:
        paths = [path for folder in self._folders for path in sorted(folder.glob("[!.]*.toml")) if path.is_file()]
        missing = [Fault(it.name, Message(_("There is no such folder."))) for it in self._folders if not it.is_dir()]
        return [*(_read_once(path, path.stat().st_mtime_ns) for path in paths), *missing]

    def lessons(self) -> dict[str, Lesson]:
        """In order. A lecturer's lesson takes the place of a built-in one with its id."""
        return {it.id: it for it in self._read() if isinstance(it, Lesson)}

    def faults(self) -> list[Fault]:
        return [it for it in self._read() if isinstance(it, Fault)]

    def named(self, wanted: str) -> Lesson:
        if lesson := self.lessons().get(wanted):
            return lesson
        raise NotFound(_("There is no lesson %(id)s."), id=wanted[:40])
