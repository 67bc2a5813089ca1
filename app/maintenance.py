"""The operator's commands on the database. All of them work while servers are running."""

import contextlib
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from app.settings import ServerSettings

commands = typer.Typer()
_DAY_SECONDS = 24 * 3600


def _fail(reason: object) -> typer.Exit:
    typer.echo(reason, err=True)
    return typer.Exit(1)


def read_settings() -> ServerSettings:
    from pydantic import ValidationError

    from app.settings import ServerSettings

    try:
        return ServerSettings()
    except ValidationError as error:
        raise _fail("\n".join(f"SOMALAB_{it['loc'][0]}".upper() + f": {it['msg']}" for it in error.errors())) from None


@contextlib.contextmanager
def _database(migrated: bool = True) -> Iterator[Engine]:
    from app.store.backups import BackupError
    from app.store.database import connect, open_database
    from app.store.faults import Unavailable

    try:
        database = (open_database if migrated else connect)(read_settings().prepare_database_url())
        try:
            yield database
        finally:
            database.dispose()
    except (BackupError, Unavailable, OSError) as error:
        raise _fail(error) from None


def check_database() -> None:
    """So that a server that cannot start says why in a line, and not in a traceback."""
    from app.store.database import ping

    with _database(migrated=False) as database:
        ping(database)


@commands.command()
def token(
    workspace: Annotated[str | None, typer.Argument(help="A workspace's id. Without it, a new one.")] = None,
) -> None:
    """Print a new token for a workspace."""
    from app.store.workspaces import WorkspaceStore

    with _database() as database:
        store = WorkspaceStore(database)
        if workspace and not store.exists(workspace):
            raise typer.BadParameter(f"there is no workspace {workspace}")
        typer.echo(store.mint_token(workspace or store.create()))


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="A file that does not exist yet.")]) -> None:
    """Copy everything, as it is at one moment, to a file."""
    from app.store.backups import back_up

    with _database(migrated=False) as database:
        typer.echo(f"{back_up(database, file)} workspaces saved in {file}")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Made by `somalab backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Delete what the database holds now.")] = False,
) -> None:
    """Make the database what it was when a backup was taken."""
    from app.store import backups

    with _database(migrated=False) as database:
        typer.echo(f"{backups.restore(database, file, may_delete=replace)} workspaces restored")


@commands.command()
def workspaces(
    idle_days: Annotated[float, typer.Option(min=0, help="Only those that have stored nothing for so long.")] = 0,
) -> None:
    """List the workspaces, the largest first: id, megabytes, and the day of the last write."""
    from app.store.quota import MEGABYTE
    from app.store.usage import Usage

    with _database() as database, database.connect() as connection:
        accounts = Usage(connection).accounts(connection)
    for workspace, size, written_at in accounts:
        if written_at <= time.time() - idle_days * _DAY_SECONDS:
            typer.echo(f"{workspace}\t{size / MEGABYTE:.2f}\t{datetime.fromtimestamp(written_at):%Y-%m-%d}")


@commands.command()
def delete(
    ids: Annotated[list[str], typer.Argument(metavar="WORKSPACE...")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Delete workspaces with all their work, for good."""
    from app.store.usage import Usage
    from app.store.workspaces import WorkspaceStore

    with _database() as database:
        if unknown := [workspace for workspace in ids if not WorkspaceStore(database).exists(workspace)]:
            raise typer.BadParameter(f"there is no workspace {unknown[0]}")
        if not yes:
            typer.confirm(f"Delete {len(ids)} workspaces with all their work?", abort=True)
        with database.connect() as connection:
            usage = Usage(connection)
            for workspace in ids:
                usage.delete(connection, workspace)
                connection.commit()
    typer.echo(f"{len(ids)} workspaces deleted")
