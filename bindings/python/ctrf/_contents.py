"""What documents say, in the forms that a batch of them may take, and how each enters a corpus."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._library import (
    Array,
    Handle,
    InputError,
    c_string,
    call,
    encode,
    lib,
    read_string,
)

_TOKEN, _LINK, _DOCUMENT = range(3)
# Texts go in a few at a time, so that their encoded copies stay in the processor's cache.
_CHUNK = 256


@dataclass(frozen=True)
class Document:
    """A document with more than its content. Without features, pass the content itself."""

    #: Raw text, a list of tokens, or a mapping of words to their counts.
    content: str | Sequence[str] | Mapping[str, int] | None
    #: For each name, a number, or a string for a category.
    features: Mapping[str, float | str] = field(default_factory=dict)
    #: For tokens: true at each one that opens a sentence. None makes one sentence.
    sentence_starts: ArrayLike | None = None
    #: For tokens: for each name, one number a token; 0 means absent.
    token_features: Mapping[str, ArrayLike] = field(default_factory=dict)
    #: The same, for each token's link to the next.
    link_features: Mapping[str, ArrayLike] = field(default_factory=dict)


class Contents(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: slice | Array) -> "Contents": ...

    @abstractmethod
    def present(self) -> Array:
        """False at each row whose text is missing."""

    @abstractmethod
    def pieces(self, row: int) -> list[str]:
        """A row's own tokens, or else its whole text."""

    def rows_of_tokens(self) -> Iterable[int]:
        """The rows that are not raw text."""
        return ()

    @abstractmethod
    def add_to(self, corpus: object) -> int:
        """Fills an empty corpus, and returns about how many bytes of text that took."""


def is_missing(value: Any) -> bool:
    """None, NaN, pandas' NA, or blank text."""
    if isinstance(value, str):
        return not value or value.isspace()
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def take(cells: list[Any], rows: slice | Array) -> list[Any]:
    return cells[rows] if isinstance(rows, slice) else [cells[row] for row in rows.tolist()]


def create_corpus() -> Handle:
    return Handle(lib.ctrf_corpus_free, lib.ctrf_corpus_create)


def pack(pieces: list[bytes]) -> tuple[bytes, bytes]:
    """The pieces end to end, and their offsets as size_t."""
    offsets = np.fromiter(accumulate(map(len, pieces), initial=0), np.uintp, len(pieces) + 1)
    return b"".join(pieces), offsets.tobytes()


def pack_cells(cells: Iterable[Any]) -> tuple[bytes, bytes]:
    """Any values as text; a missing one is empty."""
    return pack([b"" if is_missing(cell) else encode(str(cell)) for cell in cells])


class Listed(Contents):
    """Each row is text, a list of tokens, word counts, a `Document`, or missing."""

    def __init__(self, documents: list[Any]) -> None:
        self.documents = documents

    def __len__(self) -> int:
        return len(self.documents)

    def take(self, rows: slice | Array) -> "Listed":
        return Listed(take(self.documents, rows))

    def present(self) -> Array:
        return np.array([not is_missing(_content(document)) for document in self.documents], bool)

    def pieces(self, row: int) -> list[str]:
        content = _content(self.documents[row])
        if isinstance(content, Mapping):
            return [word for word, count in content.items() for _ in range(int(count))]
        return [content] if isinstance(content, str) else list(content)

    def rows_of_tokens(self) -> Iterable[int]:
        rows = enumerate(self.documents)
        return [r for r, d in rows if type(d) is not str and not isinstance(_content(d), str)]

    def add_to(self, corpus: object) -> int:
        size = 0
        for first in range(0, len(self.documents), _CHUNK):
            chunk = self.documents[first : first + _CHUNK]
            if texts := _encode_texts(chunk):
                joined, offsets = pack(texts)
                call(lib.ctrf_corpus_add_texts, corpus, joined, offsets, len(texts))
                size += len(joined)
                continue
            for row, document in enumerate(chunk, first):
                try:
                    size += _add_document(corpus, row, document)
                except (TypeError, ValueError) as error:
                    raise InputError.at(row, getattr(error, "cause", "") or str(error)) from None
        return size


