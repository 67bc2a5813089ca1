"""The `somalab` command. Imports wait inside the commands, so that `--help` answers at once."""

from typing import Annotated

import typer

cli = typer.Typer(
    help="Soma Lab: a neural network simulator for lab classes.", add_completion=False, no_args_is_help=True
)
_MAX_SOCKET_MESSAGE = 1_000_000


@cli.command()
def serve(
    host: Annotated[str, typer.Option(help="Use 0.0.0.0 to let other computers in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Start the lab. SOMALAB_DATA_DIR says where it keeps things."""
    import uvicorn

    uvicorn.run(
        "app.main:app",
        host=host,
        port=port,
        access_log=False,
        ws_max_size=_MAX_SOCKET_MESSAGE,
        timeout_graceful_shutdown=3,
    )


@cli.command(name="compile")
def compile_kernels() -> None:
    """Compile the kernels now, instead of in the background at the first start."""
    from app.lab.warmup import compile_models

    for model in compile_models():
        typer.echo(f"{model}: ready")


@cli.command()
def token(
    workspace: Annotated[str | None, typer.Argument(help="A workspace's id. Without it, a new one.")] = None,
) -> None:
    """Print a new token for a workspace."""
    from app.settings import ServerSettings
    from app.store.database import open_database
    from app.store.workspaces import WorkspaceStore

    store = WorkspaceStore(open_database(ServerSettings().prepare_database_url()))
    if workspace and not store.exists(workspace):
        raise typer.BadParameter(f"there is no workspace {workspace}")
    typer.echo(store.mint_token(workspace or store.create()))
