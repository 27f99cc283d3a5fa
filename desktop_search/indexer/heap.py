"""Gives freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """glibc otherwise keeps for good what a merge or a wide search has used."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
