"""The hotkey on Wayland, through the desktop's GlobalShortcuts portal."""

import socket
import threading
from collections import deque
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from desktop_search.common.system.hotkey import Hotkey, HotkeyError, Listener, Release

_PATH, _NAME = "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Desktop"
_SHORTCUTS = DBusAddress(_PATH, _NAME, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Meta": "LOGO"}


def grab(hotkey: Hotkey, listener: Listener, app_id: str) -> Release:
    """The desktop may ask the user first, so a refusal goes to the listener."""
    refusal = f"This desktop did not give {hotkey} to Desktop Search."
    try:
        bus = open_dbus_connection()
    except (KeyError, OSError, ValueError, RuntimeError) as cause:
        raise HotkeyError(refusal) from cause

    def serve() -> None:
        with bus, suppress(OSError):  # `release` ends the connection, and with it the session.
            with suppress(DBusErrorResponse):
                _listen(bus, hotkey, listener, app_id)
            listener.refused(refusal)

    def release() -> None:
        with suppress(OSError):
            bus.sock.shutdown(socket.SHUT_RDWR)

    threading.Thread(target=serve, daemon=True).start()
    return release


def _listen(bus: Any, hotkey: Hotkey, listener: Listener, app_id: str) -> None:
    """Returns only if the key was not bound."""
    # An older portal has no registry, and needs none.
    bus.send_and_get_reply(new_method_call(_REGISTRY, "Register", "sa{sv}", (app_id, {})))
    options = {"session_handle_token": ("s", "hotkey")}
    if not (created := _request(bus, "CreateSession", "a{sv}", options)):
        return
    session = created["session_handle"][1]
    key = hotkey.key if hotkey.function_number else hotkey.key.lower()
    trigger = "+".join((*(_MODIFIERS[name] for name in hotkey.modifiers), key))
    # The desktop remembers the key of an id, so another key needs another id.
    details = {"description": ("s", "Quick search"), "preferred_trigger": ("s", trigger)}
    presses = _subscribe(bus, _SHORTCUTS.interface, "Activated")
    bound = _request(
        bus, "BindShortcuts", "oa(sa{sv})sa{sv}", session, [(trigger, details)], "", {}
    )
    # KDE 5.27 reports success with an empty list, and binds nothing.
    while bound.get("shortcuts", ("", []))[1]:
        pressed_in, _, _, options = bus.recv_until_filtered(presses).body
        if pressed_in == session:
            listener.pressed(options.get("activation_token", ("s", ""))[1])


def _request(bus: Any, method: str, signature: str, *arguments: object) -> dict[str, Any]:
    """The results, which come later as a signal. Empty if the request failed or was cancelled."""
    responses = _subscribe(bus, "org.freedesktop.portal.Request", "Response")
    unwrap_msg(bus.send_and_get_reply(new_method_call(_SHORTCUTS, method, signature, arguments)))
    failure, results = bus.recv_until_filtered(responses).body
    return {} if failure else dict(results)


def _subscribe(bus: Any, interface: str, member: str) -> deque[Any]:
    rule = MatchRule(type="signal", interface=interface, member=member)
    bus.send_and_get_reply(message_bus.AddMatch(rule))
    return bus.filter(rule).queue  # type: ignore[no-any-return]
