"""The library's options, and the callbacks that go with them."""

import functools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._guard import Guard
from ._library import Array, Handle, c_string, call, decode, lib, view
from ._signatures import ALLGATHER, ALLREDUCE, PROGRESS

Progress = Callable[[str, float], object]


class Option(NamedTuple):
    key: str
    type: str
    range: str
    default: str
    paper_default: str
    help: str


class Cluster(NamedTuple):
    """This process's part in one fit over several.

    `allreduce(values)` replaces an array by its sum over all ranks. `allgather(sent, received)`
    fills `received` with every rank's `sent`, in order. The arrays last only for the call.
    """

    rank: int
    size: int
    allreduce: Callable[[Array], object]
    allgather: Callable[[Array, Array], object]


def options() -> dict[str, Option]:
    """Every option that the estimators take as a keyword."""
    rows = (
        Option(*(decode(lib.ctrf_option_describe(row, field) or b"") for field in range(6)))
        for row in range(lib.ctrf_option_count())
    )
    return {row.key: row for row in rows}


def spell(value: object) -> str:
    """An option's value as the library reads it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return "\n".join(
            f"{name}: {words if isinstance(words, str) else ', '.join(words)}"
            for name, words in value.items()
        )
    if isinstance(value, Iterable):
        return "\n".join(sorted(value))
    return str(value)


def parse(option: Option, text: str) -> object:
    """The reverse of `spell`, for numbers and booleans."""
    if option.type == "boolean":
        return text == "true"
    if option.type == "integer" and text.isdigit():
        return int(text)
    return float(text) if option.type == "real" else text


class Options:
    """A ctrf_options_t, and the callbacks that must outlive it. None leaves an option unset."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self.handle = Handle(lib.ctrf_options_free, lib.ctrf_options_create)
        self._callbacks: list[Any] = []
        for key, value in values.items():
            if value is not None:
                call(lib.ctrf_options_set, self.handle, c_string(key), c_string(spell(value)))

    def watch(self, guard: Guard, progress: Progress | None) -> None:
        """Has the library call back as it works, which is also when Ctrl-C is noticed."""

        def report(stage: bytes, fraction: float) -> None:
            if progress is not None:
                progress(decode(stage), fraction)

        callback = PROGRESS(guard.callback(report))
        self._callbacks.append(callback)
        call(lib.ctrf_options_set_progress, self.handle, callback, None)

    def join(self, guard: Guard, cluster: Cluster) -> None:
        def allreduce(values: int, count: int, width: int) -> None:
            cluster.allreduce(view(values, f"f{width}", count))

        def allgather(sent: int, size: int, received: int) -> None:
            everyone = view(received, np.uint8, size * cluster.size)
            cluster.allgather(view(sent, np.uint8, size), everyone)

        callbacks = ALLREDUCE(guard.collective(allreduce)), ALLGATHER(guard.collective(allgather))
        self._callbacks += callbacks
        call(
            lib.ctrf_options_set_cluster, self.handle, cluster.rank, cluster.size, *callbacks, None
        )


@functools.lru_cache(maxsize=64)
def shared_options(**values: object) -> Options:
    """Options without callbacks never change, so short calls on all threads share them."""
    return Options(values)
