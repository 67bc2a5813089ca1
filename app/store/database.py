"""Opening the database and bringing its schema up to date."""

import secrets
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Engine, create_engine, event


def new_id() -> str:
    return secrets.token_hex(8)


def _tune_sqlite(connection: Any, _record: Any) -> None:
    # FULL, so that an answered write outlives a power cut and not only a crash.
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "busy_timeout = 30000"):
        connection.execute(f"PRAGMA {pragma}")


def migration_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def open_database(url: str) -> Engine:
    engine = create_engine(url, pool_size=10, hide_parameters=True)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _tune_sqlite)
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver opens no transaction for DDL, and a crash must not leave half a migration.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = migration_config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
    return engine
