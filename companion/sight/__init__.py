"""The table's eyes: a camera and a deck in, scenes out, and the host's ways to set them up."""

from companion.sight.classroom import Classroom
from companion.sight.setup import CameraSetup
from companion.sight.sight import Sight

__all__ = ["CameraSetup", "Classroom", "Sight"]
