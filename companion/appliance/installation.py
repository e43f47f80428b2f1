"""What `./setup.sh install` set up, as its unit tells the table through the environment."""

import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from companion.errors import DeviceError

POWER_OFF = ("systemctl", "--no-ask-password", "--no-wall", "poweroff")
POWER_OFF_WITHIN_S = 8


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str
    address: str


@dataclass(frozen=True)
class Installation:
    hotspot: Hotspot | None = None

    @classmethod
    def described_by(cls, environment: Mapping[str, str]) -> Self | None:
        """None for a table that somebody started by hand."""
        if environment.get("COMPANION_APPLIANCE") != "1":
            return None
        wifi = [environment.get(f"COMPANION_WIFI_{k}", "") for k in ("NAME", "PASSWORD", "ADDRESS")]
        return cls(Hotspot(*wifi) if all(wifi) else None)

    def shut_down(self) -> None:
        try:
            done = subprocess.run(
                POWER_OFF, capture_output=True, errors="replace", timeout=POWER_OFF_WITHIN_S
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise DeviceError(f"The Pi would not shut down: {error}.") from error
        # A signal means that the shutdown reached systemctl before it had finished.
        if done.returncode > 0:
            cause = " ".join(done.stderr.split()).rstrip(".")
            raise DeviceError(f"The Pi would not shut down: {cause}. It is safe to unplug it.")
