"""What guides a fit beside its rows: labelled sentences, and word vectors."""

import contextlib
import ctypes
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ._contents import is_missing
from ._library import InputError, c_string, call, encode, lib
from ._options import Options
from ._tables import as_list, column_names, column_of, frame_columns


def _labelled_sentences(examples: Any) -> Iterable[Any]:
    if isinstance(examples, str | os.PathLike):
        import pandas as pd

        os.stat(examples)  # pandas would read a wrong path as JSON, or fetch it.
        examples = pd.read_json(examples, lines=True, dtype=False)
    if frame_columns(examples) is not None:
        columns = (as_list(column_of(examples, name), name) for name in ("text", "aspects"))
        return zip(*columns, strict=True)
    pairs: Iterable[Any] = examples.items() if isinstance(examples, Mapping) else examples
    return pairs


def add_examples(options: Options, examples: Any) -> None:
    """Each is a sentence with the names of the topics that it mentions: a pair, or a mapping or a
    row with "text" and "aspects"."""
    for number, example in enumerate(_labelled_sentences(examples)):
        try:
            if isinstance(example, Mapping):
                example = example["text"], example["aspects"]
            text, aspects = [example] if isinstance(example, str) else example
            names = [] if is_missing(aspects) else list(map(c_string, column_names(aspects)))
            sentence = encode(text)
        except (AttributeError, KeyError, TypeError, ValueError):
            wanted = "a sentence and its topics' names"
            raise InputError(f"examples[{number}] is {example!r:.80}, not {wanted}") from None
        topics = (ctypes.c_char_p * len(names))(*names), len(names)
        call(lib.ctrf_options_add_example, options.handle, sentence, len(sentence), *topics)


@contextlib.contextmanager
def vectors_file(vectors: Any) -> Iterator[Any]:
    """The option's value. The library reads a file, so vectors in memory are written to one."""
    if vectors is None or isinstance(vectors, str | bytes | os.PathLike):
        yield vectors
        return
    if hasattr(vectors, "key_to_index"):  # gensim's
        vectors = {word: vectors[word] for word in vectors.key_to_index}
    if not isinstance(vectors, Mapping):
        raise InputError("vectors must be a path, or a mapping of words to arrays")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt") as file:
        rows = {word: row for word, row in vectors.items() if word.split() == [word]}
        file.write(f"{len(rows)} {len(next(iter(rows.values()), ()))}\n")
        for word, row in rows.items():
            file.write(f"{word} {' '.join(f'{x:.7g}' for x in np.asarray(row).tolist())}\n")
        file.flush()
        yield file.name
