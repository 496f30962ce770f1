"""Reads documents, responses and labels out of lists, arrays and data frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._documents import Document, is_missing
from ._library import Array, InputError

Columns = str | Sequence[str] | None


def as_list(values: Any, what: str) -> list[Any]:
    """A column's values by position, whatever its index."""
    if isinstance(values, list):
        return values
    if isinstance(values, str | bytes | Mapping | Document) or not np.iterable(values):
        raise InputError(f"{what} must have one entry for each row; put a single one in a list")
    if hasattr(values, "to_numpy"):
        values = values.to_numpy(dtype=object) if hasattr(values, "iloc") else values.to_numpy()
    if isinstance(values, np.ndarray):
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"{what} must be one column, not an array of shape {values.shape}")
        cells: list[Any] = values.tolist()
        return cells
    return list(values)


def read_documents(table: Any, text: Columns, features: Columns, known: list[str]) -> list[Any]:
    """`known` are the features of the model that the documents are for, if there is one yet."""
    if hasattr(table, "columns"):
        return _read_frame(table, column_names(text), column_names(features), known)
    if hasattr(table, "tocsr"):
        return _read_sparse_counts(table.tocsr())
    documents = as_list(table, "X")
    if features and not all(isinstance(document, Document) for document in documents):
        raise InputError(f"X must be a data frame with the columns {features}, or hold Documents")
    return documents


def column_names(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns or ())


def _column(frame: Any, name: str) -> list[Any]:
    if name not in frame.columns:
        known = ", ".join(map(str, frame.columns))
        raise InputError(f"there is no column {name!r}; set `text` or `features` among: {known}")
    return as_list(frame[name], f"column {name!r}")


def _read_frame(frame: Any, text: list[str], features: list[str], known: list[str]) -> list[Any]:
    if not text:
        others = [name for name in frame.columns if name not in features]
        text = others if len(others) == 1 else ["text"]
    columns = [_column(frame, name) for name in text]
    contents = columns[0]
    if len(columns) > 1:
        contents = [
            # A blank line ends the sentence, as a title has no full stop.
            "\n\n".join(str(part) for part in parts if not is_missing(part))
            for parts in zip(*columns, strict=True)
        ]
    if not features:
        return contents
    rows: list[dict[str, float]] = [{} for _ in contents]
    for name in features:
        cells = _column(frame, name)
        if _holds_categories(frame, name, known):
            for row, label in zip(rows, map(label_name, cells), strict=True):
                if label is not None:
                    row[f"{name}={label}"] = 1
        else:
            for row, value in zip(rows, _read_numbers(name, cells).tolist(), strict=True):
                if not is_missing(value):
                    row[name] = value
    return list(map(Document, contents, rows))


def _holds_categories(frame: Any, name: str, known: list[str]) -> bool:
    """A model settles it, since a few rows of categories may all look like numbers."""
    if name in known:
        return False
    return (
        any(feature.startswith(f"{name}=") for feature in known)
        or str(frame[name].dtype) == "category"
        or any(isinstance(cell, str) and cell.strip() for cell in frame[name])
    )


def _read_sparse_counts(matrix: Any) -> list[Any]:
    """A matrix does not name its words, so each is "w" and its column's number."""
    ends = zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True)
    return [{f"w{matrix.indices[i]}": matrix.data[i] for i in range(*span)} for span in ends]


def read_responses(y: Any, known: list[str]) -> dict[str, Array]:
    """Each response by name. Those that bring no name take the `known` ones, in order."""
    if hasattr(y, "columns") or isinstance(y, Mapping):
        columns = {str(name): y[name] for name in getattr(y, "columns", y)}
    elif np.ndim(y) == 2:
        table = np.asarray(y, object).T
        names = known if len(known) == len(table) else [f"rating{i}" for i in range(len(table))]
        columns = dict(zip(names, table, strict=True))
    else:
        name = getattr(y, "name", None)
        if len(known) == 1 or not isinstance(name, str):
            name = known[0] if known else "rating"
        columns = {name: y}
    return {name: _read_numbers(name, values) for name, values in columns.items()}


def _read_numbers(name: str, values: Any) -> Array:
    cells = as_list(values, "y")
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            numbers[row] = np.nan if is_missing(cell) else cell
        except (TypeError, ValueError):
            raise InputError(f"row {row}: {name} is {cell!r}, which is not a number") from None
    return numbers


def label_name(label: Any) -> str | None:
    """What the library calls a class. A column with gaps turns 4 into 4.0, which is still "4"."""
    if is_missing(label):
        return None
    if isinstance(label, float | np.floating) and float(label).is_integer():
        label = int(label)
    return str(label).strip()
