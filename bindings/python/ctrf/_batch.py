"""Documents with their responses or labels, on their way into a corpus."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import add
from typing import Any

import numpy as np

from ._contents import create_corpus, take
from ._documents import Documents
from ._guard import Guard
from ._library import Array, Handle, InputError, c_string, call, lib, renumbered
from ._signatures import READ, REWIND
from ._tables import read_numbers


@dataclass
class Batch:
    documents: Documents
    responses: dict[str, Array] = field(default_factory=dict)
    #: Each row's class by name, and the user's own label for each name.
    labels: list[str | None] | None = None
    classes: dict[str, Any] = field(default_factory=dict)
    weights: Array | None = None
    #: Where the documents stood among the caller's rows, if some have been left out.
    rows: Array | None = None

    def __post_init__(self) -> None:
        for column in [*self.responses.values(), self.labels]:
            if column is not None and len(column) != len(self.documents):
                raise InputError(f"X has {len(self.documents)} rows, but y has {len(column)}")

    def weigh(self, weights: Any) -> "Batch":
        """Multiplies the rows' weights by these, unless they are None."""
        if weights is None:
            return self
        count = len(self.documents)
        factors = read_numbers(
            [weights] * count if np.isscalar(weights) else weights, "sample_weight"
        )
        if len(factors) != count:
            raise InputError(f"X has {count} rows, but sample_weight has {len(factors)}")
        return replace(self, weights=factors if self.weights is None else self.weights * factors)

    def where(self, kept: Array, first: int = 0) -> "Batch":
        """The rows at which `kept` is true. The caller counts this batch's from `first`."""
        rows = kept.nonzero()[0]
        return Batch(
            self.documents.take(rows),
            {name: values[rows] for name, values in self.responses.items()},
            None if self.labels is None else take(self.labels, rows),
            self.classes,
            None if self.weights is None else self.weights[rows],
            first + rows,
        )

    def row_of(self, document: int) -> int:
        return document if self.rows is None else int(self.rows[document])

    def set_responses(self, corpus: object, rows: slice) -> None:
        """`corpus` holds those `rows`."""
        for name, values in self.responses.items():
            span = 0, values[rows].tobytes(), len(values[rows])
            call(lib.ctrf_corpus_set_responses, corpus, c_string(name), *span)

    def fill(self, corpus: object) -> None:
        """`corpus` must be empty."""
        with renumbered(self.row_of):
            self.documents.add_to(corpus)
            self.set_responses(corpus, slice(None))
            if self.weights is not None:
                span = 0, self.weights.tobytes(), len(self.weights)
                call(lib.ctrf_corpus_set_weights, corpus, *span)
            for row, label in enumerate(self.labels or ()):
                if label is not None:
                    call(lib.ctrf_corpus_set_label, corpus, row, c_string(label))

    def corpus(self) -> Handle:
        corpus = create_corpus()
        self.fill(corpus)
        return corpus


class TrainingData:
    """The batches of a fit, which `read` makes of each of `items()`, and what they held."""

    def __init__(self, items: Callable[[], Iterable[Any]], read: Callable[[Any], Batch]) -> None:
        self._items, self._read = items, read
        self.classes: dict[str, Any] = {}
        #: The rows without text, counted through all batches.
        self.left_out: list[int] = []

    def __iter__(self) -> Iterator[Batch]:
        """One pass. No batch is empty, which to the library would be the end."""
        first, left_out = 0, []
        for item in self._items():
            with renumbered(partial(add, first)):
                given = self._read(item)
            present = given.documents.contents.present()
            batch = given.where(present, first)
            rows = np.arange(first, first + len(given.documents))
            left_out += rows[~present].tolist()
            first += len(rows)
            self.classes |= batch.classes
            if len(left_out) > len(self.left_out):
                self.left_out = left_out
            if len(batch.documents):
                yield batch

    def row_of(self, document: int) -> int:
        """The caller's number for one of the library's documents."""
        for row in self.left_out:
            document += row <= document
        return document

    def stream(self, guard: Guard) -> Handle:
        """A corpus that the library reads as it fits."""
        current: Iterator[Batch] = iter(())

        def rewind() -> None:
            nonlocal current
            current = iter(self)

        def read(corpus: int) -> None:
            if (batch := next(current, None)) is not None:
                batch.fill(corpus)

        self._callbacks = READ(guard.callback(read)), REWIND(guard.callback(rewind))
        return Handle(lib.ctrf_corpus_free, lib.ctrf_corpus_create_streamed, *self._callbacks, None)
