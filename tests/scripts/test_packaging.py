"""The parts of packaging/ that need no download. The workflow tries the installers themselves."""

import runpy
import subprocess
import sys
from pathlib import Path

PACKAGING = Path(__file__).parents[2] / "packaging"


def test_the_build_names_every_tool_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    command = [sys.executable, PACKAGING / "build", "windows"]
    built = subprocess.run(command, capture_output=True, text=True)
    assert built.returncode == 1
    named = [line.split()[0] for line in built.stderr.splitlines()]
    assert named == ["micromamba", "uv", "makensis"]


def test_pruning_keeps_what_is_loaded_and_none_of_qts_gpl_modules(tmp_path):
    kept = {
        "PySide6/QtPdf.abi3.so",
        "PySide6/Qt6Widgets.dll",
        "PySide6/Qt/lib/libQt6Core.so.6",
        "PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui",
        "PySide6/Qt/plugins/platforms/libqcocoa.dylib",
        "rapidocr/__init__.py",
        "rapidocr/models/PP-OCRv6_det_small.onnx",
        "rapidocr-3.10.0.dist-info/licenses/LICENSE",
    }
    dropped = {
        "PySide6/Qt6Lottie.dll",
        "PySide6/uic.exe",
        "PySide6/QtCore.pyi",
        "PySide6/Qt/lib/libQt6PdfQuick.so.6",
        "PySide6/Qt/lib/libQt6WaylandCompositor.so.6",
        "PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so",
        "rapidocr/main.py",
    }
    for name in kept | dropped:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    runpy.run_path(str(PACKAGING / "unused.py"))["prune_libraries"](tmp_path)
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.relative_to(tmp_path).as_posix() for path in files} == kept
