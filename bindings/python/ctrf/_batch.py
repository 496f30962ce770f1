"""Documents with their responses or labels, on their way into a corpus."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from ._documents import add_documents, content_of, create_corpus, is_missing
from ._guard import Guard
from ._library import Array, Handle, InputError, c_string, call, lib
from ._signatures import READ, REWIND


@dataclass
class Batch:
    documents: list[Any]
    responses: dict[str, Array] = field(default_factory=dict)
    labels: list[str | None] | None = None
    #: Where the documents stood in the caller's X, if some have been left out.
    rows: Array | None = None

    def __post_init__(self) -> None:
        for column in [*self.responses.values(), self.labels]:
            if column is not None and len(column) != len(self.documents):
                raise InputError(f"X has {len(self.documents)} rows, but y has {len(column)}")

    def complete(self) -> "Batch":
        """The rows that can teach a fit: those with text, and a response or label if any has."""
        keep = np.array([not is_missing(content_of(d)) for d in self.documents], bool)
        if self.responses:
            keep &= ~np.isnan(list(self.responses.values())).all(axis=0)
        labels = self.labels
        if labels is not None:
            keep &= np.array([label is not None for label in labels], bool)
            labels = list(compress(labels, keep))
        responses = {name: values[keep] for name, values in self.responses.items()}
        return Batch(list(compress(self.documents, keep)), responses, labels, keep.nonzero()[0])

    def fill(self, corpus: object) -> None:
        """`corpus` must be empty."""
        add_documents(corpus, self.documents, self.rows)
        for name, values in self.responses.items():
            span = 0, values.ctypes, len(values)
            call(lib.ctrf_corpus_set_responses, corpus, c_string(name), *span)
        for row, label in enumerate(self.labels or ()):
            if label is not None:
                call(lib.ctrf_corpus_set_label, corpus, row, c_string(label))

    def corpus(self) -> Handle:
        corpus = create_corpus()
        self.fill(corpus)
        return corpus


class Stream:
    """A streamed corpus. `batches` starts a new pass."""

    def __init__(self, batches: Callable[[], Iterator[Batch]], guard: Guard) -> None:
        current: Iterator[Batch] = iter(())

        def rewind() -> None:
            nonlocal current
            current = batches()

        def read(corpus: int) -> None:
            # To the library, an empty batch is the end.
            if batch := next((batch for batch in current if batch.documents), None):
                batch.fill(corpus)

        self._callbacks = READ(guard.callback(read)), REWIND(guard.callback(rewind))
        make = lib.ctrf_corpus_create_streamed
        self.corpus = Handle(lib.ctrf_corpus_free, make, *self._callbacks, None)
