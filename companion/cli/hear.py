"""`companion hear`: find the call in recordings."""

import functools

import click

from companion.cli.batch import Result, json_option, run_batch
from companion.devices.voice.clips import read_clip
from companion.devices.voice.recogniser import Recogniser


@click.command()
@click.argument("clips", metavar="CLIP...", nargs=-1, required=True)
@json_option
def command(clips: tuple[str, ...], as_json: bool) -> None:
    """Find the colour or "Rubik's Battle" called in WAV files of up to 30 s."""
    recogniser = functools.cache(Recogniser)

    def hear(file: str) -> Result:
        heard = recogniser().hear(*read_clip(file))
        return {"call": heard.call, "sure": heard.sure}

    run_batch(clips, hear, _describe, as_json)


def _describe(result: Result) -> str:
    if result["call"] is None:
        return "no call"
    return f"{result['call']}{'' if result['sure'] else ' (unsure)'}"
