"""Matrices of word counts, with a row for each document and a column for each word."""

from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from ._contents import Contents, is_missing
from ._library import Array, InputError, call, encode, lib
from ._model import Model


def is_matrix(table: Any) -> bool:
    """Whether an array or list holds rows of numbers. One column of gaps is missing text."""
    if sparse.issparse(table):
        return True
    if isinstance(table, np.ndarray):
        if table.ndim != 2:
            return False
        if table.dtype.kind != "O":
            return table.dtype.kind in "biufc" and (table.shape[1] != 1 or (table == table).any())
    first = next(iter(table), None)
    return (
        isinstance(first, list | tuple | np.ndarray)
        and len(first) > 0
        and isinstance(first[0], Number)
        and (len(first) > 1 or not is_missing(first[0]))
    )


def read_counts(table: Any, words: list[str] | None) -> "Counts":
    """NaN is a count of 0, as in a data frame made from mappings."""
    try:
        checked = check_array(
            np.asarray(table) if isinstance(table, np.matrix) else table,
            accept_sparse="csr",
            ensure_all_finite="allow-nan",
            ensure_min_samples=0,
            input_name="X",
        )
    except ValueError as error:
        raise InputError(str(error)) from None
    matrix = sparse.csr_array(checked, dtype=np.float64, copy=True)
    matrix.data[np.isnan(matrix.data)] = 0
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    values = matrix.data
    for wrong, rule in (
        (values < 0, "Negative values in data cannot be counts"),
        (values >= 2**32, "no count is so large"),
        (values != values.round(), "counts are whole: use CountVectorizer, or pass the text"),
    ):
        for entry in wrong.nonzero()[0][:1]:
            row = int(np.searchsorted(matrix.indptr, entry, "right")) - 1
            raise InputError.at(row, f"column {matrix.indices[entry]} is {values[entry]:g}; {rule}")
    return Counts(matrix, words)


class Counts(Contents):
    """Without `words`, each is named "w" and its column's number."""

    def __init__(self, matrix: Any, words: list[str] | None) -> None:
        self._matrix = matrix
        self.words = words
        self.layout = Layout(matrix.shape[1], words is not None, words)

    def __len__(self) -> int:
        return int(self._matrix.shape[0])

    def take(self, rows: slice | Array) -> "Counts":
        return Counts(self._matrix[rows], self.words)

    def named(self, words: list[str] | None) -> "Counts":
        return Counts(self._matrix, words)

    def present(self) -> Array:
        return np.ones(len(self), bool)

    def _name(self, columns: Array) -> list[str]:
        return [self.words[c] if self.words else f"w{c}" for c in columns.tolist()]

    def pieces(self, row: int) -> list[str]:
        entries = slice(*self._matrix.indptr[row : row + 2])
        counts = self._matrix.data[entries].astype(np.intp)
        return self._name(self._matrix.indices[entries].repeat(counts))

    def rows_of_tokens(self) -> range:
        return range(len(self))

    def add_to(self, corpus: object) -> int:
        matrix = self._matrix
        columns, places = np.unique(matrix.indices, return_inverse=True)
        names = np.array([encode(name) for name in self._name(columns)], object)
        lengths = np.fromiter(map(len, names), np.uintp, len(names))[places]
        joined = b"".join(names[places].tolist())
        offsets = np.concatenate([np.zeros(1, np.uintp), lengths.cumsum()])
        counts = matrix.data.astype(np.uint32)
        offset_at, count_at = offsets.ctypes.data, counts.ctypes.data
        ends = matrix.indptr.tolist()
        for first, end in zip(ends, ends[1:], strict=False):
            row = offset_at + first * offsets.itemsize, count_at + first * counts.itemsize
            call(lib.ctrf_corpus_add_counts, corpus, joined, *row, end - first)
        return int(lengths @ counts)


class Layout(NamedTuple):
    """The columns of the matrix that a model was fitted on."""

    #: None if the model does not say; 0 if it was fitted on words of the user's own.
    width: int | None
    #: Whether the columns had names, and those names, which a model file does not keep.
    named: bool = False
    words: list[str] | None = None

    @classmethod
    def of(cls, model: Model, words: Array | None) -> "Layout":
        form = model.input_form
        if "columns" not in form:
            return cls(None if model.knows_numbered_words else 0)
        return cls(form["columns"], "named" in form, None if words is None else list(words))

    def conform(self, contents: Contents, estimator: str) -> Contents:
        """Refuses rows that the model would misread, and names a matrix's columns as in the fit."""
        if not isinstance(contents, Counts):
            if self.width and not self.named and len(contents) and not contents.rows_of_tokens():
                raise InputError("the model was fitted on a count matrix, and cannot read text")
            return contents
        given = contents.layout
        if self.width == 0:
            raise InputError(
                "X holds only numbers, and the model was fitted on words, not a matrix"
            )
        if self.words and given.words and self.words != given.words:
            _refuse_names(self.words, given.words)
        if self.width and given.width != self.width:
            raise InputError(
                f"X has {given.width} features, but {estimator} is expecting {self.width} features "
                "as input: the columns of the count matrix that it was fitted on"
            )
        if self.named and not (self.words or given.words):
            raise InputError("the model was fitted on a data frame of counts, and needs its names")
        return contents.named((self.words or given.words) if self.named else None)

    def check_names(self, names: Any) -> None:
        """Of `get_feature_names_out`, in scikit-learn's words."""
        if names is not None and self.words and self.words != list(names):
            raise InputError("input_features is not equal to feature_names_in_")
        if names is not None and self.width and len(names) != self.width:
            raise InputError(f"input_features should have length equal to {self.width}")


def _refuse_names(fitted: list[str], given: list[str]) -> None:
    """scikit-learn says best which names are new, missing or out of order."""
    import pandas as pd

    estimator = BaseEstimator()
    estimator.feature_names_in_ = np.array(fitted, object)
    try:
        validate_data(estimator, pd.DataFrame(columns=given), reset=False, skip_check_array=True)
    except ValueError as error:
        raise InputError(str(error)) from None
