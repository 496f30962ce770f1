"""Puts documents, with their groups and times, into one of the library's summaries."""

import ctypes
from typing import Any

import numpy as np

from ._batch import Batch
from ._labels import name_of
from ._library import Array, Handle, InputError, c_string, call, lib, renumbered
from ._result import Faults
from ._scorer import Scorer, Workspace
from ._tables import as_list


class Names:
    """A column as C strings, in which each distinct value is spelled once and a gap is empty."""

    def __init__(self, column: Any, what: str) -> None:
        import pandas as pd

        if not isinstance(column, pd.Series):
            column = pd.Series(as_list(column, what), dtype=object)
        self.codes, values = pd.factorize(column, use_na_sentinel=False)
        names = [c_string(name_of(value) or "") for value in values.tolist()]
        self._buffer = np.frombuffer(b"\0".join([*names, b""]), np.uint8)
        sizes = np.fromiter(map(len, names), np.uintp, len(names)) + np.uintp(1)
        #: The address of each distinct value; it lasts as long as this object.
        self.addresses = sizes.cumsum() - sizes + np.uintp(self._buffer.ctypes.data)


def read_times(column: Any, date_format: str | None) -> Array:
    """Unix times in seconds, with NaN for a gap."""
    import pandas as pd

    if pd.api.types.is_datetime64_any_dtype(getattr(column, "dtype", None)):
        moments = pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
        return np.asarray(moments / pd.Timedelta(seconds=1), np.float64)
    order = ctypes.c_int32(lib.ctrf_date_order(c_string(date_format or "")))
    if date_format and not order:
        raise InputError(f"date_format {date_format!r} gives no order of day, month and year")
    dates, failed = Names(column, "time"), ctypes.c_size_t()
    times = np.empty(len(dates.addresses))
    given = dates.addresses.ctypes, len(times), ctypes.byref(order)
    try:
        call(lib.ctrf_parse_times, *given, times.ctypes, ctypes.byref(failed))
    except InputError as error:
        row = int((dates.codes == failed.value).argmax())
        raise InputError.at(row, f"{error} (date_format gives the order, such as 'dmy')") from None
    return np.asarray(times[dates.codes])


def pool(
    scorer: Scorer, batch: Batch, groups: Any, times: Array | None, output: int, period: str | None
) -> Handle:
    """`scorer` must find mentions."""
    model, count = scorer.model.handle, len(batch.documents)
    summary = Handle(
        lib.ctrf_summary_free, lib.ctrf_summary_create, model, output, c_string(period or "auto")
    )
    names = None if groups is None else Names(groups, "by")
    addresses = None if names is None else names.addresses[names.codes]
    for what, column in ("by", addresses), ("time", times):
        if column is not None and len(column) != count:
            raise InputError(f"X has {count} rows, but {what} has {len(column)}")

    workspace, faults = Workspace.take(), Faults()
    for rows, piece in scorer.score_in_pieces(batch.documents, workspace):
        faults.check(workspace.result, rows, len(piece))
        columns = [None if column is None else column[rows].ctypes for column in (addresses, times)]
        with renumbered(range(count)[rows].__getitem__):
            batch.set_responses(workspace.corpus, rows)
            scored = model, workspace.corpus, workspace.result
            call(lib.ctrf_summary_add, summary, *scored, *columns)
    workspace.give_back()
    faults.warn()
    return summary
