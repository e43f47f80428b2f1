"""Errors whose message is one line fit to show a user."""


class CompanionError(Exception):
    """The root of every error that this package raises on purpose."""


class Malformed(CompanionError):
    """A header, move or request that does not make sense in any state."""


class Illegal(CompanionError):
    """A well-formed move or request that is not allowed at this point."""


class Stale(CompanionError):
    """A request made for a state that has since changed."""


class Forbidden(CompanionError):
    """A request that is not this person's to make."""


class NotFound(CompanionError):
    """No such game, round, picture or file."""


class Busy(CompanionError):
    """The table has more waiting than it can take."""


class StoreError(CompanionError):
    """Something could not be stored or read back. Nothing was changed."""


class DeviceError(CompanionError):
    """A camera, button, box, microphone or port cannot be used."""


class SettingsError(CompanionError):
    """The settings file cannot be used."""
