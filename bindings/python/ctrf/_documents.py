"""The forms that a document may take, and how each goes into a corpus."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._library import Array, Handle, InputError, c_string, call, encode, lib

_TOKEN, _LINK, _DOCUMENT = range(3)
# Texts go in a few at a time, so that their encoded copies stay in the processor's cache.
_CHUNK = 256


@dataclass(frozen=True)
class Document:
    """A document with more than its content. Without features, pass the content itself."""

    #: Raw text, a list of tokens, or a mapping of words to their counts.
    content: str | Sequence[str] | Mapping[str, int] | None
    #: One number for each name.
    features: Mapping[str, float] = field(default_factory=dict)
    #: For tokens: true at each one that opens a sentence. None makes one sentence.
    sentence_starts: ArrayLike | None = None
    #: For tokens: for each name, one number a token; 0 means absent.
    token_features: Mapping[str, ArrayLike] = field(default_factory=dict)
    #: The same, for each token's link to the next.
    link_features: Mapping[str, ArrayLike] = field(default_factory=dict)


def is_missing(value: Any) -> bool:
    """None, NaN, pandas' NA, or blank text."""
    if isinstance(value, str):
        return not value or value.isspace()
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def content_of(document: Any) -> Any:
    content = document.content if isinstance(document, Document) else document
    return content if isinstance(content, str) or not is_missing(content) else ""


def create_corpus() -> Handle:
    return Handle(lib.ctrf_corpus_free, lib.ctrf_corpus_create)


def add_documents(corpus: object, documents: Sequence[Any], rows: Array | None = None) -> int:
    """Adds documents of any form, and returns about how many bytes of text they stand for."""
    size = 0
    for first in range(0, len(documents), _CHUNK):
        chunk = documents[first : first + _CHUNK]
        if len(chunk) > 1 and (texts := _encode_texts(chunk)):
            joined, offsets = _pack(texts)
            call(lib.ctrf_corpus_add_texts, corpus, joined, offsets.ctypes, len(texts))
            size += len(joined)
            continue
        for row, document in enumerate(chunk, first):
            try:
                size += _add_document(corpus, document)
            except (TypeError, ValueError) as error:
                raise InputError(f"row {row if rows is None else rows[row]}: {error}") from None
    return size


def _encode_texts(documents: Sequence[Any]) -> list[bytes]:
    """The texts, if every document is one or is missing."""
    with contextlib.suppress(TypeError, UnicodeEncodeError):
        return list(map(str.encode, documents))
    if all(isinstance(document, str) or is_missing(document) for document in documents):
        return [encode(text) if isinstance(text, str) else b"" for text in documents]
    return []


def _pack(pieces: list[bytes]) -> tuple[bytes, Array]:
    offsets = np.zeros(len(pieces) + 1, np.uintp)
    np.cumsum(np.fromiter(map(len, pieces), np.uintp, len(pieces)), out=offsets[1:])
    return b"".join(pieces), offsets


def _pack_words(words: Any) -> tuple[bytes, Array]:
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"a word must be a string, not {word!r}")
    return _pack([encode(word) for word in words])


def _add_document(corpus: object, document: Any) -> int:
    content = content_of(document)
    starts = document.sentence_starts if isinstance(document, Document) else None
    if isinstance(content, list | tuple | np.ndarray):
        size = _add_tokens(corpus, content, starts)
    elif starts is not None:
        raise ValueError("sentence_starts needs a list of tokens")
    elif isinstance(content, str):
        text = encode(content)
        size = len(text)
        call(lib.ctrf_corpus_add_text, corpus, text, size)
    elif isinstance(content, Mapping):
        size = _add_counts(corpus, content)
    else:
        raise TypeError(f"a document is text, a list of tokens or word counts, not {content!r:.60}")
    if isinstance(document, Document):
        _add_features(corpus, _DOCUMENT, document.features)
        _add_features(corpus, _TOKEN, document.token_features)
        _add_features(corpus, _LINK, document.link_features)
    return size


def _add_tokens(corpus: object, tokens: Any, sentence_starts: ArrayLike | None) -> int:
    joined, offsets = _pack_words(tokens)
    starts = None
    if sentence_starts is not None:
        flags = np.ascontiguousarray(sentence_starts, bool)
        if flags.shape != (len(tokens),):
            raise ValueError(f"sentence_starts has {flags.size} values for {len(tokens)} tokens")
        starts = flags.ctypes
    call(lib.ctrf_corpus_add_tokens, corpus, joined, offsets.ctypes, starts, len(tokens))
    return len(joined)


def _add_counts(corpus: object, counts: Mapping[str, int]) -> int:
    for word, count in counts.items():
        if not 0 <= count < 2**32 or count != int(count):
            raise ValueError(f"the count of {word!r} is {count}; counts are whole and not negative")
    joined, offsets = _pack_words(counts)
    occurrences = np.fromiter(counts.values(), np.uint32, len(counts))
    arrays = offsets.ctypes, occurrences.ctypes
    call(lib.ctrf_corpus_add_counts, corpus, joined, *arrays, len(counts))
    return int(np.diff(offsets) @ occurrences)


def _add_features(corpus: object, kind: int, features: Mapping[str, ArrayLike]) -> None:
    for name, given in features.items():
        values = np.ascontiguousarray(given, np.float32)
        call(lib.ctrf_corpus_add_feature, corpus, kind, c_string(name), values.ctypes, values.size)
