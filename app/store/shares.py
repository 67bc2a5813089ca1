"""Share links. Each opens a frozen copy of a network, kept in a workspace that no token opens."""

import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, Column, Double, Engine, ForeignKey, Row, String, Table, Text, func, insert, select

from app.store.database import new_id
from app.store.tables import metadata
from app.store.workspaces import drop_kept, token_hash

shares = Table(
    "shares",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("hash", String(64), nullable=False, unique=True),
    Column("workspace_id", String(32), ForeignKey("workspaces.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("source_id", String(32), nullable=False),  # the network that was shared, which may be gone
    Column("kept_workspace_id", String(32), ForeignKey("workspaces.id", ondelete="CASCADE"), nullable=False),
    Column("kept_network_id", String(32), nullable=False),
    Column("created_at", Double, nullable=False),
    Column("name", Text, nullable=False),
    Column("summary", JSON, nullable=False),
)


class ShareStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, **share: Any) -> tuple[Row[Any], str]:
        """The row, and the token that only its hash is kept of."""
        token = secrets.token_urlsafe(24)
        row = share | {"id": new_id(), "hash": token_hash(token), "created_at": time.time()}
        with self._engine.begin() as connection:
            return connection.execute(insert(shares).returning(shares), row).one(), token

    def opened_by(self, token: str) -> Row[Any] | None:
        with self._engine.connect() as connection:
            return connection.execute(select(shares).where(shares.c.hash == token_hash(token))).first()

    def count(self, workspace: str) -> int:
        with self._engine.connect() as connection:
            return connection.scalar(select(func.count()).where(shares.c.workspace_id == workspace)) or 0

    def newest(self, workspace: str, source_id: str | None, offset: int, limit: int) -> Sequence[Row[Any]]:
        query = select(shares).where(shares.c.workspace_id == workspace).order_by(shares.c.created_at.desc())
        query = query.where(shares.c.source_id == source_id) if source_id else query
        with self._engine.connect() as connection:
            return connection.execute(query.offset(offset).limit(limit)).all()

    def kept_workspace(self, workspace: str, share_id: str) -> str | None:
        query = select(shares.c.kept_workspace_id).where(shares.c.id == share_id, shares.c.workspace_id == workspace)
        with self._engine.connect() as connection:
            kept: str | None = connection.scalar(query)
        return kept

    def discard(self, kept_workspace: str) -> None:
        """The frozen copy, its data and its link."""
        with self._engine.begin() as connection:
            drop_kept(connection, kept_workspace)
