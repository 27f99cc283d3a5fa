"""Which of NumPy's processor-specific code our own processes use."""

import os
import platform


def numpy_environment() -> dict[str, str]:
    """Variables to set before NumPy is imported. Empty if the user has set either of them."""
    chosen = "NPY_DISABLE_CPU_FEATURES" in os.environ or "NPY_ENABLE_CPU_FEATURES" in os.environ
    if chosen or platform.machine() not in ("x86_64", "AMD64"):
        return {}
    # On AMD's Zen 4, NumPy's AVX-512 sort takes five times as long as its AVX2 sort.
    return {"NPY_DISABLE_CPU_FEATURES": "X86_V4"}
