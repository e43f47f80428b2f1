"""`companion doctor`."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import click

from companion.appliance.doctor import Patient, examine
from companion.appliance.installation import Installation
from companion.cli import table_options as options
from companion.settings import SETTINGS_FILE


@click.command("doctor")
@options.host
@options.port
@options.data
@options.camera
@options.serial
@options.settings
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each check.")
def command(
    host: str,
    port: int,
    data: Path,
    camera: str | None,
    serial: tuple[str, ...],
    settings: Path | None,
    as_json: bool,
) -> None:
    """Check the table, and say how to fix each fault.

    A table that is running on the data folder is asked. Otherwise give the flags that you give
    to `companion serve`, and each device is tried.
    """
    installed = Installation.described_by(os.environ) is not None
    settings = settings or data / SETTINGS_FILE
    patient = Patient(data, settings, host, port, camera, serial, options.fixed_pin(), installed)
    healthy = True
    for check in examine(patient):
        healthy = healthy and check.ok
        if as_json:
            click.echo(json.dumps(asdict(check)))
            continue
        mark = click.style("ok   ", fg="green") if check.ok else click.style("FAULT", fg="red")
        click.echo(f"{mark} {check.name:12} {check.detail}")
        if check.fix:
            click.echo(f"{'':19}{check.fix}")
    if not healthy:
        raise click.exceptions.Exit(1)
