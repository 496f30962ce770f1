"""all-MiniLM-L6-v2 with 8-bit weights in ONNX Runtime, on one thread.

The first use downloads it from the Hugging Face Hub. It is by sentence-transformers, under the
Apache-2.0 licence, as converted by Xenova.
"""

import re
from typing import Any

import numpy as np
import onnxruntime
import tokenizers
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_BATCH = 32
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


class MiniLM:
    def __init__(self) -> None:
        tokenizers.set_max_threads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        weights = hf_hub_download(REPOSITORY, "onnx/model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        path = hf_hub_download(REPOSITORY, "tokenizer.json")
        self._tokenizer = tokenizers.Tokenizer.from_file(path).compile()

    def embed(self, sentences: list[str]) -> NDArray[Any]:
        """Vectors of unit length. Sentences of like length go together, to spare padding."""
        ids = [self._tokenizer.encode(sentence, padding=None).ids for sentence in sentences]
        order = np.argsort([len(row) for row in ids])
        sums = []
        for first in range(0, len(ids), _BATCH):
            rows = [ids[i] for i in order[first : first + _BATCH]]
            mask = np.arange(len(rows[-1])) < np.array([len(row) for row in rows])[:, None]
            padded = np.zeros(mask.shape, np.int64)
            padded[mask] = np.concatenate(rows)
            inputs = {"input_ids": padded, "attention_mask": mask.astype(np.int64)}
            states = self._session.run(None, inputs | {"token_type_ids": 0 * padded})[0]
            sums.append(np.einsum("btd,bt->bd", states, mask.astype(np.float32)))
        vectors: NDArray[Any] = np.concatenate(sums)[np.argsort(order)]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def nearest_aspects(self, texts: list[str], aspects: NDArray[Any]) -> NDArray[Any]:
        """For each sentence of the texts, the nearest of the embedded `aspects`."""
        sentences = [part for text in texts for part in _SENTENCE_END.split(text) if part.strip()]
        return np.asarray((self.embed(sentences) @ aspects.T).argmax(axis=1))
