import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import hypothesis
import pytest
from hypothesis import strategies as st

from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.settings import file
from desktop_search.settings.file import SettingsError, load, update
from desktop_search.settings.home import Home
from desktop_search.settings.values import Folder, SavedSearch, Settings


def write(home, content):
    home.create()
    home.settings_file.write_bytes(content.encode() if isinstance(content, str) else content)


def read(home):
    return home.settings_file.read_bytes().decode()


def change(home, **values):
    ranking = {name: values.pop(name) for name in Parameters.__slots__ if name in values}
    return update(home, lambda s: replace(s, ranking=replace(s.ranking, **ranking), **values))


def test_no_file_gives_the_defaults_and_writes_nothing(home):
    assert load(home) == Settings()
    assert not home.settings_folder.exists()


def test_the_first_file_holds_every_setting_with_comments(home):
    assert change(home) == load(home) == Settings()
    assert all(name in read(home) for name in Settings.__slots__ + Parameters.__slots__)
    assert read(home).count("\n# ") > 15


def test_loading_does_not_import_what_only_writing_needs(home):
    change(home)
    code = f"""
import sys
from desktop_search.settings import file, home
file.load(home.Home.at({str(home.settings_folder)!r}))
print([name for name in ("tomlkit", "filelock") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_file_from_notepad_loads_and_keeps_its_line_ends(home):
    write(home, "\ufeff# café\r\nk1 = 2\r\n")
    assert change(home, b=0.5) == Settings(ranking=Parameters(k1=2.0, b=0.5))
    assert read(home).count("\n") == read(home).count("\r\n") == 4


def test_folders_are_written_as_people_would(home, user_folder):
    write(home, 'folders = ["~/A/", { path = "~/B", read_images = true }, "~/B/../A"]')
    a, b = Folder(user_folder / "A"), Folder(user_folder / "B", read_images=True)
    assert load(home).folders == (a, b)
    assert change(home, folders=(b,)).folders == (b,)


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("b = 0.5\nk1 = = 2\n", 2, "invalid value"),
        ("b = 0.5\nb = 0.6\n", 2, "given twice"),
        ('b = 0.5\ntheme = "dark', 2, "unterminated string"),
        ('\nfolders = ["C:\\Users\\Ana"]\n', 2, "single quotes"),
        ("# b = 7\n\nb = 7\nk1 = 1\n", 3, "b must be between 0 and 1, not 7"),
        ('b = 0.5\r\nk1 = "high"\r\n', 2, "k1 must be a number, not 'high'"),
        ("k1 = nan", 1, "finite"),
        ('b = 1\nexcludes = ["Private/"]\n', 2, "did you mean exclude?"),
        ("K1 = 2", 1, "did you mean k1?"),
        ('folders = [\n"~/a",\n{ path = "~", hide-offline = true },\n]', 3, "mean hide_offline?"),
        ('[weights]\nname = 1\nsynonyms = [["a", "b"]]\n', 3, "move it above"),
        ("[other]\nname = 1\n[weights]\ntitle = 1\nname = -1\n", 5, "name must be a finite"),
        ("b = 1\nweights = 3\n", 2, "weights must be a table"),
        ('languages = [\n"english",\n# x\n"elvish",\n"german"]\n', 4, "elvish"),
        ('synonyms = [\n["a", "b"],\n[\n"c",\n4,\n],\n]\n', 5, "must be text, not 4"),
        ('folders = [\n"~",\n"Documents",\n]\n', 3, "full path"),
        ('folders = [\n"~",\n"~",\n"~/a",\n7,\n]\n', 5, "not 7"),
        ('folders = ["~/\\u0000"]', 1, "full path"),
        ('[[folders]]\npath = "~"\n[[folders]]\nread_images = true\n', 3, "with a path"),
        ('note = """\nk1 = 1\n"""\nk1 = -1\n', 4, "k1 must be"),
        ('\nversion = "one"\n', 2, "whole number"),
        ("\nversion = 4\nk1 = 'a new kind'\n", 2, "newer version"),
        (b"b = 1\n# caf\xe9\n", 2, "save the file as UTF-8"),
        ("b = 1".encode("utf-16"), 1, "save the file as UTF-8"),
    ],
)
def test_a_mistake_names_its_line_and_is_never_overwritten(home, text, line, problem):
    write(home, text)
    before = home.settings_file.read_bytes()
    for attempt in (load, lambda home: change(home, paused=True)):
        with pytest.raises(SettingsError) as caught:
            attempt(home)
        assert str(caught.value).startswith(f"{home.settings_file}, line {line}: ")
        assert problem in str(caught.value)
        assert "\n" not in str(caught.value)
    assert home.settings_file.read_bytes() == before


def test_a_home_that_is_a_file_gives_a_message(home):
    home.settings_folder.touch()
    with pytest.raises(SettingsError, match="could not be saved"):
        change(home, paused=True)


def test_comments_and_unknown_keys_survive(home, user_folder):
    text = """\
version = 3
k1 = 1.2  # suits my notes
colour = "green"
exclude = [
    # Too noisy
    "*.log",  # from the server
    "*.old",
    "*.iso",
]

[[folders]]
path = "~/Vault"  # encrypted
hide_offline = false
label = "mine"

