import os
import subprocess
import sys

import pytest

from desktop_search.cli.main import COMMANDS
from desktop_search.settings.home import HOME_VARIABLE


def test_help_lists_every_command(cli, home):
    ran = cli(home, "--help")
    assert ran.status == 0 and all(f"\n  {name} " in ran.out for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(cli, home, name):
    ran = cli(home, name, "-h")
    assert ran.status == 0 and ran.out.startswith(f"usage: desktop-search {name} ")


def test_json_may_come_before_the_command(cli, home):
    assert cli(home, "--json", "status").json["folders"] == []


def test_the_version(cli, home):
    name, version = cli(home, "--version").out.split()
    assert name == "desktop-search" and version[0].isdigit()


@pytest.mark.parametrize(("word", "advice"), [("serach", "Did you mean search?"), ("zz", "status")])
def test_an_unknown_command_gets_advice(cli, home, word, advice):
    assert advice in cli(home, word).refusal(2)


@pytest.mark.parametrize("words", [["search", "a"], ["status"], ["index"], ["add", "."]])
def test_a_mistake_in_the_settings_is_named_and_left_alone(cli, home, words):
    home.create()
    home.settings_file.write_text("version = 1\nb = 7\n")
    assert "line 2: b must be between 0 and 1" in cli(home, *words).refusal(1)
    assert home.settings_file.read_text() == "version = 1\nb = 7\n"


def test_a_damaged_index_gets_one_line(cli, home):
    home.create()
    home.index_file.write_bytes(b"not a database" * 500)
    assert "The index is damaged" in cli(home, "search", "a").refusal(1)


def test_a_fault_of_our_own_gets_one_line_and_a_log(cli, home, monkeypatch):
    monkeypatch.setattr("desktop_search.cli.commands.status.run", lambda *_: 1 / 0)
    log = home.log_folder / "last-failure.log"
    assert str(log) in cli(home, "status").refusal(1)
    assert "Traceback" in log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always use Unicode for names")
def test_a_locale_that_cannot_name_a_folder_is_given_as_the_cause(home):
    home.create()
    home.settings_file.write_text('folders = ["/Müller"]', "utf-8")
    locale = {HOME_VARIABLE: str(home.data_folder), "LC_ALL": "C", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "desktop_search", "status"]
    ran = subprocess.run(command, env=os.environ | locale, capture_output=True, check=False)
    assert ran.returncode == 1 and ran.stderr.endswith(b"Set LC_ALL to a UTF-8 locale.\n")


@pytest.mark.parametrize(
    ("words", "query"),
    [(["-gas", "--limit", "3", "-5"], "-gas -5"), (["a", "--", "--k1", "-h"], "a --k1 -h")],
)
def test_words_with_dashes_reach_the_query_unchanged(cli, home, words, query):
    assert cli(home, "search", "--json", *words).json["query"] == query


@pytest.mark.parametrize(
    ("flag", "message"), [("--k1", "not -1"), ("--limit", 'not "-1"'), ("--sort", "'-1'")]
)
def test_a_refused_value_with_a_dash_is_shown_as_typed(cli, home, flag, message):
    assert message in cli(home, "search", "a", flag, "-1").refusal(2)
