"""Checks that every pinned library has a wheel for each system. It asks the package index."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OLDEST_PYTHON = "3.11"
OLDEST_MACOS = "14.0"
SYSTEMS = (  # As uv names them. The numbers are the oldest glibc that Qt's wheels allow.
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_34",
    "aarch64-manylinux_2_39",
)


def complaint(system: str) -> str:
    """Why the libraries cannot be installed from wheels. Empty if they can."""
    command = [
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"),
        *("--constraint", "constraints.txt", "--only-binary", ":all:"),
        *("--python-platform", system, "--python-version", OLDEST_PYTHON),
        *("--extra", "meaning", "--extra", "ocr", "--extra", "dev"),
    ]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")
    return f"status {done.returncode}\n{done.stderr}" if done.returncode else ""


def main() -> int:
    failed = False
    for system in SYSTEMS:
        problem = complaint(system)
        print(f"{system}: {problem or 'all wheels found'}")
        failed |= bool(problem)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
