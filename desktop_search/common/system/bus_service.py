"""Answers method calls on the D-Bus session bus."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from jeepney import HeaderFields, MessageType, message_bus, new_error, new_method_return
from jeepney.io.blocking import open_dbus_connection

from desktop_search.common.errors import UserError, describe
from desktop_search.common.system.interface import Methods

IDLE_SECONDS = 600
"""The service then ends. The bus starts it again for the next call."""


def serve(name: str, methods: Methods, is_needed: Callable[[], bool]) -> None:
    try:
        bus = open_dbus_connection()
    except (KeyError, OSError, ValueError, RuntimeError) as cause:
        raise UserError("There is no D-Bus session to serve.") from cause
    with bus, suppress(ConnectionError):  # The bus ends when the user logs out.
        # Waiting for the reply would lose the call that started the service.
        bus.send(message_bus.RequestName(name))
        while True:
            try:
                call = bus.receive(timeout=IDLE_SECONDS)
            except TimeoutError:
                if is_needed():
                    continue
                return
            if call.header.message_type == MessageType.method_call:
                bus.send(_reply(call, methods))


def _reply(call: Any, methods: Methods) -> Any:
    if not (method := methods.get(call.header.fields[HeaderFields.member])):
        return new_error(call, "org.freedesktop.DBus.Error.UnknownMethod")
    signature, function = method
    try:
        answer = function(*call.body)
    except Exception as error:  # One bad call must not end the service.
        message = ascii(describe(error) or error)
        return new_error(call, "org.freedesktop.DBus.Error.Failed", "s", (message,))
    return new_method_return(call, signature, (answer,)) if signature else new_method_return(call)
