"""Sentences as vectors, by an ONNX model that runs in this process."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_TOKENS = 128


class Embedder:
    def __init__(self, weights: str, tokenizer: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        try:
            self._tokenizer: Any = Tokenizer.from_file(tokenizer)
        except Exception as error:
            # It raises nothing narrower, and does not name the file.
            raise OSError(f"{tokenizer}: {error}") from None
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def knows(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word) is not None

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One at a time: a quantised model gives a text other numbers in a batch than alone."""
        return np.array([self._embed(text) for text in texts], dtype=np.float32)

    def _embed(self, text: str) -> Any:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)
