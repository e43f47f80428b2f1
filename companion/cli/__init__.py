"""The `companion` command. Each subcommand is the `command` of the module with its name."""

import importlib
import sys
from typing import Any

import click

from companion.errors import CompanionError
from vision.errors import VisionError

COMMANDS = ("serve", "read", "teach", "replay", "print", "flash", "hear", "doctor", "card")


class _Commands(click.Group):
    """Imports a subcommand only when it is used, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (CompanionError, VisionError) as error:
            raise click.ClickException(str(error)) from error
        except click.UsageError as error:
            error.ctx = None  # Without it click prints one line and no usage block.
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="table-companion")
def cli() -> None:
    """Table Companion, a referee for real card games."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    cli(prog_name="companion")
