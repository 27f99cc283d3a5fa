"""The system that the program is running on."""

import sys

from desktop_search.common.system.interface import System

if sys.platform == "win32":
    from desktop_search.common.system.windows import Windows as _Current
elif sys.platform == "darwin":
    from desktop_search.common.system.macos import MacOS as _Current
else:
    from desktop_search.common.system.linux import Linux as _Current

system: System = _Current()
