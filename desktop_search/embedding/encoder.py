"""Runs a model."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_search.embedding import background, model
from desktop_search.embedding.model import Pooling

Vector = NDArray[np.float32]

_POOLED_OUTPUT = "sentence_embedding"
_MAX_CHARACTERS = 10_000  # far more than a model reads; it bounds the tokenizer's work
_ONLY_FATAL = 4  # onnxruntime would also print each error that it raises
_MAX_PIECES = 4
_RANDOM_LETTERS = "qzvk wxjfh bnmtpl ydcgrs ufkeq zoxwiv"


class Encoder:
    """Gives vectors of length 1. Threads may share it. Any call may raise `MeaningError`.

    Texts are never batched. A quantised model scales its numbers to the whole batch, so a text's
    vector would depend on the texts beside it. On a CPU, batches are no faster either.
    """

    def __init__(self, folder: Path) -> None:
        runtime, tokenizers = model.library("onnxruntime"), model.library("tokenizers")
        self._folder = folder
        weights = model.weights_of(folder)
        with self._blaming_model():
            self.recipe = model.read_recipe(folder)
            tokenizers.set_max_threads(1)
            tokenizer = tokenizers.Tokenizer.from_file(folder / model.TOKENIZER)
            tokenizer.padding = None
            tokenizer.truncation = tokenizers.Truncation(self.recipe.max_tokens)
            self._tokenizer = tokenizer.compile()

            options = runtime.SessionOptions()
            options.intra_op_num_threads = 1
            options.log_severity_level = _ONLY_FATAL
            self._session = runtime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self._output = self._choose_output()
            self.identity = self._hash(weights)
            """Equal for two encoders only if they give the same vectors."""
        self.query("test")

    def query(self, text: str) -> Vector:
        return self._encode(self.recipe.query_prefix + text)

    def passage(self, text: str) -> Vector:
        """A text that is too long for the model is read in pieces, whose vectors are averaged."""
        prefix, text = self.recipe.passage_prefix, _readable(text)
        pieces = min(len(self._tokens(prefix + text)) // self.recipe.max_tokens + 1, _MAX_PIECES)
        if pieces == 1:
            return self._encode(prefix + text)
        words, separator = (text.split(" "), " ") if text.count(" ") >= pieces else (text, "")
        cuts = (len(words) * number // pieces for number in range(pieces + 1))
        texts = (separator.join(words[start:stop]) for start, stop in pairwise(cuts))
        total = np.sum([self._encode(prefix + each) for each in texts], axis=0)
        unit: Vector = total / np.linalg.norm(total)
        return unit

    def reads_as_language(self, text: str) -> bool:
        """Whether the tokenizer finds whole words in it, and not just scraps of them."""
        return self._bytes_per_token(text) >= self._least_bytes_per_token

    @cached_property
    def background(self) -> NDArray[np.float32]:
        """The vectors of passages on unrelated subjects, in rows."""
        return np.array([self.passage(text) for text in background.PASSAGES])

    @cached_property
    def _least_bytes_per_token(self) -> float:
        """Halfway between prose and random letters, since tokenizers differ in both."""
        prose = self._bytes_per_token(" ".join(background.PASSAGES))
        return (prose + self._bytes_per_token(_RANDOM_LETTERS)) / 2

    def _bytes_per_token(self, text: str) -> float:
        ids = self._tokens(text, special=False)
        known = self._tokenizer.decode(ids) + " "  # without its unknown tokens
        return len(known.encode()) / max(len(ids), 1)

    def _tokens(self, text: str, special: bool = True) -> list[int]:
        """With `special`, also those that the model expects around a text."""
        with self._blaming_model():
            encode = self._tokenizer.encode
            return list(encode(_readable(text), add_special_tokens=special, truncation=None).ids)

    def _choose_output(self) -> str:
        outputs: list[str] = [each.name for each in self._session.get_outputs()]
        if _POOLED_OUTPUT in outputs:
            return _POOLED_OUTPUT
        if outputs[0] == "logits":
            raise ValueError("it is not an embedding model")
        if self.recipe.has_dense_layer:
            raise ValueError("its last layer is missing from the ONNX file")
        return outputs[0]

    def _hash(self, weights: Path) -> str:
        digest = hashlib.sha256(ascii(list(map(str, astuple(self.recipe)))).encode())
        # Large weights continue in a second file, such as model.onnx_data.
        for path in (
            self._folder / model.TOKENIZER,
            *sorted(weights.parent.glob(f"{weights.name}*")),
        ):
            digest.update(bytes.fromhex(model.verified_sha256(self._folder, path)))
        return digest.hexdigest()

    def _encode(self, text: str) -> Vector:
        with self._blaming_model():
            ids = np.array([self._tokenizer.encode(_readable(text)).ids], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
                "position_ids": np.arange(ids.size, dtype=np.int64)[None],
            }
            feed = {name: inputs[name] for name in self._inputs if name in inputs}
            output = self._session.run([self._output], feed)[0][0].astype(np.float32)
            vector = output if output.ndim == 1 else _pool(output, self.recipe.pooling)
            length = np.linalg.norm(vector)
            if vector.ndim != 1 or not 0 < length < np.inf:
                raise ValueError("its output is not a vector")
        unit: Vector = vector / length
        return unit

    @contextmanager
    def _blaming_model(self) -> Iterator[None]:
        try:
            yield
        except Exception as cause:  # onnxruntime's errors share no narrower class
            raise model.unusable(self._folder, model.first_line(cause)) from cause


def _readable(text: str) -> str:
    """Without lone surrogates, which the tokenizer refuses."""
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()


def _pool(tokens: NDArray[np.float32], pooling: Pooling) -> Vector:
    if pooling in (Pooling.CLS, Pooling.LAST):
        return np.asarray(tokens[0 if pooling is Pooling.CLS else -1])
    return np.asarray(tokens.max(axis=0) if pooling is Pooling.MAX else tokens.mean(axis=0))
