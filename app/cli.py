"""The `somalab` command. Imports wait inside the commands, so that `--help` answers at once."""

import gc
from typing import Annotated

import typer

from app import maintenance
from app.compiler import running_compiler

cli = typer.Typer(
    help="Soma Lab: a neural network simulator for lab classes.", add_completion=False, no_args_is_help=True
)
cli.add_typer(maintenance.commands)


@cli.command()
def serve(
    host: Annotated[str, typer.Option(help="Use 0.0.0.0 to let other computers in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
) -> None:
    """Start the lab. SOMALAB_DATA_DIR says where it keeps things."""
    with running_compiler() as compiler:  # first, so that it gets ready on another core
        # What is imported lives to the end. Searching it for garbage would slow the start, and later stall every page.
        gc.disable()
        settings = maintenance.read_settings()
        maintenance.check_database()
        from app import main, serving

        gc.freeze()
        gc.enable()

        main.app.state.compiler = compiler
        if not serving.serve(main.app, settings, host, port):
            raise typer.Exit(1)


@cli.command(name="compile")
def compile_kernels() -> None:
    """Compile the kernels now, instead of in the background at the first start."""
    from app.lab.warmup import compile_models

    for model in compile_models():
        typer.echo(f"{model}: ready")
