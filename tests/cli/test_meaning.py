"""The command `meaning`, against a hub on this computer that serves the real model."""

import json
import os
import subprocess
import sys

import pytest

from desktop_search.embedding import model, setup
from desktop_search.embedding.model import MeaningError
from desktop_search.settings.file import load
from desktop_search.settings.values import DEFAULT_MEANING_MODEL
from tests.meaning_model import model_folder, serving_hub

LIBRARIES = {"onnxruntime", "tokenizers", "huggingface_hub"}
FILES = {
    "Leave.txt": "Bereavement leave: staff get five paid days after a death in the family.",
    "Soup.txt": "Simmer the lentils with onion and cumin.",
}
WITNESS = """
import os, sys

def witness(event, details):
    if event == "import" or event.startswith("socket."):
        with open(os.environ["WITNESS"], "a") as log:
            print(details[0] if event == "import" else event, file=log)

sys.addaudithook(witness)
"""


hub = pytest.fixture(serving_hub)


def test_on_says_what_it_downloads_and_needs_the_hub_only_once(cli, home, hub):
    ran = cli(home, "meaning", "on")
    assert f"Downloading {DEFAULT_MEANING_MODEL} (24 MB) from 127.0.0.1:" in ran.err
    assert (ran.status, load(home).meaning) == (0, True)
    assert not [path for path in hub.asked if path.endswith("/model.onnx")]
    hub.asked.clear()
    assert cli(home, "meaning", "off", "--json").json["meaning"] is False
    assert cli(home, "meaning", "on", "--json").json["meaning"] is True
    assert hub.asked == []


def test_a_cancelled_download_leaves_nothing(home, hub):
    class Cancelled(MeaningError):
        pass

    def on_progress(received, total):
        seen.append(received / total)
        if received > 2_000_000:
            raise Cancelled("cancelled")

    seen, needed = [], setup.needed_download(DEFAULT_MEANING_MODEL, home.data_folder)
    with pytest.raises(Cancelled):
        setup.install(needed, home.data_folder, on_progress)
    assert seen == sorted(seen) and seen[0] == 0 and seen[-1] < 0.1
    assert list((home.data_folder / "models").iterdir()) == []


def test_a_download_that_breaks_off_goes_on_and_clears_what_a_killed_one_left(cli, home, hub):
    models = home.data_folder / "models"
    (models / ".download-killed").mkdir(parents=True)
    hub.breaks = 1
    assert cli(home, "meaning", "on").status == 0
    assert (hub.breaks, [each.name for each in models.iterdir()]) == (0, [model_folder().name])


def test_on_downloads_damaged_weights_again(cli, home, hub):
    cli(home, "meaning", "on")
    weights = model.weights_of(model.locate(DEFAULT_MEANING_MODEL, home.data_folder))
    sound = weights.read_bytes()
    weights.write_bytes(sound[:3_000_000] + bytes(1000) + sound[3_001_000:])
    assert "Downloading" in cli(home, "meaning", "on").err
    assert weights.read_bytes() == sound


def test_each_failure_is_one_line_and_leaves_it_off(cli, home, hub, tmp_path):
    def refusal(name):
        return cli(home, "meaning", "on", "--model", name).refusal(1)

    assert "has no public model no/such" in refusal("no/such")
    assert "has no weights in ONNX format" in refusal("some/torch")
    assert "neither a folder nor a model's name" in refusal(tmp_path / "absent")
    assert "it has no tokenizer.json" in refusal(tmp_path)
    hub.spoil = lambda body: body[:3_000_000] + bytes(len(body[3_000_000:]))
    assert "arrived damaged" in cli(home, "meaning", "on").err
    hub.shutdown()
    hub.server_close()
    assert "Check the connection" in refusal(DEFAULT_MEANING_MODEL)
    assert not load(home).meaning
    assert list((home.data_folder / "models").iterdir()) == []


@pytest.fixture
def witnessed(home, tmp_path):
    """Runs the real command. Gives its JSON, and the imports and socket calls of every process."""
    (folder := tmp_path / "Documents").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    (tmp_path / "sitecustomize.py").write_text(WITNESS)
    log = tmp_path / "witness.log"
    variables = {"DESKTOP_SEARCH_HOME": home.data_folder, "WITNESS": log, "PYTHONPATH": tmp_path}

    def run(*words):
        log.write_text("")
        command = [sys.executable, "-m", "desktop_search", *words, "--json"]
        env = os.environ | {name: str(value) for name, value in variables.items()}
        done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, check=True)
        events = set(log.read_text().split())
        return json.loads(done.stdout), events | {event.partition(".")[0] for event in events}

    return run


def test_while_it_is_off_none_of_its_libraries_is_imported(witnessed):
    for words in (["index", "Documents"], ["search", "lentils"]):
        _, events = witnessed(*words)
        assert "numpy" in events
        assert not events & LIBRARIES


def test_while_it_is_on_indexing_and_searching_open_no_connection(witnessed, cli, home):
    cli(home, "meaning", "on", "--model", model_folder())
    status, indexing = witnessed("index", "Documents")
    reply, searching = witnessed("search", "time off when relative dies")
    assert (status["pending_meaning"], status["warnings"]) == (0, [])
    (result,) = reply["results"]
    (part,) = (part for part in result["parts"] if part["kind"] == "meaning")
    assert part["passage"] == FILES[result["name"]] == FILES["Leave.txt"]
    assert 0.3 < part["similarity"] < 1
    for events in (indexing, searching):
        assert events & LIBRARIES == {"onnxruntime", "tokenizers"}
        if os.name == "nt":  # There, `platform.system` asks for this computer's own name.
            events.discard("socket.gethostname")
        assert not [event for event in events if event.startswith("socket.")]
    without = cli(home, "search", "time off when relative dies", "--no-meaning", "--json")
    assert without.json["results"] == []
