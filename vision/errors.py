"""Errors whose message is one line fit to show a user."""


class VisionError(Exception):
    """The root of every error that this package raises on purpose."""


class PictureError(VisionError):
    """A picture is missing, damaged or too large."""


class DeckError(VisionError):
    """A deck cannot be opened, saved or taught."""
