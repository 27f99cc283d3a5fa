"""Assembles the folder that an installer ships: Python, the libraries and the program.

build/installers keeps the slow steps between builds. Delete it to get the newest Python 3.11.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import unused

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "build/installers"
PYTHON = "3.11"
PREFIX = "/opt/desktop-search"
"""Where the .deb installs. OpenSSL reads its settings below it, on macOS too."""
NOTICES = "desktop_search/resources/notices"


@dataclass(frozen=True)
class Target:
    conda_platform: str
    wheel_platform: str
    python: str = f"bin/python{PYTHON}"
    standard_library: str = f"lib/python{PYTHON}"
    extensions: str = f"lib/python{PYTHON}/lib-dynload"
    python_files: str = rf"bin/python{PYTHON}|lib/python{PYTHON}/.*|lib/[^/]*\.(so[.\d]*|dylib)"
    """Which files of the conda packages are needed to run."""

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


LINUX = Target("linux-64", "x86_64-manylinux_2_34")
MACOS = Target("osx-arm64", "aarch64-apple-darwin")
WINDOWS = Target(
    "win-64",
    "x86_64-pc-windows-msvc",
    python="python.exe",
    standard_library="Lib",
    extensions="DLLs",
    python_files=r"pythonw?\.exe|(Library/bin/)?[^/]*\.dll|(Lib|DLLs)/.*",
)
HOST = MACOS if sys.platform == "darwin" else LINUX


def assemble(target: Target, folder: Path) -> None:
    shutil.copytree(_python_and_libraries(target), folder, symlinks=True, copy_function=os.link)
    site_packages, wheels = folder / target.site_packages, fresh(WORK / "wheel")
    # By way of an sdist, so that no file of an earlier build gets in.
    run("uv", "build", "-q", "--python", host_python(), "--out-dir", wheels, ROOT)
    shutil.unpack_archive(next(wheels.glob("*.whl")), site_packages, "zip")
    _compile(site_packages / "desktop_search", folder)
    shutil.copy(HERE / "setup_steps.py", folder)


def conda_environment(target: Target) -> Path:
    folder = WORK / target.conda_platform / "conda"
    if not (folder / "done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        run(
            *("micromamba", "create", "-y", "-q", "--no-pyc", "--prefix", folder),
            *("--platform", target.conda_platform, "--relocate-prefix", PREFIX),
            *("--override-channels", "-c", "conda-forge", f"python={PYTHON}", "pip"),
        )
        (folder / "done").touch()
    return folder


def host_python() -> Path:
    return conda_environment(HOST) / HOST.python


def run(*command: str | Path, **variables: str) -> None:
    subprocess.run(command, check=True, cwd=ROOT, env=os.environ | variables)


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def _python_and_libraries(target: Target) -> Path:
    folder = WORK / target.conda_platform / "runtime"
    stamp = folder.with_suffix(".sha256")
    inputs = ROOT / "pyproject.toml", ROOT / "constraints.txt", HERE / "unused.py", Path(__file__)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        stamp.unlink(missing_ok=True)
        _add_python(target, fresh(folder))
        _add_libraries(target, folder)
        _isolate(target, folder)
        _compile(folder / target.standard_library, folder)
        stamp.write_text(digest)
    return folder


def _add_python(target: Target, folder: Path) -> None:
    conda = conda_environment(target)
    for record in sorted(conda.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if package["name"] == "pip" and target is WINDOWS:  # desktop-search.exe is its launcher.
            _add_notice(package, folder / target.site_packages / NOTICES)
        if unused.CONDA_PACKAGES.fullmatch(package["name"]):
            continue
        _refuse_gpl(package["name"], package["license"])
        _add_notice(package, folder / target.site_packages / NOTICES)
        for name in package["files"]:
            if re.fullmatch(target.python_files, name) and not name.endswith(".pyc"):
                # Windows looks for a DLL beside python.exe.
                copy = folder / name.removeprefix("Library/bin/")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(conda / name, copy, follow_symlinks=False)
    unused.prune_python(folder / target.standard_library, folder / target.extensions)


def _add_notice(package: dict[str, Any], notices: Path) -> None:
    """A wheel brings its own licence files. A conda package leaves them in the cache."""
    files = sorted(Path(package["extracted_package_dir"]).glob("info/licenses/**/*"))
    texts = [
        file.read_text("utf-8", "replace")
        for file in files
        if file.is_file() and file.suffix.lower() not in (".docx", ".rtf")
    ]
    text = "\n\n".join([f"Licence: {package['license']}", *texts])
    write(notices / f"{package['name']} {package['version']}.txt", text)


def _add_libraries(target: Target, folder: Path) -> None:
    site_packages, excludes = folder / target.site_packages, WORK / "excludes.txt"
    write(excludes, "\n".join(unused.REQUIREMENTS.split()))
    run(
        *("uv", "pip", "install", "-q", "--target", site_packages, "--link-mode", "copy"),
        *("--python", host_python(), "--python-platform", target.wheel_platform),
        *("-r", "pyproject.toml", "--extra", "meaning", "--extra", "ocr"),
        *("-c", "constraints.txt", "--excludes", excludes, "--only-binary", ":all:"),
        MACOSX_DEPLOYMENT_TARGET="14.0",
    )
    for library in distributions(path=[str(site_packages)]):
        fields = ("License-Expression", "License", "Classifier")
        lines = (text for field in fields for text in library.metadata.get_all(field, []))
        _refuse_gpl(library.name, " ".join(text.partition("\n")[0] for text in lines))
    unused.prune_libraries(site_packages)
    for dll in site_packages.glob("pywin32_system32/*.dll"):
        dll.rename(folder / dll.name)


def _refuse_gpl(name: str, licence: str) -> None:
    """The LGPL is fine, also as one of several choices."""
    if re.search(r"\bA?GPL", licence) and "LGPL" not in licence:
        sys.exit(f"{name} is under the GPL, and may not be shipped: {licence}")


def _isolate(target: Target, folder: Path) -> None:
    """With a ._pth file, Python ignores PYTHONPATH and the user's packages however it starts."""
    python = folder / target.python
    places = [target.standard_library, target.extensions, target.site_packages]
    if target is WINDOWS:
        places += [f"{target.site_packages}/win32", f"{target.site_packages}/win32/lib"]
    lines = "".join(f"{os.path.relpath(folder / place, python.parent)}\n" for place in places)
    # On Windows, the file that is named for the DLL serves pythonw.exe too.
    name = f"python{PYTHON.replace('.', '')}" if target is WINDOWS else python.name
    write(python.with_name(f"{name}._pth"), lines)


def _compile(sources: Path, folder: Path) -> None:
    """The bytecode is not checked against the source's date, which an installer may change."""
    options = "-q", "-j0", "--invalidation-mode", "unchecked-hash"
    run(host_python(), "-I", "-m", "compileall", *options, "-s", folder, sources)
