"""The window: the only importer of PySide6."""

import builtins

import PySide6.QtCore  # noqa: F401

# To support `from __feature__ import`, which we do not use, PySide hooks every import and reads the
# module's source. That slows the launch, and keeps 15 MB of source lines in memory.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
