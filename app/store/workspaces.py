"""Workspaces, and the tokens that open them. Only a token's hash is stored."""

import hashlib
import secrets
import time

from sqlalchemy import Connection, Engine, bindparam, delete, insert, select

from app.store.database import new_id
from app.store.tables import networks, tokens, workspaces

_FIND = select(tokens.c.workspace_id).where(tokens.c.hash == bindparam("hash"))


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def drop_kept(connection: Connection, kept: str) -> None:
    """A workspace that holds a frozen copy. The network goes first, since its data set may not go before it."""
    connection.execute(delete(networks).where(networks.c.workspace_id == kept))
    connection.execute(delete(workspaces).where(workspaces.c.id == kept))


class WorkspaceStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def create(self) -> str:
        workspace = new_id()
        with self._engine.begin() as connection:
            connection.execute(insert(workspaces), {"id": workspace, "created_at": time.time()})
        return workspace

    def exists(self, workspace: str) -> bool:
        with self._engine.connect() as connection:
            return connection.scalar(select(workspaces.c.id).where(workspaces.c.id == workspace)) is not None

    def mint_token(self, workspace: str) -> str:
        token = secrets.token_urlsafe(32)
        with self._engine.begin() as connection:
            connection.execute(insert(tokens), {"hash": token_hash(token), "workspace_id": workspace})
        return token

    def revoke(self, token: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(tokens).where(tokens.c.hash == token_hash(token)))

    def opened_by(self, token: str) -> str | None:
        with self._engine.connect() as connection:
            workspace: str | None = connection.scalar(_FIND, {"hash": token_hash(token)})
        return workspace
