"""Running one job over several files, going on past a bad one."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

import click

from companion.errors import CompanionError
from vision.errors import VisionError

Result = dict[str, Any]

json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object a file.")


def run_batch(
    files: Sequence[str],
    job: Callable[[str], Result],
    describe: Callable[[Result], str],
    as_json: bool,
) -> None:
    """Print each file's result in order, and exit 1 if any failed."""
    failed = False
    # Results on a terminal are their own progress; redirected ones need a counter.
    counting = len(files) > 1 and sys.stderr.isatty() and not sys.stdout.isatty()
    for done, file in enumerate(files):
        if counting:
            click.echo(f"{done + 1} of {len(files)}\r", err=True, nl=False)
        try:
            result = job(file)
        except (CompanionError, VisionError) as error:
            failed = True
            result = {"error": str(error)}
            if line := getattr(error, "line", None):
                result["line"] = line
            place = f"{file}, line {line}" if line else file
            click.echo(f"Error: {place}: {error}", err=True)
        if as_json:
            click.echo(json.dumps({"file": file, **result}))
        elif "error" not in result:
            click.echo(f"{file}: {describe(result)}")
    if failed:
        sys.exit(1)
