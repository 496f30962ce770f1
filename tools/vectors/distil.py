"""Distils the built-in English word vectors from sentence-transformers/all-MiniLM-L6-v2.

Each word goes through the model alone. The embeddings are centred, cut to their first principal
components and rounded to four bits each. lib/vectors/tables.c states the layout and reads it.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

Matrix = NDArray[np.float32]

# An ONNX export of the model's weights.
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
TABLE = Path(__file__).parents[2] / "lib/vectors/tables/english.bin"
WORD_BYTES, DIMENSIONS, LEVELS = 16, 128, 16
# As many as fit in 4 MB.
WORDS = 49_000
WORD = re.compile(f"[a-z]{{2,{WORD_BYTES}}}")
# Reviews are about goods and their qualities, so these of WordNet's lexicographer files count for
# more: adj.all, noun.artifact and noun.food.
BONUSES = {"00": 1, "06": 1, "13": 3}
BATCH = 256


def wordnet_words(folder: Path) -> Counter[str]:
    """WordNet's common words, each with a guess at its frequency: its senses, and its uses in the
    definitions and the tagged texts."""
    weights: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                continue
            entry, _, gloss = line.partition("|")
            fields = entry.split()
            uses.update(re.findall("[a-z]+", gloss))
            for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                word = lemma.partition("(")[0]
                if WORD.fullmatch(word):
                    weights[word] += 1 + BONUSES.get(fields[1], 0)
    for line in (folder / "cntlist.rev").read_text(encoding="utf-8").splitlines():
        key, _, count = line.split()
        uses[key.partition("%")[0]] += int(count)
    return Counter({word: weight + uses[word] for word, weight in weights.items()})


def choose_words(tokenizer: CompiledTokenizer, wordnet: Path) -> tuple[list[str], list[str]]:
    """The model's own whole words, and the likeliest of WordNet's others. Common words tend to
    split into few pieces."""
    own = {word for word in tokenizer.get_vocab() if WORD.fullmatch(word)}
    weights = wordnet_words(wordnet)
    others = sorted(
        # The reader finds these by their base forms.
        weights.keys() - own - {word + ending for word in own for ending in ("s", "ly", "ness")},
        key=lambda word: (-weights[word] / len(tokenizer.encode(word).ids) ** 2, word),
    )
    return sorted(own), others[: WORDS - len(own)]


def embed(words: list[str], tokenizer: CompiledTokenizer, threads: int) -> Matrix:
    """Mean-pooled embeddings of unit length. Words of one length share a batch: no padding."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    model = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, "onnx/model.onnx"), options)
    pieces = [tokenizer.encode(word).ids for word in words]
    lengths = np.array([len(ids) for ids in pieces])
    rows: dict[int, Matrix] = {}
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, -(-len(alike) // BATCH)):
            ids = np.array([pieces[i] for i in batch], dtype=np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            rows.update(zip(batch.tolist(), model.run(None, inputs)[0].mean(axis=1), strict=True))
    return unit(np.array([rows[i] for i in range(len(words))]))


def unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)


def principal_components(vectors: Matrix, common: int) -> Matrix:
    """The axes are those of the first `common` words, so that rare words do not shape them."""
    centred = vectors - vectors[:common].mean(axis=0)
    _, axes = np.linalg.eigh(centred[:common].T @ centred[:common])
    return unit(centred @ axes[:, : -DIMENSIONS - 1 : -1])


def quantise(vectors: Matrix) -> NDArray[np.uint8]:
    """Only a vector's direction counts, so each takes the step that keeps its direction best."""
    best = np.zeros(vectors.shape, dtype=np.uint8)
    best_cosines = np.zeros(len(vectors))
    for step in np.linspace(0.28, 0.6, 9) / DIMENSIONS**0.5:
        levels = np.clip(np.floor(vectors / step) + LEVELS // 2, 0, LEVELS - 1)
        cosines = (unit(levels - (LEVELS - 1) / 2) * vectors).sum(axis=1)
        better = cosines > best_cosines
        best[better], best_cosines[better] = levels[better], cosines[better]
    print(f"{len(vectors)} words; rounding keeps a mean cosine of {best_cosines.mean():.4f}")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--output", type=Path, default=TABLE)
    parser.add_argument("--threads", type=int, default=0, help="0 takes all cores")
    arguments = parser.parse_args()

    settings = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    settings.padding = None
    tokenizer = settings.compile()
    own, others = choose_words(tokenizer, arguments.wordnet)
    words = own + others
    levels = quantise(principal_components(embed(words, tokenizer, arguments.threads), len(own)))
    packed = levels[:, 0::2] | levels[:, 1::2] << 4
    records = [
        word.encode().ljust(WORD_BYTES, b"\0") + row.tobytes()
        for word, row in zip(words, packed, strict=True)
    ]
    arguments.output.write_bytes(b"".join(sorted(records)))


if __name__ == "__main__":
    main()
