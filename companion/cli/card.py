"""`companion card`."""

import json
from pathlib import Path

import click

from companion.appliance.running import ask_table
from companion.cli import table_options as options
from companion.errors import StoreError
from vision.files import write_atomically


@click.command("card")
@options.data
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="table-companion-card.pdf",
    show_default=True,
    help="The PDF to write.",
)
def command(data: Path, out: Path) -> None:
    """Write the running table's card: its QR codes and its PIN."""
    pin = options.fixed_pin()
    details = json.loads(ask_table(data, "/api/system/card", pin))
    click.echo(f"Table Companion is at {' or '.join(details['urls'])}\nHost PIN: {details['pin']}")
    if wifi := details["wifi"]:
        click.echo(f"Wi-Fi: {wifi['name']}, password {wifi['password']}")
    try:
        write_atomically(out, ask_table(data, "/api/system/card.pdf", pin), mode=0o600)
    except OSError as error:
        raise StoreError(f"Cannot write {out}: {error.strerror}.") from error
    click.echo(f"The card to print is {out}")
