import json
import shutil
import sys

import pytest

from desktop_search.ui.desktop.applications import applications_for, open_at_page

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("gio"), reason="It needs Linux's gio"
)


@pytest.fixture
def desktop(tmp_path, monkeypatch, qtbot):
    """Installs entries. Their program, VIEWER, notes its arguments, and `started` returns them."""
    for variable in ("XDG_DATA_HOME", "XDG_DATA_DIRS", "XDG_CONFIG_HOME", "XDG_CONFIG_DIRS"):
        monkeypatch.setenv(variable, str(tmp_path))
    noted, viewer = tmp_path / "noted", tmp_path / "viewer"
    viewer.write_text(
        f"#!{sys.executable} -S\nimport json, os, sys\n"
        f"open('{noted}~', 'w').write(json.dumps(sys.argv[1:])); os.rename('{noted}~', '{noted}')"
    )
    viewer.chmod(0o700)

    def install(entries, associations=""):
        for name, lines in entries.items():
            file = tmp_path / "applications" / f"{name}.desktop"
            file.parent.mkdir(parents=True, exist_ok=True)
            lines = lines.replace("VIEWER", str(viewer))
            file.write_text(f"[Desktop Entry]\nType=Application\nName={file.stem}\n{lines}\n")
        ids = "".join(f"{name.replace('/', '-')}.desktop;" for name in entries)
        cache = f"[MIME Cache]\napplication/pdf={ids}\n"
        (tmp_path / "applications/mimeinfo.cache").write_text(cache)
        (tmp_path / "mimeapps.list").write_text(associations)

    def started():
        qtbot.waitUntil(noted.exists)
        return json.loads(noted.read_text())

    install.started, install.file = started, tmp_path / "-a $(b) %f {}.pdf"
    return install


def test_the_desktop_says_which_programs_suit_and_starts_them(desktop):
    desktop(
        {
            "plain": "Exec=VIEWER %f",
            "kde/chosen": "Exec=VIEWER -qwindowtitle %c %U",
            "unwanted": "Exec=VIEWER %f",
            "uninstalled": "Exec=VIEWER %f\nTryExec=/no/such/program",
        },
        "[Default Applications]\napplication/pdf=kde-chosen.desktop\n"
        "[Removed Associations]\napplication/pdf=unwanted.desktop\n",
    )
    chosen, plain = applications_for([desktop.file])
    assert (chosen.name, plain.name) == ("chosen", "plain")
    chosen.open([desktop.file])
    assert desktop.started() == ["-qwindowtitle", "chosen", str(desktop.file)]


@pytest.mark.parametrize(
    ("name", "command", "expected"),
    [
        ("okular", "env A=b VIEWER %U", "--page=3|{path}"),
        ("org.gnome.Evince", "VIEWER run @@u %U @@", "run|--page-index=3|@@u|{path}|@@"),
        ("mupdf", "VIEWER", "{path}|3"),
        ("firefox_firefox", "VIEWER %u", "{url}#page=3"),
    ],
)
def test_a_pdf_opens_at_its_page_however_the_viewer_is_started(desktop, name, command, expected):
    desktop({name: f"Exec={command}"})
    assert open_at_page(desktop.file, 3)
    expected = expected.format(path=desktop.file, url=desktop.file.as_uri())
    assert desktop.started() == expected.split("|")


def test_with_an_unknown_viewer_or_no_gio_the_page_is_left_to_the_caller(desktop, monkeypatch):
    desktop({"unknown": "Exec=true %f"})
    assert not open_at_page(desktop.file, 3)
    monkeypatch.setenv("PATH", "")
    assert not open_at_page(desktop.file, 3) and applications_for([desktop.file]) == []
