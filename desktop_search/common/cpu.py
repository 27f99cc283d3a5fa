"""Which of NumPy's processor-specific code our own processes use."""

import os

from desktop_search.common.system.current import system


def numpy_environment() -> dict[str, str]:
    """Variables to set before NumPy is imported. Empty if the user has set either of them."""
    chosen = "NPY_DISABLE_CPU_FEATURES" in os.environ or "NPY_ENABLE_CPU_FEATURES" in os.environ
    if chosen or not system.disabled_cpu_features:
        return {}
    return {"NPY_DISABLE_CPU_FEATURES": system.disabled_cpu_features}
