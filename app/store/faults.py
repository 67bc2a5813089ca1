"""A database that is full or out of reach, as one error that says so in the user's words."""

import logging
import sqlite3

from cachetools.func import ttl_cache
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import OperationalError

from app.engine.messages import Message, _

_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_OUT_OF_REACH = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
_POSTGRESQL_NO_ROOM = ("53100", "58030")


class Unavailable(Exception):
    """The request is sound, and may succeed later. It is no Refusal, so that nothing takes it for bad input."""

    def __init__(self, text: str, /, **values: object) -> None:
        self.message = Message(text, values)
        super().__init__(self.message.render())


class NoRoom(Unavailable):
    """The disk, or a quota, is full."""


@ttl_cache(ttl=60)
def _log_once_a_minute(cause: str) -> None:
    logging.getLogger(__name__).error("The database failed: %s", cause)


def explain(context: ExceptionContext) -> Unavailable | None:
    """For SQLAlchemy's `handle_error`. Mistakes in a statement stay what they are."""
    error = context.original_exception
    if context.is_pre_ping or not (context.is_disconnect or isinstance(context.sqlalchemy_exception, OperationalError)):
        return None
    if isinstance(error, sqlite3.OperationalError):
        code = error.sqlite_errorcode & 0xFF
        if code not in _NO_ROOM + _OUT_OF_REACH:
            return None
        full = code in _NO_ROOM
    else:
        full = getattr(error, "sqlstate", None) in _POSTGRESQL_NO_ROOM
    _log_once_a_minute(str(error).partition("\n")[0])
    if full:
        return NoRoom(_("The server's disk is full or failing, so nothing can be saved for now. Tell whoever runs it."))
    return Unavailable(_("The server cannot reach its database. Your saved work is unchanged; try again in a moment."))