[weights]
name = 1.0  # names matter
"""
    write(home, text)
    change(
        home,
        k1=2.5,
        exclude=("*.log", "*.iso"),
        folders=(Folder(user_folder / "Vault", hide_offline=True),),
        weights=Weights(name=3.0),
    )
    for old, new in [("1.2", "2.5"), ('    "*.old",\n', ""), ("false", "true"), ("1.0", "3.0")]:
        text = text.replace(old, new)
    assert read(home) == text


@pytest.mark.parametrize("end", [" # last\n", "\n# last\n", ", # last\n"])
def test_an_entry_is_added_after_a_closing_comment(home, end):
    write(home, f"exclude = [\n'a', 'b'{end}]")
    assert change(home, exclude=("a", "b", "c")).exclude == ("a", "b", "c")
    assert "# last\n" in read(home)


def test_an_old_file_is_migrated_when_read_and_saved_so_when_changed(home, monkeypatch):
    monkeypatch.setattr(file, "VERSION", 2)
    monkeypatch.setitem(file.MIGRATIONS, 1, lambda data: data.update(k1=data.pop("saturation")))
    write(home, "version = 1\nsaturation = 0.9\n")
    assert load(home).ranking.k1 == 0.9
    change(home, b=0.1)
    assert read(home) == "version = 2\nk1 = 0.9\nb = 0.1\n"


def test_processes_lose_no_change(home):
    code = f"""
from dataclasses import replace
from desktop_search.settings import file, home
for _ in range(5):
    file.update(
        home.Home.at({str(home.settings_folder)!r}),
        lambda s: replace(s, ranking=replace(s.ranking, k1=s.ranking.k1 + 1)),
    )
"""
    processes = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert load(home).ranking.k1 == Settings().ranking.k1 + 15


def tuples(entries, **options):
    return st.lists(entries, max_size=4, **options).map(tuple)


TOP = Path(Path.cwd().anchor, "not on this disk")
texts = st.text("ab\"'\\#[]\n\r\t\x00\x1b\x7f\u2028é😀", max_size=4)
paths = st.sampled_from([TOP / name for name in ("a", "b", "c d", "100%41", "caf\udce9", "日本")])
any_settings = st.builds(
    Settings,
    folders=tuples(st.builds(Folder, paths, st.booleans()), unique_by=lambda folder: folder.path),
    exclude=tuples(texts),
    ranking=st.builds(
        Parameters, k1=st.floats(0, 1e300), weights=st.builds(Weights, recency=st.floats(0, 5))
    ),
    synonyms=tuples(tuples(texts)),
    paused=st.booleans(),
    saved_searches=tuples(st.builds(SavedSearch, texts, texts)),
)
STARTS = [
    "",
    "# mine",
    "exclude = [ # why\n  'a', 'b' # last\n]\nweights = { name = 2 }\nfolders = [ ]",
    "weights.name = 2\nexclude = [\n  'a',\n  'b'\n  # end\n]\n[mine]\nk1 = 'x'",
    "[[folders]]\npath = '~'\n[[saved_searches]]\nname = 'a'\nquery = 'b'\n[weights]\nname = 1",
    "[[folders]]\npath = '~'\n[weights]\nname = 1\n[[folders]]\npath = '~/b'",
]


@pytest.mark.parametrize("start", STARTS)
@hypothesis.settings(max_examples=12, derandomize=True, deadline=None, database=None)
@hypothesis.given(series=st.lists(any_settings, min_size=2, max_size=3))
def test_whatever_is_saved_loads_again(start, series):
    with tempfile.TemporaryDirectory() as folder:
        home = Home.at(folder)
        write(home, start)
        for settings in series:
            update(home, lambda _, settings=settings: settings)
            assert load(home) == settings


OLD_WEIGHTS = (
    "name = 0.5\nfolder = 0.15\ntitle = 0.3\npeople = 0.3\nproximity = 1.0\nrecency = 0.0\n"
)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (OLD_WEIGHTS, Weights()),
        ("name = 0.5\n", Weights()),
        (
            OLD_WEIGHTS.replace("recency = 0.0", "recency = 1"),
            Weights(recency=0.2),
        ),
    ],
)
def test_weights_that_were_never_changed_follow_the_defaults(home, written, expected):
    write(home, f"version = 1\n[weights]\n{written}")
    assert load(home).ranking.weights == expected
    change(home, b=0.1)
    assert load(home).ranking.weights == expected
    assert "version = 3" in read(home)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("name = 3.0\ntitle = 1\nfolder = 2.5\nrecency = 0.0\nmeaning = 4.0\n", Weights()),
        (
            "name = 6\ntitle = 1.0\nfolder = 0\nmeaning = 1\n",
            Weights(name=20, folder=0, meaning=0.15),
        ),
    ],
)
def test_weights_of_version_2_keep_their_proportions(home, written, expected):
    write(home, f"version = 2\n[weights]\n{written}")
    assert load(home).ranking.weights == expected


def test_the_old_default_weights_can_be_chosen_again(home):
    write(home, f"version = 3\n[weights]\n{OLD_WEIGHTS}")
    assert load(home).ranking.weights.name == 0.5
