import os
import zipfile
from pathlib import Path

import pytest

from desktop_search.settings.exclusions import OWN_DATA, Exclusions
from desktop_search.settings.rules import Rule, rule_for_path
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, Folder, Settings


@pytest.fixture
def rule(tmp_path, home):
    """The rule for a path below tmp_path, which ends in / if it is a folder."""

    def find(path, exclude=DEFAULT_EXCLUSIONS, roots=("",)):
        folders = tuple(Folder(tmp_path / root) for root in roots)
        exclusions = Exclusions(Settings(folders=folders, exclude=tuple(exclude)), home)
        return exclusions.rule_for(str(tmp_path / path), path.endswith("/"))

    return find


def test_the_defaults_exclude_clutter_and_secrets(rule):
    expected = {
        ".profile": ".*",
        ".config/app/notes.txt": ".*",
        "code/.git/config": ".git/",
        "web/node_modules/a/README.md": "node_modules/",
        "a/__pycache__/": "__pycache__/",
        "$Recycle.Bin/old.docx": "$RECYCLE.BIN/",
        "~$report.docx": "~$*",
        "~WRL0001.TMP": "*.tmp",
        ".~lock.report.odt#": ".~lock.*",
        "notes.txt~": "*~",
        "#notes.txt#": r"\#*#",
        "manual.pdf.crdownload": "*.crdownload",
        "backup/id_ed25519": "id_ed25519*",
        "Passwords.KDBX": "*.kdbx",
    }
    assert {path: rule(path) for path in expected} == expected


def test_the_defaults_leave_ordinary_names(rule):
    paths = ["build/plan.txt", "CVs/ana.pdf", "env/report.md", "tmp/a.txt", "cache of letters/"]
    paths += ["#1 fan.txt", "~ideas.txt", "keys.txt", "node_modules", "target/", "Trash/days.txt"]
    assert [path for path in paths if rule(path)] == []


def test_a_virtual_environment_of_any_name(rule, tmp_path):
    (tmp_path / "py311").mkdir()
    assert rule("py311/lib/a.py") is None
    (tmp_path / "py311/pyvenv.cfg").touch()
    assert rule("py311/lib/a.py") == "has:pyvenv.cfg"
    assert rule("py311/lib/a.py", [*DEFAULT_EXCLUSIONS, "!py311"]) is None


def test_a_keynote_presentation_is_not_a_key(rule, tmp_path):
    (tmp_path / "server.key").write_text("-----BEGIN PRIVATE KEY-----\n")
    (tmp_path / "large.key").write_bytes(bytes(100_000))
    with zipfile.ZipFile(tmp_path / "talk.key", "w") as archive:
        archive.writestr("Index/Document.iwa", "")
    assert rule("server.key") == rule("gone.key") == "*.key"
    assert rule("talk.key") is rule("large.key") is rule("bundle.key/index.apxl") is None


def test_the_folders_of_a_maildir_are_not_hidden(rule, tmp_path):
    for folder in (".Sent/cur", ".Sent/new", ".Trash/cur", ".Trash/new", ".other/new"):
        (tmp_path / "Mail" / folder).mkdir(parents=True)
    assert rule("Mail/.Sent/cur/17.host") is None
    assert rule("Mail/.Trash/cur/17.host") == ".Trash/"
    assert rule("Mail/.other/new/17.host") == ".*"


@pytest.mark.parametrize(
    ("rules", "excluded", "included"),
    [
        (["*.LOG"], ["a.log", "x/B.Log", "x.log/a"], ["a.logs", "log"]),
        (["old/"], ["old/", "x/old/a"], ["old", "older/"]),
        (["/old"], ["old", "old/a"], ["x/old"]),
        (["/*/**"], ["a/b"], ["a"]),
        (["./old"], ["old"], ["x/old"]),
        (["tax/20*"], ["Tax/2019/a"], ["x/tax/2019", "tax/x/2019"]),
        (["**/tax/*.pdf"], ["tax/a.pdf", "x/y/tax/a.pdf"], ["tax/x/a.pdf"]),
        (["a/**/b"], ["a/b", "a/x/y/b"], ["b", "x/a/b"]),
        (["a/**", "!a/keep"], ["a/b", "a/keep/c"], ["a/", "a/keep/"]),
        (["*draft*"], ["my draft 2.md"], ["daft.md"]),
        (["[a-c]?[^0-9]"], ["b1x"], ["b11", "d1x"]),
        (["*.log", "!keep.log"], ["a.log"], ["keep.log"]),
        (["!keep.log", "*.log"], ["keep.log"], ["a.txt"]),
        (["old/", "!old/keep"], ["old/keep"], ["keep"]),
        (["*", "!*/", "!*.pdf"], ["x/a.txt"], ["x/a.pdf"]),
        (["", " ", "#a", "!", "/", ".", "has:", "[", "[z-a]", r"\!b"], ["[", "!b"], ["#a", "a/"]),
    ],
)
def test_rules_read_as_in_gitignore(rule, rules, excluded, included):
    assert [path for path in excluded + included if rule(path, rules)] == excluded


