"""Recent wrong codes, counted in the database so that every server sees the same number."""

import contextlib
import time

from sqlalchemy import Engine, delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from app.store.class_tables import class_addresses, wrong_codes
from app.store.database import new_id


class WrongCodes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def recent(self, workspace: str, address: str, seconds: float) -> tuple[int, int]:
        """How many came from the workspace, and how many from the address."""
        counted = select(func.count()).where(wrong_codes.c.at > time.time() - seconds)
        sources = (wrong_codes.c.workspace_id == workspace, wrong_codes.c.address == address)
        with self._engine.connect() as connection:
            own, shared = (connection.scalar(counted.where(source)) or 0 for source in sources)
        return own, shared

    def add(self, workspace: str, address: str, seconds: float) -> None:
        row = {"id": new_id(), "workspace_id": workspace, "address": address, "at": time.time()}
        with self._engine.begin() as connection:
            connection.execute(delete(wrong_codes).where(wrong_codes.c.at < time.time() - seconds))
            connection.execute(insert(wrong_codes), row)

    def has_met(self, class_id: str, address: str, seconds: float) -> bool:
        query = select(class_addresses.c.at).filter_by(class_id=class_id, address=address)
        with self._engine.connect() as connection:
            return bool((connection.scalar(query) or 0) > time.time() - seconds)

    def meet(self, class_id: str, address: str) -> None:
        key, now = {"class_id": class_id, "address": address}, time.time()
        with contextlib.suppress(IntegrityError), self._engine.begin() as connection:  # another has just noted it
            if not connection.execute(update(class_addresses).filter_by(**key).values(at=now)).rowcount:
                connection.execute(insert(class_addresses), key | {"at": now})
