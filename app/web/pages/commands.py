"""What a live page can ask for: {"do": name, ...}."""

from app.web.pages import arithmetic, edit_commands, run_commands, units, view_commands
from app.web.pages.experiments import routes as experiments
from app.web.pages.session import Command
from app.web.pages.workbench import commands as workbench

COMMANDS: dict[str, Command] = (
    run_commands.COMMANDS
    | edit_commands.COMMANDS
    | view_commands.COMMANDS
    | arithmetic.COMMANDS
    | experiments.COMMANDS
    | units.COMMANDS
    | workbench.COMMANDS
)
# A pointer sends these in streams, of which only the newest matters.
STREAMED = {"rewind", "line", "retrace", "seek"}
