"""Static files: compressed once, and checked on each load so that an upgrade shows at once."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from flask import Flask, Response, abort, request

from web.access import anyone, on_both_ports

FOLDER = Path(__file__).parent / "static"
# Not `mimetypes`: on Windows it reads the registry, which often calls a module text/plain.
TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
CODE = (".css", ".js")
_FOR_READERS = re.compile(rb"^[ \t]*(//.*|/\*(?s:.*?)\*/)?", re.MULTILINE)
"""Indents, and comments that begin a line. So no text in the code may run over several lines."""


@dataclass(frozen=True)
class _Asset:
    plain: bytes
    packed: bytes
    tag: str

    @classmethod
    def read(cls, path: Path) -> "_Asset":
        plain = path.read_bytes()
        if path.suffix in CODE:  # Line ends stay, so that an error names the right line.
            plain = _FOR_READERS.sub(lambda found: b"\n" * found[0].count(b"\n"), plain)
        return cls(plain, gzip.compress(plain, mtime=0), hashlib.sha256(plain).hexdigest()[:16])


def install(app: Flask, folder: Path = FOLDER) -> None:
    # Only what is listed here can be served, whatever a request's path holds.
    paths = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.suffix in TYPES}
    loaded: dict[str, _Asset] = {}

    @app.get("/static/<path:filename>")
    @anyone
    @on_both_ports
    def static(filename: str) -> Response:
        if filename not in paths:
            abort(404)
        if filename not in loaded:
            loaded[filename] = _Asset.read(paths[filename])
        return _send(loaded[filename], TYPES[paths[filename].suffix])

    app.jinja_env.globals["game_files"] = " ".join(
        sorted(name.removeprefix("games/") for name in paths if name.startswith("games/"))
    )


def _send(asset: _Asset, mimetype: str) -> Response:
    packed = request.accept_encodings["gzip"] > 0
    response = Response(asset.packed if packed else asset.plain, mimetype=mimetype)
    if packed:
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    response.cache_control.no_cache = True
    response.set_etag(asset.tag, weak=True)
    response.make_conditional(request)
    return response
