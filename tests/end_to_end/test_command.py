"""What shows only between real processes: signals, pipes, terminals and imports."""

import os
import re
import signal
import sys
from contextlib import suppress

import psutil
import pytest

from desktop_search.indexer import control
from desktop_search.settings.home import Home

only_unix = pytest.mark.skipif(os.name != "posix", reason="Signals and terminals of Unix")
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="Displays and devices of Linux")


def all_ended(processes):
    with suppress(psutil.NoSuchProcess):
        return all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in processes)


@pytest.fixture
def searching(program, make_index):
    program.env["DESKTOP_SEARCH_HOME"] = str(make_index({"a.txt": "the café"}).home.data_folder)
    return program


@only_unix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_watch_follows_the_disk_beside_other_commands_until_it_is_stopped(program, folder, stop):
    watcher, ask = program.start("watch"), program.asker()
    program.wait_until(lambda: control.is_running(Home.at(program.home)))
    assert program.json("index", folder)["running"]
    assert ask("warranty") == ["boiler.txt"]
    (folder / "boiler.txt").rename(folder / "moved.txt")
    (folder / "new.txt").write_text("zebra")
    program.wait_until(lambda: ask("warranty") + ask("zebra") == ["moved.txt", "new.txt"])
    workers = psutil.Process(watcher.pid).children(recursive=True)
    watcher.send_signal(getattr(signal, stop))
    assert "Traceback" not in watcher.communicate(timeout=30)[1] and watcher.returncode == 0
    program.wait_until(lambda: all_ended(workers))


@pytest.mark.parametrize(
    ("stop", "status"),
    [pytest.param("terminate", 0, marks=only_unix), ("kill", 1 if os.name == "nt" else -9)],
)
def test_the_window_indexes_and_leaves_no_process_behind(program, folder, stop, status):
    program.run("add", folder)
    window, ask = program.start("--query", "boiler"), program.asker()
    program.wait_until(lambda: ask("warranty") == ["boiler.txt"])
    helpers = psutil.Process(window.pid).children(recursive=True)
    getattr(window, stop)()
    errors = window.communicate(timeout=30)[1]
    assert window.returncode == status and "desktop-search:" not in errors
    assert helpers
    program.wait_until(lambda: all_ended(helpers))


@only_unix
def test_index_shows_its_progress_on_a_terminal_only(program, folder):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    ran = program.run("index", folder, stderr=terminal)
    assert ran.stdout.startswith("Up to date: 1 document") and b"Scanning" in os.read(screen, 9999)
    os.close(terminal)
    os.close(screen)
    assert program.run("index").stderr == ""


@only_linux
def test_with_no_display_it_points_to_search(program):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"):
        program.env.pop(name, None)
    ran = program.run()
    (line,) = ran.stderr.splitlines()
    assert ran.returncode == 1 and "no display" in line and "desktop-search search" in line


def test_a_reader_that_leaves_early_is_no_error(searching):
    process = searching.start("search", "café")
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 0)


@only_unix
def test_with_standard_error_closed_notes_stay_out_of_the_results(searching):
    ran = searching.run("search", "zebra", preexec_fn=lambda: os.close(2))
    assert (ran.returncode, ran.stdout) == (0, "")


@only_linux
def test_output_to_a_full_disk_gets_one_line(searching):
    with open("/dev/full", "w") as full:
        ran = searching.run("search", "café", stdout=full)
    assert (ran.returncode, ran.stderr) == (1, "desktop-search: No space left on device\n")


@only_unix
def test_ctrl_c_is_quiet(searching):
    process = searching.start("search", "-", "--json")
    print("café", file=process.stdin, flush=True)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == ("", 130)


def test_search_suits_an_ascii_terminal_and_loads_no_window_and_no_watcher(searching):
    searching.env |= {"PYTHONIOENCODING": "ascii", "PYTHONPROFILEIMPORTTIME": "1"}
    ran = searching.run("search", "cafe", "--explain")
    assert ran.returncode == 0 and r"the caf\xe9" in ran.stdout
    assert "numpy" in ran.stderr and "PySide6" not in ran.stderr and "watchdog" not in ran.stderr


def test_signs_that_a_legacy_code_page_lacks_become_their_like_in_ascii(searching):
    unicode = searching.run("search", "cafe", "--explain").stdout
    searching.env["PYTHONIOENCODING"] = "ascii"
    plain = searching.run("search", "cafe", "--explain").stdout
    assert "café" in unicode and "−" in unicode
    assert not re.search(r"\\u[0-9a-f]{4}", plain)
    assert plain.count("-") >= unicode.count("-") + unicode.count("−")
