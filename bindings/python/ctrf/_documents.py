"""X as documents: their contents, and the columns that are their features."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._contents import ArrowTexts, Contents, Document, Joined, Listed, pack_cells, take
from ._counts import is_matrix, read_counts
from ._library import Array, InputError, c_string, call, lib
from ._tables import as_arrow_texts, as_list, column_of, frame_columns, read_numbers


@dataclass(slots=True)
class Documents:
    contents: Contents
    #: For each name, an array of numbers or a list of categories.
    features: dict[str, Array | list[Any]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.contents)

    def take(self, rows: slice | Array) -> "Documents":
        features = {
            name: take(cells, rows) if isinstance(cells, list) else cells[rows]
            for name, cells in self.features.items()
        }
        return Documents(self.contents.take(rows), features)

    def add_to(self, corpus: object) -> int:
        """Fills an empty corpus, and returns about how many bytes of text that took."""
        size = self.contents.add_to(corpus)
        for name, cells in self.features.items():
            column = corpus, c_string(name), 0
            if isinstance(cells, list):
                call(lib.ctrf_corpus_set_categories, *column, *pack_cells(cells), len(cells))
            else:
                values = cells.astype(np.float32).tobytes()
                call(lib.ctrf_corpus_set_numbers, *column, values, len(cells))
        return size


def read_documents(table: Any, text: list[Any], features: list[Any], known: list[str]) -> Documents:
    """`known` are the features of the model that the documents are for, if there is one yet."""
    if (names := frame_columns(table)) is not None:
        columns = {str(name): _read_feature(table, name, known) for name in features}
        others = [name for name in names if name not in features and str(name) not in features]
        return Documents(_read_text_columns(table, text, others), columns)
    contents = _read_contents(table, "X")
    if features and not (
        isinstance(contents, Listed) and all(isinstance(d, Document) for d in contents.documents)
    ):
        raise InputError(f"X must be a data frame with the columns {features}, or hold Documents")
    return Documents(contents)


def _read_contents(values: Any, what: str) -> Contents:
    if (texts := as_arrow_texts(values)) is not None:
        return ArrowTexts(texts)
    if hasattr(values, "tocsr"):
        return read_counts(values, None)
    if not np.iterable(values) and hasattr(values, "__array__"):
        values = np.asarray(values)
    if isinstance(values, np.ndarray) and values.ndim == 1 and is_matrix(values[:, None]):
        raise InputError(f"{what} holds numbers. Reshape your data to rows by words, or give text")
    if getattr(values, "ndim", None) != 2:
        values = as_list(values, what)
    return read_counts(values, None) if is_matrix(values) else Listed(as_list(values, what))


def _read_text_columns(frame: Any, text: list[Any], others: list[Any]) -> Contents:
    if not text and others and "text" not in others and _holds_numbers(frame, others):
        counts = np.column_stack([np.asarray(column_of(frame, name)) for name in others])
        if is_matrix(counts):
            named = all(isinstance(name, str) for name in others)
            return read_counts(counts, others if named else None)
    if not text and len(others) != 1 and "text" not in others:
        known = ", ".join(map(str, others))
        raise InputError(f"there is no column 'text'; set `text` or `features` among: {known}")
    text = text or (others if len(others) == 1 else ["text"])
    if len(text) == 1:
        return _read_contents(column_of(frame, text[0]), f"column {text[0]!r}")
    return Joined([as_list(column_of(frame, name), f"column {name!r}") for name in text])


def _holds_numbers(frame: Any, names: list[Any]) -> bool:
    return all(np.asarray(column_of(frame, name)[:1]).dtype.kind in "biuf" for name in names)


def _read_feature(frame: Any, name: Any, known: list[str]) -> Array | list[Any]:
    """A model settles which columns are categories, since a few of those may look like numbers."""
    column = column_of(frame, name)
    if str(name) not in known:
        cells = as_list(column, f"column {name!r}")
        declared = str(getattr(column, "dtype", None) or getattr(column, "type", ""))
        if (
            any(feature.startswith(f"{name}=") for feature in known)
            or declared.startswith(("category", "dictionary"))
            or any(
                isinstance(c, bool | np.bool_) or isinstance(c, str) and c.strip() for c in cells
            )
        ):
            return cells
    return read_numbers(column, str(name))
