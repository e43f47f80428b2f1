"""What the terminal shows when the table has started."""

import io
from ipaddress import ip_address

import segno

from web.address import own_address


def table_url(host: str, port: int) -> str:
    """The address that a phone can reach, when the table listens on `host`."""
    try:
        everywhere = ip_address(host or "0.0.0.0").is_unspecified
    except ValueError:
        everywhere = False
    name = (own_address() or "localhost") if everywhere else host
    name = f"[{name}]" if ":" in name else name
    return f"http://{name}/" if port == 80 else f"http://{name}:{port}/"


def banner(url: str, pin: str, encoding: str) -> str:
    code = io.StringIO()
    segno.make(url, micro=False).terminal(
        code, compact=encoding.lower().startswith("utf"), border=2
    )
    return f"Table Companion is at {url}\n{code.getvalue()}Host PIN: {pin}\nPress Ctrl+C to stop."
