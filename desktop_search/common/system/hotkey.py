"""A key combination that works over every program."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from desktop_search.common.errors import UserError

_MODIFIERS = ("Ctrl", "Alt", "Shift", "Meta")
_OTHER_NAMES = {"Control": "Ctrl", "Cmd": "Ctrl", "Option": "Alt", "Super": "Meta", "Win": "Meta"}

Release = Callable[[], None]
"""Gives a hotkey back to the system."""


class HotkeyError(UserError):
    """The system does not give us the key. Its text is a whole sentence."""


@dataclass(frozen=True, slots=True)
class Hotkey:
    modifiers: tuple[str, ...]
    """As Qt names them. On macOS, Ctrl is Command and Meta is Control."""
    key: str

    @classmethod
    def parse(cls, text: str) -> "Hotkey | None":
        """None unless it is a key that every system has, and that types no character."""
        *names, key = (name.strip().capitalize() for name in text.split("+"))
        held = {_OTHER_NAMES.get(name, name) for name in names}
        hotkey = cls(tuple(name for name in _MODIFIERS if name in held), key)
        is_command = held - {"Shift"} and re.fullmatch("[A-Z0-9]|Space", key)
        return hotkey if held <= {*_MODIFIERS} and (is_command or hotkey.function_number) else None

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))

    @property
    def function_number(self) -> int:
        """5 for F5, and 0 unless it is a function key."""
        return int(self.key[1:]) if re.fullmatch("F([1-9]|1[0-9]|20)", self.key) else 0

    @property
    def character(self) -> str:
        return " " if self.key == "Space" else self.key

    def mask(self, bits: Mapping[str, int]) -> int:
        return sum(bits[name] for name in self.modifiers)

    def taken(self) -> HotkeyError:
        return HotkeyError(f"{self} is taken by another program.")


class Listener(NamedTuple):
    """Any thread may call these."""

    pressed: Callable[[str], None]
    """It gets Wayland's activation token, or ""."""
    refused: Callable[[str], None]
    """It gets a sentence, if the desktop says no only later."""
