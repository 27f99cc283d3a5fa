import subprocess
import sys
from queue import SimpleQueue

import pytest

from desktop_search.common.system.current import system
from desktop_search.common.system.hotkey import Hotkey, HotkeyError, Listener
from desktop_search.common.validation import InvalidValue
from desktop_search.settings.launcher import this_program
from desktop_search.settings.values import Settings
from tests.desktops import needs, session_bus, x_server

if sys.platform == "linux":
    import jeepney
    from jeepney.io.blocking import open_dbus_connection

PATIENCE = 20


def grab(text, display):
    """What the listener hears, and the function that releases the key."""
    heard = SimpleQueue()
    listener = Listener(lambda token: heard.put(f"pressed {token}".strip()), heard.put)
    return heard, system.grab_hotkey(Hotkey.parse(text), listener, display, this_program())


@pytest.mark.parametrize(
    ("text", "meant"),
    [("alt + ctrl + f", "Ctrl+Alt+F"), ("Super+space", "Meta+Space"), ("F12", "F12")],
)
def test_a_key_is_read_as_people_write_it(text, meant):
    assert str(Hotkey.parse(Settings(hotkey=text).hotkey)) == meant


@pytest.mark.parametrize("text", ["F", "Shift+F", "Ctrl+", "Ctrl+Alt", "Hyper+F", "Ctrl+F99"])
def test_a_key_that_types_or_does_not_exist_is_refused(text):
    with pytest.raises(InvalidValue, match="hotkey"):
        Settings(hotkey=text)


@needs("Xvfb", "xdotool")
def test_on_x11_a_key_works_under_any_lock_and_has_one_owner(monkeypatch):
    monkeypatch.setattr("desktop_search.common.system.x11.FOCUS_SECONDS", 0)
    with x_server(monkeypatch):
        heard, release = grab("Ctrl+Alt+F", "xcb")
        with pytest.raises(HotkeyError, match=r"Ctrl\+Alt\+F is taken"):
            grab("Ctrl+Alt+F", "xcb")
        for other in ("ctrl+f", "Num_Lock", "Caps_Lock"):
            subprocess.run(["xdotool", "key", other, "ctrl+alt+f"], check=True)
            assert heard.get(timeout=PATIENCE) == "pressed"
        release()
        grab("Ctrl+Alt+F", "xcb")[1]()
        assert heard.empty()


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has this")
def test_on_windows_a_key_has_one_owner():
    _, release = grab("Ctrl+Alt+Shift+F9", "windows")
    with pytest.raises(HotkeyError, match="is taken"):
        grab("Ctrl+Alt+Shift+F9", "windows")
    release()
    grab("Ctrl+Alt+Shift+F9", "windows")[1]()


def act_as_portal(bus, binds):
    """Answers as the portal's documentation says, and returns the body of each call."""
    calls = {}
    while "BindShortcuts" not in calls:
        call = bus.receive(timeout=PATIENCE)
        if call.header.message_type == jeepney.MessageType.method_call:
            calls[name := call.header.fields[jeepney.HeaderFields.member]] = call.body
            bus.send(jeepney.new_method_return(call))
            results = {"session_handle": ("s", "/session")}
            if name == "BindShortcuts":
                results = {"shortcuts": ("a(sa{sv})", call.body[1] if binds else [])}
            if name != "Register":
                send_signal(bus, "Request", "Response", "ua{sv}", 0, results)
    return calls


def send_signal(bus, interface, name, signature, *body):
    sender = jeepney.DBusAddress("/portal", interface=f"org.freedesktop.portal.{interface}")
    bus.send(jeepney.new_signal(sender, name, signature, body))


@needs("dbus-daemon")
@pytest.mark.parametrize("binds", [True, False])
def test_on_wayland_the_portal_is_asked_and_its_answer_checked(monkeypatch, tmp_path, binds):
    with session_bus(monkeypatch, tmp_path), open_dbus_connection() as bus:
        bus.send_and_get_reply(jeepney.message_bus.RequestName("org.freedesktop.portal.Desktop"))
        heard, release = grab("Meta+Space", "wayland")
        calls = act_as_portal(bus, binds)
        assert (tmp_path / "applications" / f"{calls['Register'][0]}.desktop").exists()
        ((name, details),) = calls["BindShortcuts"][1]
        assert details["preferred_trigger"] == ("s", "LOGO+space")
        press = "/session", name, 0, {"activation_token": ("s", "token")}
        send_signal(bus, "GlobalShortcuts", "Activated", "osta{sv}", *press)
        assert ("pressed token" if binds else "did not give") in heard.get(timeout=PATIENCE)
        release()


@needs("dbus-daemon")
def test_a_desktop_without_the_portal_is_reported(monkeypatch, tmp_path):
    with session_bus(monkeypatch, tmp_path):
        heard, _ = grab("Ctrl+Alt+F", "wayland")
        assert "did not give Ctrl+Alt+F" in heard.get(timeout=PATIENCE)
