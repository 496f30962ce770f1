"""Columns out of lists, arrays and the data frames of pandas, polars and Arrow."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._contents import Document, is_missing
from ._library import Array, InputError

Columns = str | int | Iterable[str | int] | None


def column_names(columns: Columns) -> list[Any]:
    if columns is None:
        return []
    return list(columns) if np.iterable(columns) and not isinstance(columns, str) else [columns]


def frame_columns(table: Any) -> list[Any] | None:
    """The names of a data frame's columns, or None for anything else."""
    # Asked of the type, since a pandas column would look for the name among its row labels.
    for attribute in "column_names", "columns":
        if hasattr(type(table), attribute):
            return list(getattr(table, attribute))
    if isinstance(table, np.ndarray) and table.dtype.names:
        return list(table.dtype.names)
    return None


def column_of(frame: Any, name: Any) -> Any:
    """A model file keeps the name of a numbered column as text, so either form finds it."""
    try:
        return frame[name]
    except Exception:  # Each kind of frame has its own.
        names = frame_columns(frame) or []
    for other in names:
        if str(other) == str(name):
            return frame[other]
    known = ", ".join(map(str, names))
    raise InputError(f"there is no column {name!r} among: {known}")


def as_list(values: Any, what: str) -> list[Any]:
    """A column's values by position, whatever its index."""
    if isinstance(values, list):
        return values
    if (names := frame_columns(values)) is not None:
        if len(names) != 1:
            raise InputError(f"{what} must be one column, not {len(names)}")
        values = values[names[0]]
    for method in "to_pylist", "to_list":
        if hasattr(values, method):
            return list(getattr(values, method)())
    if not np.iterable(values) and hasattr(values, "__array__"):
        values = np.asarray(values)
    if isinstance(values, str | bytes | Mapping | Document) or not np.iterable(values):
        raise InputError(f"{what} must have one entry for each row; put a single one in a list")
    if isinstance(values, np.ndarray):
        values = np.asarray(values)
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"{what} must be one column, not an array of shape {values.shape}")
        # tolist would make integers of dates.
        return list(values if values.dtype.kind in "mM" else values.tolist())
    return list(values)


def as_arrow_texts(values: Any) -> Any:
    """A column of strings that Arrow already holds, as one array without nulls; or else None."""
    arrow = sys.modules.get("pyarrow")
    if arrow is None or isinstance(values, list):
        return None
    if getattr(getattr(values, "dtype", None), "storage", None) == "pyarrow":
        values = arrow.array(getattr(values, "array", values))
    if not isinstance(values, arrow.Array | arrow.ChunkedArray):
        return None
    if values.type != arrow.large_string():
        if values.type != arrow.string():
            return None
        values = values.cast(arrow.large_string())
    if isinstance(values, arrow.ChunkedArray):
        values = values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
    return values.fill_null("") if values.null_count else values


def read_numbers(values: Any, name: str, words: Mapping[str, float] | None = None) -> Array:
    """Doubles, with NaN for a gap. `words`, in lower case, stand for numbers."""
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf" and values.ndim == 1:
        return np.array(values, np.float64)
    cells = as_list(values, name)
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells):
        if words and isinstance(cell, str):
            cell = words.get(cell.strip().lower(), cell)
        try:
            numbers[row] = np.nan if is_missing(cell) else cell
        except (TypeError, ValueError):
            raise InputError.at(row, f"{name} is {cell!r}, which is not a number") from None
    return numbers


def read_responses(y: Any, known: list[str], words: Mapping[str, float]) -> dict[str, Array]:
    """Each response by name. Those that bring no name take the `known` ones, in order."""
    if (names := list(y) if isinstance(y, Mapping) else frame_columns(y)) is not None:
        return {str(name): read_numbers(y[name], str(name), words) for name in names}
    name = getattr(y, "name", None)
    if getattr(y, "ndim", None) != 2 and not hasattr(y, "dtype"):
        y = np.asarray(y) if not np.iterable(y) and hasattr(y, "__array__") else as_list(y, "y")
    if np.ndim(y) == 2 and np.shape(y)[1] != 1:
        table = np.asarray(y, object).T
        names = known if len(known) == len(table) else [f"rating{i}" for i in range(len(table))]
        return {
            name: read_numbers(cells, name, words) for name, cells in zip(names, table, strict=True)
        }
    if len(known) == 1 or not (name and isinstance(name, str)):
        name = known[0] if known else "rating"
    return {name: read_numbers(np.ravel(y) if np.ndim(y) == 2 else y, name, words)}
