"""Desktop Search.

The public interface is the `desktop-search` command and its JSON. No Python name is public.
"""

import os
import platform

__all__: list[str] = []

if platform.machine() in ("x86_64", "AMD64"):
    # NumPy reads this when it is imported. On AMD's Zen 4, its AVX-512 sort takes five times as
    # long as the AVX2 one that it then uses.
    os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4")
