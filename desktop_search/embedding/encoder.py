"""Runs a model."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from desktop_search.embedding import model
from desktop_search.embedding.model import Pooling

Vector = NDArray[np.float32]

_POOLED_OUTPUT = "sentence_embedding"
_MAX_CHARACTERS = 10_000  # far more than a model reads; it bounds the tokenizer's work
_ONLY_FATAL = 4  # onnxruntime would also print each error that it raises
_BYTES_PER_TOKEN = 3.5  # random letters give about 2, made-up words up to 3.3, and English 5
_UNRELATED = (
    ("where is the nearest station", "Whisk the eggs with the sugar until they are pale."),
    ("how to prune roses", "The invoice is due within thirty days."),
    ("football results", "Restart the router if its light stays red."),
)
_USUAL_BASELINE = 0.15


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
        return self._encode(self.recipe.passage_prefix + text)

    def reads_as_language(self, text: str) -> bool:
        """Whether the tokenizer finds whole words in it, and not just scraps of them."""
        ids = self._tokenizer.encode(_readable(text), add_special_tokens=False).ids
        known = self._tokenizer.decode(ids) + " "  # without its unknown tokens
        return len(known.encode()) >= _BYTES_PER_TOKEN * max(len(ids), 1)

    @cached_property
    def baseline(self) -> float:
        """The cosine of unrelated texts, for a model in which that is well above 0. Else 0."""
        cosine = float(
            np.mean([self.query(one) @ self.passage(other) for one, other in _UNRELATED])
        )
        return min(cosine, 0.99) if cosine > _USUAL_BASELINE else 0.0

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
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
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
