"""Tuning the interpreter of a process of our own. The extension leaves that to its host."""

import ctypes
import gc
import sys
from contextlib import suppress

_M_ARENA_MAX = -8  # from malloc.h


def tune_interpreter() -> None:
    # Every press makes hundreds of short-lived objects. Look for cycles less often, and never
    # among what has been loaded by now. The middle generation is kept small, or under a crowd its
    # pauses alone would set the slowest answers.
    gc.freeze()
    gc.set_threshold(10_000, 2, 30)
    # SQLite's thread must win the GIL back from a busy loop after every step of every statement.
    sys.setswitchinterval(0.001)


def share_one_heap() -> None:
    """Call before any thread starts, or each keeps the most memory that it has ever used."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # musl, which has one heap anyway
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
