"""`companion flash`."""

import click

from companion.devices.box.flashing import flash, only_pico


@click.command("flash")
@click.option("--serial", "port", metavar="PORT", help="The Pico's port, if there are several.")
def command(port: str | None) -> None:
    """Put the buzzer box's firmware on a Pico."""
    port = port or only_pico()
    click.echo(f"Copying the firmware to {port}…")
    hello = flash(port)
    click.echo(f"Box {hello.box} is ready, with {hello.buttons} buttons.")
