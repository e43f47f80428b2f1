"""The host's PIN, and the secret that signs the host's cookie."""

import logging
import secrets

from companion.errors import StoreError
from companion.store import Preferences

PIN_DIGITS = 6

logger = logging.getLogger(__name__)


class Credentials:
    """Each is made once and kept. A `fixed_pin`, from COMPANION_PIN, overrides the kept one."""

    def __init__(self, preferences: Preferences, fixed_pin: str | None) -> None:
        self._preferences = preferences
        self.fixed_pin = fixed_pin
        self.secret = self._kept("secret", secrets.token_hex(32)).encode()
        made = f"{secrets.randbelow(10**PIN_DIGITS):0{PIN_DIGITS}}"
        self._first_pin = fixed_pin or self._kept("pin", made)

    def pin(self) -> str:
        return self.fixed_pin or str(self._preferences.get("pin", self._first_pin))

    def _kept(self, key: str, made: str) -> str:
        if self._preferences.get(key) is None:
            try:
                self._preferences.set(key, made)
            except StoreError as error:
                logger.warning("The %s will last only until the table stops. %s", key, error)
        return str(self._preferences.get(key, made))
