"""Many reviews' mentions, pooled overall, by group and by period, as data frames."""

import contextlib
import ctypes
import os
import threading
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from ._labels import name_of
from ._library import (
    Array,
    Handle,
    InputError,
    c_string,
    call,
    copy,
    decode,
    lib,
    position,
    read_string,
)
from ._model import RANKINGS, distinct

if TYPE_CHECKING:
    from pandas import DataFrame

# The library's enumerations, in their order.
_KINDS = ["all", "group", "period"]
_MEASURES = ["mentions", "complaints", "praise", "sentiment", "cost"]
_FIELDS = ["", "_low", "_high", "_observed", "_count", "_differs"]
_ALL, _GROUP, _PERIOD = range(3)
_RATES = _MEASURES[:3]
_POLARITIES = {"negative": RANKINGS.index("damning"), "positive": RANKINGS.index("praising")}
#: CTRF_THIN_REVIEWS.
_THIN_REVIEWS = 30


def _frame(*arguments: Any, **settings: Any) -> "DataFrame":
    import pandas as pd

    return pd.DataFrame(*arguments, **settings)


class Summary:
    """What `summarize` gives. It needs no model, and its size does not grow with the reviews.

    A topic's `mentions`, `complaints` and `praise` are shares of the reviews, and its `sentiment`
    is their mean. Its `cost` is how far the model's mean prediction would rise without its
    complaints. Each has a 95% interval, such as `complaints_low` to `complaints_high`.
    Hidden topics are left out.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle, self._analyzed, self._lock = handle, False, threading.RLock()
        topics = range(lib.ctrf_summary_topic_count(handle))
        self._names = distinct([decode(lib.ctrf_summary_topic_name(handle, k)) for k in topics])
        self._shown = [k for k in topics if not lib.ctrf_summary_topic_hidden(handle, k)]

    @contextlib.contextmanager
    def _reading(self) -> Iterator[Handle]:
        with self._lock:
            if not self._analyzed:
                call(lib.ctrf_summary_analyze, self._handle)
                self._analyzed = True
            yield self._handle

    # Merging and saving

    def merge(self, other: "Summary") -> Self:
        """Takes in the reviews of another summary by the same model, and returns this one."""
        # Always locked in the same order, or two threads could wait for each other.
        first, second = sorted([self._lock, other._lock], key=id)
        with first, second:
            call(lib.ctrf_summary_merge, self._handle, other._handle)
            self._analyzed = False
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        with self._lock:
            call(lib.ctrf_summary_save, self._handle, c_string(os.fsencode(path)))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        name = c_string(os.fsencode(path))
        return cls(Handle(lib.ctrf_summary_free, lib.ctrf_summary_load, name))

    def to_bytes(self) -> bytes:
        with self._lock:
            saved = ctypes.create_string_buffer(lib.ctrf_summary_saved_size(self._handle))
            call(lib.ctrf_summary_save_memory, self._handle, saved, len(saved))
        return saved.raw

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        load = lib.ctrf_summary_load_memory
        return cls(Handle(lib.ctrf_summary_free, load, bytes(saved), len(saved)))

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)

    # Parts

    def __len__(self) -> int:
        """The number of reviews."""
        with self._reading() as summary:
            return int(lib.ctrf_summary_reviews(summary, _ALL, 0))

    def __repr__(self) -> str:
        groups, periods = (len(self._parts(kind)) for kind in (_GROUP, _PERIOD))
        return f"<ctrf.Summary: {len(self)} reviews, {groups} groups, {periods} periods>"

    @property
    def period(self) -> str:
        """The length of a period: "day", "week", "month", "quarter" or "year"."""
        with self._reading() as summary:
            return decode(lib.ctrf_summary_period(summary))

    def _parts(self, kind: int) -> range:
        with self._reading() as summary:
            return range(lib.ctrf_summary_part_count(summary, kind))

    def _part_names(self, kind: int, parts: Any) -> list[str]:
        return [decode(lib.ctrf_summary_part_name(self._handle, kind, part)) for part in parts]

    def _find(self, kind: int, name: Any) -> int:
        part, wanted = ctypes.c_size_t(), c_string(name_of(name) or "")
        call(lib.ctrf_summary_find_part, self._handle, kind, wanted, ctypes.byref(part))
        return part.value

    def _part(self, group: Any, period: str | None) -> tuple[int, int]:
        if group is not None and period is not None:
            raise InputError("give a group or a period, not both")
        if group is not None:
            return _GROUP, self._find(_GROUP, group)
        return (_ALL, 0) if period is None else (_PERIOD, self._find(_PERIOD, period))

    def totals(self, per: Literal["all", "group", "period"] = "all") -> "DataFrame":
        """A row for each part: its `reviews`, whether it is `thin`, its mean `prediction`, and its
        mean `response` if y was given."""
        kind = position("kind of part", per, _KINDS)
        with self._reading() as summary:
            parts, columns = self._parts(kind), {}
            for name in "reviews", "prediction", "response":
                getter = getattr(lib, f"ctrf_summary_{name}")
                columns[name] = np.array([getter(summary, kind, part) for part in parts])
            frame = _frame(columns, index=self._part_names(kind, parts) if kind else ["all"])
        frame.insert(1, "thin", frame["reviews"] < _THIN_REVIEWS)
        return frame.rename_axis(per if kind else None)

    # Estimates

    def _estimates(
        self, write: Callable[[int, Array], None], parts: int, fields: list[str]
    ) -> dict[str, Any]:
        """Columns with a row for each part and shown topic."""
        import pandas as pd

        topics = np.tile(np.array(self._shown, np.int32), parts)
        names = pd.Categorical.from_codes(topics, self._names)
        columns = {
            "topic": topics,
            "name": names.set_categories(names[: len(self._shown)].tolist()),
        }
        table = np.empty((parts, len(self._names), len(_FIELDS)))
        for number, measure in enumerate(_MEASURES):
            if parts:
                write(number, table)
            for field in fields:
                if field != "_count" or measure in _RATES:
                    dtype = {"_count": np.int64, "_differs": np.int8}.get(field, np.float64)
                    values = table[:, self._shown, _FIELDS.index(field)]
                    columns[measure + field] = values.astype(dtype).ravel()
        if "_differs" in fields:
            columns["differs"] = np.any([columns[f"{m}_differs"] for m in _MEASURES], axis=0)
        return columns

    def _estimates_of(self, kind: int, parts: Any, fields: list[str]) -> dict[str, Any]:
        def write(measure: int, table: Array) -> None:
            whole = isinstance(parts, range)
            for row, part in enumerate([0] if whole else parts):
                span = part, len(parts) if whole else 1
                call(lib.ctrf_summary_estimates, summary, kind, *span, measure, table[row:].ctypes)

        with self._reading() as summary:
            return self._estimates(write, len(parts), fields)

    def _by_part(self, kind: int, names: tuple[Any, ...]) -> "DataFrame":
        with self._reading() as summary:
            parts = [self._find(kind, name) for name in names] or self._parts(kind)
            reviews = [lib.ctrf_summary_reviews(summary, kind, part) for part in parts]
            own = _frame({_KINDS[kind]: self._part_names(kind, parts), "reviews": reviews})
            estimates = _frame(self._estimates_of(kind, parts, _FIELDS), copy=False)
        return own.loc[own.index.repeat(len(self._shown))].reset_index(drop=True).join(estimates)

    def topics(self) -> "DataFrame":
        """A row for each topic, by name. `complaints_count` and the like are numbers of reviews."""
        columns = self._estimates_of(_ALL, range(1), ["", "_low", "_high", "_count"])
        return _frame(columns).set_index("name")

    def groups(self, *names: Any) -> "DataFrame":
        """A row for each group and topic, in these groups or else all, the largest first.

        Estimates are shrunk, and `complaints_observed` and the like are not. `complaints_differs`
        is 1 or -1 if the group is really higher or lower than the rest, and else 0.
        """
        return self._by_part(_GROUP, names)

    def periods(self, *names: str) -> "DataFrame":
        """Like `groups`, in the order of time."""
        return self._by_part(_PERIOD, names)

    def _changes(self, function: Callable[..., int], *arguments: int) -> "DataFrame":
        def write(measure: int, table: Array) -> None:
            call(function, self._handle, *arguments, measure, table.ctypes)

        return _frame(self._estimates(write, 1, ["", "_low", "_high", "_differs"])).set_index(
            "name"
        )

    def compare(
        self, one: Any, other: Any, per: Literal["group", "period"] = "group"
    ) -> "DataFrame":
        """A row for each topic: one group's estimates less the other's, or one period's."""
        kind = position("kind of part", per, _KINDS)
        with self._reading():
            parts = self._find(kind, one), self._find(kind, other)
            return self._changes(lib.ctrf_summary_compare, kind, *parts)

    def trends(self) -> "DataFrame":
        """A row for each topic: the change from one period to the next, along a straight line.
        `complaints_differs` is 1 for a real rise and -1 for a real fall."""
        with self._reading():
            return self._changes(lib.ctrf_summary_trends)

    # What people said

    def _listing(
        self, topic: str | int | None, columns: list[str], rows: Callable[[int, int], list[Any]]
    ) -> "DataFrame":
        topics = self._shown if topic is None else [position("topic", topic, self._names)]
        listed = [
            (k, self._names[k], polarity, *row)
            for k in topics
            for polarity, ranking in _POLARITIES.items()
            for row in rows(k, ranking)
        ]
        return _frame(listed, columns=["topic", "name", "polarity", *columns])

    def quotes(
        self,
        topic: str | int | None = None,
        count: int = 3,
        *,
        group: Any = None,
        period: str | None = None,
    ) -> "DataFrame":
        """Up to `count` distinct quotes of complaint, and of praise, by topic; the best first."""

        def rows(topic: int, ranking: int) -> list[Any]:
            what = summary, *part, topic, ranking, -1
            texts = (read_string(lib.ctrf_summary_quote, *what, quote) for quote in range(count))
            return [(decode(text),) for text in takewhile(bool, texts)]

        with self._reading() as summary:
            part = self._part(group, period)
            return self._listing(topic, ["text"], rows)

    def phrases(
        self,
        topic: str | int | None = None,
        count: int = 5,
        *,
        group: Any = None,
        period: str | None = None,
    ) -> "DataFrame":
        """The commonest phrases of complaint and praise, each in at least so many `mentions`."""
        texts, counts = (ctypes.c_char_p * count)(), np.empty(count, np.uint32)

        def rows(topic: int, ranking: int) -> list[Any]:
            what = summary, *part, topic, ranking
            found = _found(lib.ctrf_summary_phrases, *what, texts, counts.ctypes, count)
            return [(decode(texts[i] or b""), int(counts[i])) for i in range(found)]

        with self._reading() as summary:
            part = self._part(group, period)
            return self._listing(topic, ["phrase", "mentions"], rows)

    # Groups as items

    def profiles(self) -> "DataFrame":
        """A row for each group, as side information for a recommender: how much more than all
        groups it has of "mentions[topic]", and of "opinion[topic]": praise less complaints."""
        with self._reading() as summary:
            groups = self._part_names(_GROUP, self._parts(_GROUP))
            shape = len(groups), 2, len(self._names)
            table = copy(lib.ctrf_summary_profiles(summary), np.float32, *shape)[:, :, self._shown]
        names = [
            f"{part}[{self._names[k]}]" for part in ("mentions", "opinion") for k in self._shown
        ]
        return _frame(table.reshape(len(groups), len(names)), groups, names).rename_axis("group")

    def similar_groups(self, group: Any, count: int = 10, *, among: int = 0) -> "DataFrame":
        """The groups with the nearest profiles, by cosine. `among` searches only so many of the
        largest."""
        groups, cosines = np.empty(count, np.uint32), np.empty(count)
        with self._reading() as summary:
            what = summary, self._find(_GROUP, group), among, groups.ctypes, cosines.ctypes
            found = _found(lib.ctrf_summary_similar_groups, *what, count)
            names = self._part_names(_GROUP, groups[:found].tolist())
        return _frame({"similarity": cosines[:found]}, names).rename_axis("group")

    def liked_for(self, group: Any, count: int = 3) -> list[str]:
        """The topics on which a group is praised more than others are, the clearest first."""
        return self._standouts(group, _POLARITIES["positive"], count)

    def disliked_for(self, group: Any, count: int = 3) -> list[str]:
        """The same for complaints."""
        return self._standouts(group, _POLARITIES["negative"], count)

    def _standouts(self, group: Any, ranking: int, count: int) -> list[str]:
        topics = np.empty(count, np.uint32)
        with self._reading() as summary:
            what = summary, self._find(_GROUP, group), ranking
            found = _found(lib.ctrf_summary_standouts, *what, topics.ctypes, count)
        return [self._names[topic] for topic in topics[:found]]


def _found(function: Callable[..., int], *arguments: object) -> int:
    """Calls a function that writes up to some number of things, and gives how many it did."""
    found = ctypes.c_size_t()
    call(function, *arguments, ctypes.byref(found))
    return found.value