class ArrowTexts(Contents):
    """A column of Arrow strings, which is already laid out as the library wants it."""

    def __init__(self, texts: Any) -> None:
        """`texts` is one array of `large_string`, without nulls."""
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def take(self, rows: slice | Array) -> "ArrowTexts":
        return ArrowTexts(self._texts[rows] if isinstance(rows, slice) else self._texts.take(rows))

    def present(self) -> Array:
        return Listed(self._texts.to_pylist()).present()

    def pieces(self, row: int) -> list[str]:
        return [self._texts[row].as_py()]

    def add_to(self, corpus: object) -> int:
        if not (count := len(self._texts)):
            return 0
        _, ends, data = self._texts.buffers()
        offsets = np.frombuffer(ends, np.int64)[self._texts.offset :][: count + 1].astype(np.uintp)
        call(lib.ctrf_corpus_add_texts, corpus, data.address, offsets.tobytes(), count)
        return int(offsets[-1] - offsets[0])


class Joined(Contents):
    """Several columns of text, such as a title and a body."""

    def __init__(self, columns: list[list[Any]]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0])

    def take(self, rows: slice | Array) -> "Joined":
        return Joined([take(column, rows) for column in self._columns])

    def present(self) -> Array:
        return np.asarray(np.any([Listed(column).present() for column in self._columns], axis=0))

    def pieces(self, row: int) -> list[str]:
        corpus = create_corpus()
        self.take(slice(row, row + 1)).add_to(corpus)
        text = read_string(lib.ctrf_corpus_text, corpus, 0)
        return [text.decode("utf-8", "surrogatepass")]

    def add_to(self, corpus: object) -> int:
        joined, offsets = pack_cells(chain.from_iterable(zip(*self._columns, strict=True)))
        shape = len(self), len(self._columns)
        call(lib.ctrf_corpus_add_joined_texts, corpus, joined, offsets, *shape)
        return len(joined)


def _content(document: Any) -> Any:
    content = document.content if isinstance(document, Document) else document
    return content if isinstance(content, str) or not is_missing(content) else ""


def _encode_texts(documents: list[Any]) -> list[bytes]:
    """The texts, if every document is one or is missing."""
    with contextlib.suppress(TypeError, UnicodeEncodeError):
        return list(map(str.encode, documents))
    if all(isinstance(document, str) or is_missing(document) for document in documents):
        return [encode(text) if isinstance(text, str) else b"" for text in documents]
    return []


def _pack_words(words: Any) -> tuple[bytes, bytes]:
    with contextlib.suppress(TypeError, UnicodeEncodeError):
        return pack(list(map(str.encode, words)))
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"a word must be a string, not {word!r}")
    return pack([encode(word) for word in words])


def _add_document(corpus: object, row: int, document: Any) -> int:
    content = _content(document)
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
        _add_features(corpus, row, document)
    return size


def _add_tokens(corpus: object, tokens: Any, sentence_starts: ArrayLike | None) -> int:
    joined, offsets = _pack_words(tokens)
    starts = None
    if sentence_starts is not None:
        flags = np.asarray(sentence_starts, bool)
        if flags.shape != (len(tokens),):
            raise ValueError(f"sentence_starts has {flags.size} values for {len(tokens)} tokens")
        starts = flags.tobytes()
    call(lib.ctrf_corpus_add_tokens, corpus, joined, offsets, starts, len(tokens))
    return len(joined)


def _add_counts(corpus: object, counts: Mapping[str, int]) -> int:
    for word, count in counts.items():
        if isinstance(count, str) or not 0 <= count < 2**32 or count != int(count):
            raise InputError(f"the count of {word!r} is {count!r:.60}, not a whole number from 0")
    joined, offsets = _pack_words(counts)
    occurrences = np.fromiter(counts.values(), np.uint32, len(counts))
    call(lib.ctrf_corpus_add_counts, corpus, joined, offsets, occurrences.tobytes(), len(counts))
    return int(occurrences @ np.diff(np.frombuffer(offsets, np.uintp)).astype(np.int64))


def _add_features(corpus: object, row: int, document: Document) -> None:
    kinds = document.features, document.token_features, document.link_features
    for kind, features in zip((_DOCUMENT, _TOKEN, _LINK), kinds, strict=True):
        for name, given in features.items():
            key = c_string(name)
            if kind == _DOCUMENT and isinstance(given, str):
                call(lib.ctrf_corpus_set_categories, corpus, key, row, *pack_cells([given]), 1)
            else:
                values = np.asarray(given, np.float32)
                call(lib.ctrf_corpus_add_feature, corpus, kind, key, values.tobytes(), values.size)
