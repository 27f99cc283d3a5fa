"""The hotkey on Windows, which posts each press to the thread that registered the key."""

import sys

assert sys.platform == "win32"

import ctypes
import threading
from ctypes.wintypes import MSG
from queue import SimpleQueue

from desktop_search.common.system.hotkey import Hotkey, Listener, Release

_MODIFIERS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Meta": 8}
_NO_REPEAT, _VK_F1, _WM_QUIT, _WM_HOTKEY = 0x4000, 0x70, 0x12, 0x312


def grab(hotkey: Hotkey, listener: Listener) -> Release:
    user32, number = ctypes.windll.user32, hotkey.function_number
    key = _VK_F1 + number - 1 if number else ord(hotkey.character)
    registered: SimpleQueue[int] = SimpleQueue()

    def listen() -> None:
        message = MSG()
        user32.PeekMessageW(ctypes.byref(message), None, 0, 0, 0)  # This makes the thread's queue.
        held = user32.RegisterHotKey(None, 1, hotkey.mask(_MODIFIERS) | _NO_REPEAT, key)
        registered.put(held)
        while held and user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            if message.message == _WM_HOTKEY:
                listener.pressed("")
        user32.UnregisterHotKey(None, 1)

    def release() -> None:
        user32.PostThreadMessageW(thread.native_id, _WM_QUIT, 0, 0)
        thread.join(1)

    (thread := threading.Thread(target=listen, daemon=True)).start()
    if not registered.get():
        raise hotkey.taken()
    return release
