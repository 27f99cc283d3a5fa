"""How a second launch reaches the open window. It loads no Qt, so that `--quick` is quick."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

from desktop_search.common.documents import Address
from desktop_search.common.system.current import system
from desktop_search.settings.home import Home

PATIENCE_SECONDS = 8.0
TOKEN_VARIABLE = "XDG_ACTIVATION_TOKEN"
"""Wayland lets a window come forward only with the token that the new launch was given."""
NO_ANSWER = "The window is already open, but it does not answer."


class Summons(NamedTuple):
    query: str | None = None
    quick: bool = False
    """For the quick search, in place of the full window."""
    chosen: str | None = None
    """The `result_id` of a result that the quick search is to open."""


def result_id(address: Address) -> str:
    return json.dumps([str(address.path), address.member])


def window_address(home: Home) -> str:
    """The name of the window's socket."""
    with suppress(OSError):
        return home.window_address_file.read_text("utf-8", "replace")
    return ""


def summon(home: Home, summons: Summons) -> bool:
    """False if no window is listening."""
    message = summons._asdict() | {"token": os.environ.get(TOKEN_VARIABLE)}
    line = f"{json.dumps(message)}\n".encode()
    try:
        return system.ask_window(window_address(home), line, PATIENCE_SECONDS)
    except TimeoutError:
        raise TimeoutError(NO_ANSWER) from None
    except (OSError, ValueError):
        return False
