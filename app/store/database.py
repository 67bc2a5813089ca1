"""Opening the database and bringing its schema up to date."""

import secrets
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select

from app.store.faults import explain

_SCHEMA_LOCK = int.from_bytes(b"somalab")
# Without these, a database host that vanishes would hold every thread for minutes. The URL may set others.
_POSTGRESQL_PATIENCE = {"connect_timeout": "5", "tcp_user_timeout": "15000", "keepalives_idle": "10"}


def new_id() -> str:
    return secrets.token_hex(8)


def _tune_sqlite(connection: Any, _record: Any) -> None:
    # FULL, so that an answered write outlives a power cut and not only a crash.
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _tune_postgresql(connection: Any, _record: Any) -> None:
    from psycopg.types.string import StrDumperUnknown

    class WithoutNul(StrDumperUnknown):
        """PostgreSQL's text cannot hold NUL, which an id in an address may have. Replaced, it matches nothing."""

        def dump(self, text: str) -> Any:
            return super().dump(text.replace("\0", "\ufffd"))

    connection.adapters.register_dumper(str, WithoutNul)


def _postgresql(url: URL) -> Engine:
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_PATIENCE, **url.query})
    # The ping lets the first request after a restart of the database succeed.
    engine = create_engine(url, pool_size=10, hide_parameters=True, pool_pre_ping=True)
    event.listen(engine, "connect", _tune_postgresql)
    return engine


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, pool_size=10, hide_parameters=True)
    event.listen(engine, "connect", _tune_sqlite)
    return engine


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def connect(url: str) -> Engine:
    """Leaves the schema as it is."""
    parsed = make_url(url)
    engine = _sqlite(parsed) if parsed.get_backend_name() == "sqlite" else _postgresql(parsed)
    event.listen(engine, "handle_error", explain)
    return engine


def migration_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(connection: Connection, revision: str = "head") -> None:
    """Servers that start at once take turns, and a crash leaves no half of a migration."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # the driver opens no transaction for DDL
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
    config = migration_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


def open_database(url: str) -> Engine:
    engine = connect(url)
    with engine.begin() as connection:
        migrate(connection)
    return engine


def ping(engine: Engine) -> None:
    with engine.connect() as connection:
        connection.execute(select(1))
