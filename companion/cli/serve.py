"""`companion serve`."""

import logging
import os
import signal
import sys
from pathlib import Path

import click

from companion.games import GAMES
from companion.serving.assembly import Assembly, Plan
from companion.serving.banner import banner, table_url
from companion.settings import default_data_folder

DEMOS = [name for name, game in GAMES.items() if game.demo]


def share_threads_finely() -> None:
    """Python's usual 5 ms lets one busy thread delay a press that long at each hand-over."""
    sys.setswitchinterval(0.001)


@click.command("serve")
@click.option("--host", default=Plan.host, show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=Plan.port, show_default=True)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_data_folder,
    help="The folder for games, decks and settings.",
)
@click.option(
    "--camera",
    metavar="SOURCE",
    help="auto, none, pi, a device number or path, a video file, or an http:// MJPEG stream.",
)
@click.option(
    "--serial", metavar="PORT", multiple=True, help="A buzzer box. Default: found by USB id."
)
@click.option("--deck", metavar="DECK", help="A deck file to use for the game that it fits.")
@click.option(
    "--settings",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A settings file. Default: settings.toml in the data folder.",
)
@click.option("--demo", is_flag=True, help="Play by itself on a drawn table.")
@click.option("--demo-game", type=click.Choice(DEMOS), help="The same, with this game.")
def command(
    host: str,
    port: int,
    data: Path,
    camera: str | None,
    serial: tuple[str, ...],
    deck: str | None,
    settings: Path | None,
    demo: bool,
    demo_game: str | None,
) -> None:
    """Run the table."""
    logging.basicConfig(format="%(message)s")
    share_threads_finely()
    plan = Plan(
        data=data.absolute(),
        host=host,
        port=port,
        camera=camera,
        serial_ports=serial,
        deck=deck,
        demo=demo_game or (DEMOS[0] if demo else None),
        pin=os.environ.get("COMPANION_PIN", "").strip() or None,
        settings_file=settings,
    )
    with Assembly(plan) as table:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: table.server.stop())
        url = table_url(host, table.server.port)
        click.echo(banner(url, table.credentials.pin(), sys.stdout.encoding))
        table.server.serve()
