"""Following cards from frame to frame, and advice on the picture."""

from vision.live.advice import Advice, advise
from vision.live.tracker import Tracker

__all__ = ["Advice", "Tracker", "advise"]
