import logging
import subprocess
import sys
from contextlib import closing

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
