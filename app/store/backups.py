"""Backups. One is a SQLite file with the lab's own tables, whichever database it came from."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from alembic.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import (
    JSON,
    Connection,
    Engine,
    MetaData,
    Table,
    Text,
    cast,
    column,
    delete,
    func,
    insert,
    select,
    table,
    update,
)
from sqlalchemy.exc import DatabaseError

from app.store.database import connect, migrate, sqlite_url
from app.store.tables import networks, workspaces

_ROWS_AT_ONCE = 20  # a row may hold tens of megabytes


class BackupError(Exception):
    """For the operator. Nothing has been changed."""


def _tables(connection: Connection) -> list[Table]:
    """Each after those that it refers to."""
    schema = MetaData()
    schema.reflect(connection)
    return [it for it in schema.sorted_tables if it.name != "alembic_version"]


def _copy(source: Connection, target: Connection, tables: list[Table]) -> None:
    for whole in tables:
        # JSON goes across as the text that it is.
        read = [cast(it, Text).label(it.name) if isinstance(it.type, JSON) else it for it in whole.c]
        written = table(whole.name, *(column(it.name) for it in whole.c))
        for rows in source.execute(select(*read).execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(insert(written), [dict(row) for row in rows])


def _count_workspaces(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(workspaces)).scalar_one()


@contextlib.contextmanager
def _file(path: Path) -> Iterator[Connection]:
    engine = connect(sqlite_url(path))
    try:
        with engine.begin() as connection:
            yield connection
    finally:
        engine.dispose()


@contextlib.contextmanager
def _one_moment(database: Engine) -> Iterator[Connection]:
    """Sees nothing that is written meanwhile, and holds no writer up."""
    with database.connect() as connection:
        if database.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN")  # the driver opens no transaction for reading
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def _revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def back_up(database: Engine, path: Path) -> int:
    """Gives the number of workspaces. The file appears whole, or not at all."""
    if path.exists():
        raise BackupError(f"{path} exists already.")
    with _one_moment(database) as source, tempfile.TemporaryDirectory(dir=path.parent) as folder:
        if not (revision := _revision(source)):
            raise BackupError("The database holds no lab. Check SOMALAB_DATA_DIR or SOMALAB_DATABASE_URL.")
        unfinished = Path(folder, "backup")
        unfinished.touch(0o600)
        with _file(unfinished) as target:
            migrate(target, revision)
            _copy(source, target, _tables(target))
        unfinished.rename(path)
        return _count_workspaces(source)


def _check(backup: Connection) -> bool:
    whole = backup.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    return whole and _revision(backup) is not None and not backup.exec_driver_sql("PRAGMA foreign_key_check").first()


def _replace(source: Connection, target: Connection, may_delete: bool) -> None:
    tables = _tables(source)
    migrate(target)  # on SQLite, this also keeps other writers waiting
    if target.dialect.name != "sqlite":
        names = map(target.dialect.identifier_preparer.format_table, tables)
        target.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
    if (present := _count_workspaces(target)) and not may_delete:
        raise BackupError(f"The database holds {present} workspaces. Add --replace to delete them and all their work.")
    newest = target.scalar(select(func.max(networks.c.version))) or 0
    for whole in reversed(tables):
        target.execute(delete(whole))
    _copy(source, target, tables)
    # With versions that no server has seen, trainings under way give up, and open pages catch up.
    target.execute(update(networks).values(version=networks.c.version + newest, lease_until=0))


def restore(database: Engine, path: Path, may_delete: bool) -> int:
    """In one transaction. The backup is left as it is: a copy of it is brought up to this release."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(path, Path(folder, "backup"))
        try:
            with _file(copy) as source:
                if not _check(source):
                    raise BackupError(f"{path} is damaged, or is not a backup of Soma Lab.")
                migrate(source)
        except DatabaseError:
            raise BackupError(f"{path} is damaged, or is not a backup of Soma Lab.") from None
        except CommandError:
            raise BackupError(f"{path} was made by a newer release of Soma Lab.") from None
        with _file(copy) as source, database.begin() as target:
            _replace(source, target, may_delete)
            return _count_workspaces(target)