def test_a_rule_can_name_one_place(rule, user_folder):
    assert rule(f"{user_folder.name}/Private/a", ["~/Private"]) == "~/Private"
    assert rule("Private/a", ["~/Private"]) is None
    place = rule_for_path(user_folder / ".notes [1]")
    assert rule(f"{user_folder.name}/.notes [1]/a", [place]) == place
    assert rule(f"{user_folder.name}/.notes [1]/a", [".*", f"!{place}"]) is None
    assert rule(f"{user_folder.name}/.notes 1/a", [place]) is None


def test_an_added_folder_is_indexed_whatever_its_name_or_place(rule):
    roots = ("", ".hidden/node_modules")
    assert rule(".hidden/node_modules/a.txt", roots=roots) is None
    assert rule(".hidden/node_modules/", roots=roots) is None
    assert rule(".hidden/node_modules/.a", roots=roots) == ".*"
    assert rule(".hidden/a.txt", roots=roots) == ".*"


def test_own_data_is_excluded_whatever_the_rules(rule):
    assert rule("home/index.sqlite", ["!*"]) == OWN_DATA
    assert rule("home/index.sqlite", roots=["home"]) == OWN_DATA
    assert rule("home/sample/a.txt", roots=["", "home/sample"]) is None
    assert rule("home2/index.sqlite") is None


def test_the_innermost_root(home, tmp_path):
    top, outer, inner = map(Folder, (Path(tmp_path.anchor), tmp_path / "a", tmp_path / "a/b"))
    exclusions = Exclusions(Settings(folders=(outer, inner)), home)
    paths = ("a", "a/bc", "a/b/c", "ab")
    roots = [exclusions.root_of(str(tmp_path / path)) for path in paths]
    assert roots == [outer, outer, inner, None]
    whole_disk = Exclusions(Settings(folders=(top,)), home)
    assert whole_disk.root_of(str(tmp_path)) == top
    assert whole_disk.rule_for(str(top.path / ".a" / "b"), False) == ".*"


def test_a_scan_finds_what_the_full_check_allows(home, tmp_path):
    for path in ("a/b.txt", "a/b.tmp", "a/.c/d.txt", "e/pyvenv.cfg", "home/index.sqlite", ".f/g"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    exclusions = Exclusions(Settings(folders=(Folder(tmp_path), Folder(tmp_path / ".f"))), home)

    def scan(folder):
        root = str(exclusions.root_of(folder).path)
        for entry in list(os.scandir(folder)):
            if not exclusions.rule_for_entry(root, entry.path, entry.name, entry.is_dir()):
                yield from scan(entry.path) if entry.is_dir() else [Path(entry.path)]

    files = {path for path in tmp_path.rglob("*") if path.is_file()}
    allowed = {path for path in files if not exclusions.rule_for(str(path), False)}
    assert set(scan(str(tmp_path))) == allowed == {tmp_path / "a/b.txt", tmp_path / ".f/g"}


def test_the_defaults_exclude_programs_and_system_data(rule, tmp_path):
    (tmp_path / "Pages.app/Contents").mkdir(parents=True)
    expected = {
        "Pages.app/Contents/Resources/help.html": "*.app/",
        "src/com.example.app/Main.java": None,
        "Photos Library.photoslibrary/database/a.plist": "*.photoslibrary/",
        "System Volume Information/a.txt": "System Volume Information/",
    }
    assert {path: rule(path) for path in expected} == expected


def test_of_a_macs_library_only_cloud_drives_and_mail_are_indexed(rule, user_folder):
    library = f"{user_folder.name}/Library"
    assert rule(f"{library}/Novels/emma.epub") is None
    (user_folder / "Library/Application Support").mkdir(parents=True)
    for hidden in ("Application Support/a/b.txt", "Containers/", "notes.txt"):
        assert rule(f"{library}/{hidden}") == "~/Library/*"
    for kept in ("CloudStorage/Dropbox/a.txt", "Mobile Documents/a/b.txt", "Mail/V10/1.emlx"):
        assert rule(f"{library}/{kept}") is None
    assert rule(f"{library}/Mail/.DS_Store") == ".*"
    assert rule(f"{library}/Containers/a/b.txt", roots=[f"{library}/Containers"]) is None
    assert rule(f"{user_folder.name}/Work/Library/a.txt") is None


@pytest.mark.parametrize("form", ["p{}x", "p{}x*", "*.p{}x", "*p{}x*", "/p{}x/*.log", "/a/p{}x"])
def test_an_entry_is_tried_against_one_of_a_thousand_rules(rule, monkeypatch, form):
    tried, matches = [], Rule.matches
    monkeypatch.setattr(Rule, "matches", lambda *given: tried.append(1) or matches(*given))
    wanted, rules = form.format(500), [form.format(number) for number in range(1000)]
    assert (rule(wanted.replace("*", "b").lstrip("/"), rules), len(tried)) == (wanted, 1)


@pytest.mark.parametrize(
    ("rules", "is_let_in"),
    [
        (["!a.csv"], True),
        (["!*.csv"], True),
        (["!bank/"], False),
        (["*", "!*/", "!*.csv"], False),
        (["*", "!*/", "!a.csv"], True),
    ],
)
def test_only_a_rule_that_is_meant_for_it_lets_a_secret_in(home, tmp_path, rules, is_let_in):
    exclusions = Exclusions(Settings(folders=(Folder(tmp_path),), exclude=tuple(rules)), home)
    assert exclusions.lets_in(str(tmp_path / "bank" / "a.csv")) is is_let_in
