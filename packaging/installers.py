"""Wraps the runtime for each system. Each function returns the file that it wrote."""

import io
import os
import plistlib
import shutil
import struct
import sys
import tomllib
import zipfile
from pathlib import Path

import runtime
from runtime import HERE, LINUX, MACOS, PREFIX, ROOT, WINDOWS, WORK, fresh, run, write

sys.path.append(str(ROOT / "scripts"))
import system_packages

MOST_MEGABYTES = 280
VERSION: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]

_DEPENDS = [
    *("libc6 (>= 2.34)", "libgcc-s1", "libstdc++6", "libzstd1", "zlib1g", "ca-certificates"),
    *system_packages.QT_LIBRARIES.values(),
    *system_packages.X11_LIBRARIES.values(),
    *("libwayland-client0", "libwayland-cursor0", "libglib2.0-bin", "fonts-dejavu-core"),
]
# The program writes its own launcher entry and icon, here for the command that it is given.
_WRITE_LAUNCHER = """
import sys
from desktop_search.common.system.current import system
from desktop_search.settings.launcher import this_program

for path, content in system.launcher_files(this_program()._replace(command=sys.argv[1:])).items():
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
"""


def deb(quick: bool) -> Path:
    os.umask(0o022)
    root = fresh(WORK / "deb")
    program, share = root / PREFIX.lstrip("/"), root / "usr/share"
    runtime.assemble(LINUX, program)
    python, command = program / LINUX.python, "/usr/bin/desktop-search"
    _write_command(root / command.lstrip("/"), f"{PREFIX}/{LINUX.python}")
    run(python, "-c", _WRITE_LAUNCHER, command, XDG_DATA_HOME=str(share))
    shutil.copytree(ROOT / "resources/share", share, dirs_exist_ok=True)
    overview = (ROOT / "resources/notices/Overview.txt").read_bytes()
    write(share / "doc/desktop-search/copyright", overview)

    control = (HERE / "debian/control").read_text("utf-8")
    depends = ", ".join(_DEPENDS)
    write(root / "DEBIAN/control", control.format(version=VERSION, size=_kib(root), needs=depends))
    shutil.copy(HERE / "debian/prerm", root / "DEBIAN")
    file = _output(f"desktop-search_{VERSION}_amd64.deb")
    level = "-z1" if quick else "-z10"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", level, "--build", root, file)
    return file


def windows(quick: bool) -> Path:
    stage = fresh(WORK / "windows")
    runtime.assemble(WINDOWS, program := stage / "program")
    # In a folder of its own, so that python.exe does not get on the PATH.
    write(program / "bin/desktop-search.exe", _windows_command())
    png = (ROOT / "resources/icons/desktop-search.png").read_bytes()
    header = struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(png), 22)
    write(program / "desktop-search.ico", header + png)
    file = _output(f"desktop-search-{VERSION}-windows-x64.exe")
    values = {"VERSION": VERSION, "PROGRAM": program, "KIB": _kib(program), "OUTPUT": file}
    values["COMPRESSOR"] = "zlib" if quick else "lzma"
    values["COMPRESS"] = "off" if quick else "auto"
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", *definitions, HERE / "windows/installer.nsi", LC_ALL="C.UTF-8")
    return file


def macos(quick: bool) -> Path:
    """Untried. It is signed with no certificate, so macOS asks the user to approve it."""
    stage = fresh(WORK / "macos")
    volume = stage / "Applications"
    app = volume / "Desktop Search.app"
    runtime.assemble(MACOS, program := app / "Contents/Resources/runtime")
    (program / "setup_steps.py").unlink()
    run(program / MACOS.python, "-c", _WRITE_LAUNCHER, HOME=str(stage))
    python = f'"$(dirname "$(readlink -f "$0")")/../Resources/runtime/{MACOS.python}"'
    _write_command(app / "Contents/MacOS/desktop-search", python)
    plist = app / "Contents/Info.plist"
    versions = {"CFBundleShortVersionString": VERSION, "LSMinimumSystemVersion": "14.0"}
    write(plist, plistlib.dumps(plistlib.loads(plist.read_bytes()) | versions))
    run("codesign", "--force", "--sign", "-", app)
    (volume / "Applications").symlink_to("/Applications")
    file = _output(f"desktop-search-{VERSION}-macos-arm64.dmg")
    options = "-ov", "-volname", "Desktop Search", "-format", "ULFO" if quick else "ULMO"
    run("hdiutil", "create", *options, "-srcfolder", volume, file)
    return file


def _write_command(path: Path, python: str) -> None:
    write(path, f'#!/bin/sh\nexec {python} -m desktop_search "$@"\n')
    path.chmod(0o755)


def _windows_command() -> bytes:
    """As pip makes a command: its launcher, the path of Python, and a zip of the script."""
    launcher = next(runtime.conda_environment(WINDOWS).rglob("distlib/t64.exe")).read_bytes()
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.write(ROOT / "desktop_search/__main__.py", "__main__.py")
    return launcher + b"#!<launcher_dir>\\..\\python.exe\n" + script.getvalue()


def _kib(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*")) // 1024


def _output(name: str) -> Path:
    (ROOT / "dist").mkdir(exist_ok=True)
    return ROOT / "dist" / name
