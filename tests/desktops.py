"""A private D-Bus session and a private X server, for the tests that need real ones."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest


def needs(*programs):
    is_missing = sys.platform != "linux" or not all(map(shutil.which, programs))
    return pytest.mark.skipif(is_missing, reason=f"It needs Linux with {', '.join(programs)}")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def session_bus(monkeypatch, folder):
    """It can start only the services that are installed in `folder`, as the user's data folder."""
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setenv("XDG_DATA_DIRS", os.devnull)
    (config := folder / "bus.conf").write_text(
        "<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>"
        f"<servicedir>{folder}/dbus-1/services"
        '</servicedir><policy context="default"><allow own="*"/><allow send_destination="*"/>'
        '<allow receive_sender="*"/></policy></busconfig>'
    )
    command = "dbus-daemon", f"--config-file={config}", "--print-address"
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as daemon:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().strip())
        yield


@contextmanager
def x_server(monkeypatch):
    command = "Xvfb", "-displayfd", "1", "-noreset"
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
        yield
