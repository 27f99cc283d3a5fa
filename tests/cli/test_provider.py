import json
import socket
import sys

import pytest

from desktop_search.common.documents import Address
from desktop_search.common.resources import RESOURCES
from desktop_search.settings.summons import result_id
from tests.desktops import needs, session_bus

if sys.platform == "linux":
    from jeepney import DBusAddress, DBusErrorResponse, new_method_call
    from jeepney.io.blocking import open_dbus_connection
    from jeepney.wrappers import unwrap_msg

GNOME, KDE = "org.gnome.Shell.SearchProvider2", "org.kde.krunner1"


def values_in(file):
    return dict(line.split("=", 1) for line in file.read_text().splitlines() if "=" in line)


@needs("dbus-daemon")
def test_the_bus_starts_the_service_and_both_desktops_find_and_open(
    cli, make_index, tmp_path, monkeypatch
):
    index = make_index({"caf\udce9.txt": "the boiler\nleaks", "b.txt": "boiler " + "word " * 50})
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    cli(index.home, "launcher")
    provider = values_in(next(RESOURCES.glob("share/gnome-shell/search-providers/*.ini")))
    runner = values_in(next(tmp_path.glob("krunner/dbusplugins/*.desktop")))
    assert (tmp_path / "applications" / provider["DesktopId"]).exists()
    packaged = values_in(next(RESOURCES.glob("share/dbus-1/services/*.service")))
    assert packaged["Name"] == provider["BusName"]
    places = {
        GNOME: (provider["ObjectPath"], provider["BusName"]),
        KDE: (runner["X-Plasma-DBusRunner-Path"], runner["X-Plasma-DBusRunner-Service"]),
    }

    def message(interface, method, signature, *body):
        return new_method_call(DBusAddress(*places[interface], interface), method, signature, body)

    def call(*parts):
        return unwrap_msg(bus.send_and_get_reply(message(*parts), timeout=60))[0]

    with session_bus(monkeypatch, tmp_path), open_dbus_connection() as bus:
        ids = call(GNOME, "GetInitialResultSet", "as", ["boil"])
        assert call(GNOME, "GetSubsearchResultSet", "asas", ids, ["xylophone"]) == []
        first, second = call(GNOME, "GetResultMetas", "as", ids)
        assert (first["description"], second["name"]) == (("s", "the boiler leaks"), ("s", "b.txt"))
        with pytest.raises(DBusErrorResponse):
            call(KDE, "Run", "ss", "no such id", "")
        best, other = call(KDE, "Match", "s", "boil")
        assert [best[0], other[0]] == ids and best[4] > other[4]

        with socket.socket(socket.AF_UNIX) as window:
            window.bind(address := f"\0{tmp_path.name}{id(window)}")
            window.listen()
            window.settimeout(60)
            index.home.window_address_file.write_text(address)
            bus.send(message(GNOME, "ActivateResult", "sasu", ids[0], ["boil"], 0))
            with window.accept()[0] as caller:
                summons = json.loads(caller.recv(4096))
                caller.sendall(b"\n")
    assert (summons["query"], summons["quick"]) == ("boil", True)
    assert summons["chosen"] == result_id(Address(index.root / "caf\udce9.txt"))
