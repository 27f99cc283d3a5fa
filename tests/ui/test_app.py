import logging
import subprocess
import sys
from contextlib import closing

import pytest

from desktop_search.ui.app import log_to_file


def test_a_bug_in_a_job_reaches_the_log_file(home, runner, qtbot, background_errors, monkeypatch):
    logger = logging.getLogger("desktop_search.ui")
    monkeypatch.setattr(logger, "handlers", [*logger.handlers])
    with closing(log_to_file(home)):
        runner.run("bug", lambda index: int("x"), print, lambda message: None)
        qtbot.waitUntil(lambda: runner.idle)
    text = (home.log_folder / "window.log").read_text("utf-8")
    assert "Traceback" in text and 'int("x")' in text and "ValueError" in text
    background_errors.pop()


def test_the_window_keeps_no_source_of_its_modules_in_memory():
    code = "import linecache, desktop_search.ui.app; print(*linecache.cache, sep='\\n')"
    cached = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert not [path for path in cached if "desktop_search" in path]


@pytest.mark.skipif(sys.platform != "linux", reason="fcitx is Linux's")
def test_fcitx_is_reached_through_ibus_and_other_programs_are_not_told(monkeypatch):
    monkeypatch.setenv("QT_IM_MODULE", "fcitx")
    monkeypatch.delenv("IBUS_USE_PORTAL", raising=False)
    show = "print(os.getenv('QT_IM_MODULE'), os.getenv('IBUS_USE_PORTAL'))"
    code = "import os; from desktop_search.ui import app\n"
    code += f"app.QApplication = lambda _: {show}\napp.application()\n{show}"
    assert subprocess.check_output([sys.executable, "-c", code]) == b"ibus 1\nfcitx None\n"
