"""The hotkey on X11, and bringing a window forward, through the libxcb that Qt also needs."""

import sys

assert sys.platform != "win32"

import ctypes
import signal
import struct
import threading
import time
from contextlib import closing
from ctypes import POINTER, c_int, c_uint8, c_uint32, c_void_p
from itertools import product, takewhile
from select import select
from socket import socketpair
from typing import Any

from desktop_search.common.system.hotkey import Hotkey, HotkeyError, Listener, Release

FOCUS_SECONDS = 1.0
_MODIFIERS = {"Shift": 1, "Ctrl": 4, "Alt": 8, "Meta": 64}
_LOCKS = (0, 2, 16, 18)
"""Caps Lock and Num Lock count as modifiers, so each of their states needs its own grab."""
_KEY_PRESS, _KEY_RELEASE, _CLIENT_MESSAGE = 2, 3, 33
_FREEZE, _ASYNC, _THAW_KEYBOARD = 0, 1, 3
_F1_KEYSYM, _FROM_PAGER = 0xFFBE, 2
_TO_MANAGER, _TO_LAUNCHER = 0x180000, 0x400000  # The masks of substructure and property events
_EVENT_BYTES = 32

_xcb = ctypes.CDLL("libxcb.so.1")
_keysyms = ctypes.CDLL("libxcb-keysyms.so.1")


class _Pointer(c_void_p):
    """ctypes would turn a plain `c_void_p` into an int, and cut it to 32 bits in the next call."""


class _Screens(ctypes.Structure):
    _fields_ = (("root", POINTER(c_uint32)), ("remaining", c_int), ("index", c_int))


for _name in ("connect", "get_setup", "request_check", "poll_for_event"):
    getattr(_xcb, f"xcb_{_name}").restype = _Pointer
_xcb.xcb_intern_atom_reply.restype = _xcb.xcb_get_input_focus_reply.restype = _Pointer
_xcb.xcb_setup_roots_iterator.restype = _Screens
_keysyms.xcb_key_symbols_alloc.restype = _Pointer
_keysyms.xcb_key_symbols_get_keycode.restype = POINTER(c_uint8)


class _Connection:
    def __init__(self) -> None:
        self._handle = _xcb.xcb_connect(None, None)
        if self.call("connection_has_error"):
            raise ConnectionError("The X server cannot be reached.")
        self.root = _xcb.xcb_setup_roots_iterator(self.call("get_setup")).root[0]

    def call(self, name: str, *arguments: object) -> Any:
        return getattr(_xcb, f"xcb_{name}")(self._handle, *arguments)

    def succeeds(self, request: str, *arguments: object) -> bool:
        return not _take(self.call("request_check", self.call(f"{request}_checked", *arguments)))

    def keycodes(self, keysym: int) -> set[int]:
        table = _keysyms.xcb_key_symbols_alloc(self._handle)
        found = _keysyms.xcb_key_symbols_get_keycode(table, keysym)
        keycodes = set(takewhile(bool, found)) if found else set()
        ctypes.CDLL(None).free(found)
        _keysyms.xcb_key_symbols_free(table)
        return keycodes

    def focus(self) -> bytes:
        """The id of the window that has the keys."""
        return _take(self.call("get_input_focus_reply", self.call("get_input_focus"), None))[8:12]

    def announce(self, kind: bytes, window: int, bits: int, data: bytes, listeners: int) -> None:
        """Sends a client message to those that listen at the root window."""
        reply = self.call("intern_atom_reply", self.call("intern_atom", 0, len(kind), kind), None)
        (atom,) = struct.unpack_from("8xI", _take(reply))
        event = struct.pack("BB2xII20s", _CLIENT_MESSAGE, bits, window, atom, data)
        self.succeeds("send_event", 0, self.root, listeners, event)

    def close(self) -> None:
        self.call("disconnect")


def _take(reply: _Pointer) -> bytes:
    """Copies and frees an event, an error or a reply. Empty if there is none."""
    data = ctypes.string_at(reply, _EVENT_BYTES) if reply else b""
    ctypes.CDLL(None).free(reply)
    return data


def grab(hotkey: Hotkey, listener: Listener) -> Release:
    x, number = _Connection(), hotkey.function_number
    keycodes = x.keycodes(_F1_KEYSYM + number - 1 if number else ord(hotkey.character.lower()))
    grabs = list(product(keycodes, (hotkey.mask(_MODIFIERS) | lock for lock in _LOCKS)))
    held = [x.succeeds("grab_key", 0, x.root, mask, code, _ASYNC, _FREEZE) for code, mask in grabs]
    if not (held and all(held)):
        x.close()
        raise hotkey.taken() if held else HotkeyError(f"This keyboard has no {hotkey.key} key.")
    stop, stopped = socketpair()

    def listen() -> None:
        with closing(x), stopped:
            _listen(x, stopped.fileno(), listener)
            for code, mask in grabs:  # Closing frees them too, but not before the next grab.
                x.succeeds("ungrab_key", code, x.root, mask)

    def release() -> None:
        stop.close()
        thread.join()
        signal.signal(signal.SIGTSTP, on_suspend)

    # Suspended by Ctrl+Z in its terminal, the process could not thaw the keyboard after a press.
    on_suspend = signal.signal(signal.SIGTSTP, lambda *_: None)
    (thread := threading.Thread(target=listen, daemon=True)).start()
    return release


def _listen(x: _Connection, stopped: int, listener: Listener) -> None:
    released_at = None
    while not x.call("connection_has_error"):
        while event := _take(x.call("poll_for_event")):
            kind, moment = struct.unpack_from("B3xI", event)
            if kind == _KEY_RELEASE:
                released_at = moment
            elif kind == _KEY_PRESS and moment != released_at:  # A held key repeats as such pairs.
                _report_press(x, listener)
            x.succeeds("allow_events", _THAW_KEYBOARD, moment)
        if stopped in select([x.call("get_file_descriptor"), stopped], [], [])[0]:
            return


def _report_press(x: _Connection, listener: Listener) -> None:
    """The grab has frozen the keyboard. Wait for the focus, so that no key goes astray."""
    before, deadline = x.focus(), time.monotonic() + FOCUS_SECONDS
    listener.pressed("")
    while x.focus() == before and time.monotonic() < deadline:
        time.sleep(0.002)


def bring_forward(window: int) -> None:
    """Asks as a task bar does. Qt asks as an application, which a window manager may refuse."""
    with closing(_Connection()) as x:
        x.announce(b"_NET_ACTIVE_WINDOW", window, 32, struct.pack("I", _FROM_PAGER), _TO_MANAGER)


def end_startup(startup_id: bytes) -> None:
    """Stops the launcher's busy cursor. Qt does that only in a process that shows a window."""
    text = b'remove: ID="%s"\0' % startup_id.replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    with closing(_Connection()) as x:
        for at in range(0, len(text), 20):
            kind = b"_NET_STARTUP_INFO" if at else b"_NET_STARTUP_INFO_BEGIN"
            x.announce(kind, x.root, 8, text[at : at + 20], _TO_LAUNCHER)
