"""The real model, and copies of it with other files beside the weights."""

import json
import shutil
import sys

import numpy as np
import pytest

from desktop_search.embedding import model
from desktop_search.embedding.encoder import Encoder
from desktop_search.embedding.model import MeaningError, Pooling
from tests.meaning_model import model_folder


@pytest.fixture(scope="module")
def encoder():
    return Encoder(model_folder())


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(model_folder(), tmp_path / "model")


def write(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))


def test_a_paraphrase_is_closer_than_another_subject(encoder):
    query = encoder.query("time off when a relative dies")
    assert np.linalg.norm(query) == pytest.approx(1)
    assert query @ encoder.passage("Bereavement leave is three paid days.") > 0.35
    assert query @ encoder.passage("Whisk the eggs with the sugar.") < 0.15


@pytest.mark.parametrize("text", ["", "\0", "caf\udce9", "長い" * 20_000], ids=len)
def test_any_text_has_a_vector_and_always_the_same(encoder, text):
    first = encoder.passage(text)
    encoder.passage("Something else in between.")
    assert first.shape == (384,)
    assert np.array_equal(first, encoder.passage(text))


def test_pooling_length_and_prefixes_come_from_the_models_files(encoder, folder):
    write(folder, "1_Pooling/config.json", {"pooling_mode_cls_token": True})
    write(folder, "sentence_bert_config.json", {"max_seq_length": 6})
    write(folder, "config_sentence_transformers.json", {"prompts": {"query": "query: "}})
    other = Encoder(folder)
    assert other.identity != encoder.identity
    assert other.passage("red door") @ encoder.passage("red door") < 0.9
    assert np.array_equal(other.query("a b e"), other.query("a b f"))
    assert not np.array_equal(other.passage("a b c d e"), other.passage("a b c d f"))
    assert not np.array_equal(other.passage("a b c d"), other.passage("a b c f"))
    assert np.array_equal(other.query("door"), other.passage("query: door"))


@pytest.mark.parametrize(
    ("config", "pooling"),
    [
        ({}, Pooling.MEAN),
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, Pooling.MEAN),
        ({"pooling_mode_max_tokens": True}, Pooling.MAX),
        ({"pooling_mode_lasttoken": True}, Pooling.LAST),
        ({"pooling_mode": "cls"}, Pooling.CLS),
    ],
)
def test_both_forms_of_the_pooling_file_are_read(tmp_path, config, pooling):
    write(tmp_path, "1_Pooling/config.json", config)
    assert model.read_recipe(tmp_path).pooling is pooling


def test_a_copy_of_a_model_has_its_identity(encoder, folder):
    assert Encoder(folder).identity == encoder.identity


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer.json", None, "it has no tokenizer.json"),
        ("onnx/model_quantized.onnx", None, "no weights in ONNX format"),
        ("onnx/model_quantized.onnx", "version https://git-lfs", "Protobuf"),
        ("config.json", "{", "its config.json is not valid JSON"),
        ("1_Pooling/config.json", {"pooling_mode": "weightedmean"}, "weightedmean, is not"),
        ("modules.json", [{"type": "sentence_transformers.models.Dense"}], "its last layer"),
    ],
)
def test_a_broken_model_gets_one_line_with_cause_and_remedy(folder, capfd, name, content, cause):
    (folder / name).unlink() if content is None else write(folder, name, content)
    with pytest.raises(MeaningError, match=f"^[^\n]*{cause}[^\n]*--model.$"):
        Encoder(folder)
    assert capfd.readouterr() == ("", "")


def test_weights_that_changed_since_their_download_are_refused(folder):
    weights = model.weights_of(folder)
    write(folder, model.CHECKSUMS, {"onnx/model_quantized.onnx": model.sha256_of(weights)})
    Encoder(folder)
    with weights.open("r+b") as file:
        file.seek(3_000_000)
        file.write(bytes(1000))
    with pytest.raises(MeaningError, match="has changed since it was downloaded"):
        Encoder(folder)


def test_without_the_libraries_it_says_what_to_install(monkeypatch, folder):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(MeaningError, match=r"needs onnxruntime.*pip install onnxruntime"):
        Encoder(folder)
