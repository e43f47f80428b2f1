"""What the host's camera page sees and does."""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from companion.camera.scene_reader import SceneReader
from companion.camera.showing import jpeg_of, refusing
from companion.devices.cameras import find_cameras, is_address, public_address
from companion.devices.cameras.shots import limited
from companion.devices.cameras.sources import Found
from companion.errors import Illegal, Malformed, NotFound
from vision.annotate import annotate
from vision.card import Card
from vision.scene import Scene
from vision.tracking import advise

_LONGEST_SOURCE = 500


class CameraSetup:
    def __init__(self, reader: SceneReader) -> None:
        self._reader = reader

    def status(self) -> Mapping[str, Any]:
        choice, feed = self._reader.choice, self._reader.choice.feed
        try:
            scene, trouble = self._reader.look(), None
        except NotFound as error:
            scene, trouble = None, str(error)
        game = self._reader.played or self._reader.previewed
        cards = _in_view(scene) if scene else []
        advice = advise(scene.picture, cards) if scene and scene.picture is not None else []
        return {
            "source": _shown(choice.source),
            "name": feed.source.name if feed else None,
            "fixed": choice.fixed,
            "trouble": trouble,
            "exposure": feed.source.exposure if feed and scene else "unavailable",
            "bumped": self._reader.bumped,
            "game": game.name,
            "deck": {"title": game.title, "origin": self._reader.decks.in_use(game).origin},
            "playing": self._reader.played is not None,
            "still": bool(scene and scene.still),
            "cards": [{"shows": c.shows, "centre": c.centre, "sure": c.sure} for c in cards],
            "advice": [{"text": each.text, "region": each.region} for each in advice],
        }

    def picture(self, width: int | None) -> bytes:
        scene = self._reader.look()
        picture = scene.picture
        assert picture is not None
        if width:
            picture = limited(picture, max(1, round(width * max(1, 1 / scene.aspect))))
        return jpeg_of(annotate(picture, _in_view(scene)))

    def sources(self) -> list[Mapping[str, Any]]:
        return [asdict(found) for found in _offered()]

    def choose(self, source: object) -> None:
        """A page may name a camera or a stream, but never a file on the table's disk."""
        if not isinstance(source, str) or len(source) > _LONGEST_SOURCE:
            raise Malformed(f"The source must be text of {_LONGEST_SOURCE} characters at most.")
        source = source.strip()
        named = source in ("auto", "none", "pi", "phone") or is_address(source)
        if not named and all(source != found.source for found in _offered()):
            raise Malformed("Choose a camera that is plugged in, or give an http:// address.")
        with refusing():
            self._reader.choice.choose(source)

    def preview(self, game: str) -> None:
        chosen = self._reader.decks.game(game)
        if self._reader.played not in (None, chosen):
            raise Illegal("The camera is reading the game that is being played.")
        self._reader.previewed = chosen

    def relock(self) -> None:
        feed = self._reader.choice.feed
        if feed is None or feed.source.exposure == "unavailable":
            raise Illegal("This camera's exposure cannot be set from here.")
        feed.source.stops = 0  # The table may have another cloth now.
        feed.relock()

    def accept_position(self) -> None:
        self._reader.accept_position()


def _offered() -> list[Found]:
    """Only Linux lists its cameras. Elsewhere a laptop's own is 0, and a webcam comes next."""
    return find_cameras() + ([] if sys.platform == "linux" else [Found("1", "A second camera")])


def _in_view(scene: Scene) -> list[Card]:
    """Never a card from memory: the host plays too, and may see only what everyone can."""
    return [tracked.card for tracked in scene.cards if not tracked.hidden]


def _shown(source: str) -> str:
    return public_address(source) if is_address(source) else source.rpartition("@")[2]
