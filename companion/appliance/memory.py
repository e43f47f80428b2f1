"""Keeps a table that runs for weeks small and free of pauses."""

import ctypes
import gc
import sys

M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def share_one_heap() -> None:
    """glibc gives each thread a heap, and each heap keeps the room of the frames that it held."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_ARENA_MAX, 1)


def spare_the_collector() -> None:
    """What is loaded by now stays for good. Sweeping it would hold up a press now and then."""
    gc.freeze()
