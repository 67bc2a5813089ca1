"""Codes to read off a projector, and the limit on guessing them."""

import secrets
import unicodedata

from app.engine.messages import Refusal, _
from app.store.wrong_codes import WrongCodes

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # nothing that can be taken for something else
CODE_LENGTH, RETURN_LENGTH, LONG_LENGTH = 8, 12, 16
WINDOW_SECONDS, _MEETING_SECONDS = 600, 6 * 3600
MOST_PER_WORKSPACE, MOST_PER_ADDRESS = 10, 100


class TooManyGuesses(Refusal):
    """Wait, and try again."""


def draw_code(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _place in range(length))


def read_code(typed: str) -> str:
    return "".join(it for it in unicodedata.normalize("NFKC", typed).upper() if it.isascii() and it.isalnum())


def grouped(code: str) -> str:
    return "-".join(code[at : at + 4] for at in range(0, len(code), 4))


class Gate:
    """A workspace that keeps guessing is refused, and from then on costs its address nothing.

    New workspaces are free, so an address has a limit too. Past it, a right short code and a wrong one get the same
    answer, except the code of a class that is meeting at that address. Longer codes cannot be guessed, and always work.
    """

    def __init__(self, store: WrongCodes) -> None:
        self._store = store

    def check(self, workspace: str, address: str, code: str, class_id: str | None) -> None:
        """`class_id` is the class that the code opens, if any."""
        if class_id and len(code) >= RETURN_LENGTH:
            return
        own, shared = self._store.recent(workspace, address, WINDOW_SECONDS)
        if own >= MOST_PER_WORKSPACE:
            raise TooManyGuesses(
                _("Too many wrong codes. Wait ten minutes, or use the QR code or the long code under it.")
            )
        doubted = shared >= MOST_PER_ADDRESS and len(code) < RETURN_LENGTH
        refused = doubted and not (class_id and self._store.has_met(class_id, address, _MEETING_SECONDS))
        if refused or class_id is None:
            self._store.add(workspace, address, WINDOW_SECONDS)
        if refused:
            raise TooManyGuesses(_("Too many wrong codes came from here. Use the QR code or the long code under it."))

    def meets_at(self, class_id: str, address: str) -> None:
        self._store.meet(class_id, address)
