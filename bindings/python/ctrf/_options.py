"""The library's options, and the callbacks that go with them."""

import os
import re
from collections.abc import Callable, Mapping, Set
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ._guard import Guard
from ._library import Array, Handle, InputError, c_string, call, decode, lib, view
from ._model import Model
from ._signatures import ALLGATHER, ALLREDUCE, PROGRESS
from ._tables import column_names

Progress = Callable[[str, float], object]
# Such an option holds what the command would read from a file.
_HOLDS_A_LIST = re.compile("words|lexicon")
_FILE_NAME = re.compile(r"\S+\.(txt|csv|tsv)")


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

    def gather_texts(self, text: str) -> list[str]:
        """Every rank's `text`, in order."""
        sent, lengths = np.frombuffer(text.encode(), np.uint8), np.zeros(self.size)
        lengths[self.rank] = len(sent)
        self.allreduce(lengths)
        width = int(lengths.max()) + 1
        received = np.zeros(width * self.size, np.uint8)
        self.allgather(np.pad(sent, (0, width - len(sent))), received)
        return [row.tobytes().rstrip(b"\0").decode() for row in received.reshape(self.size, width)]


def options() -> dict[str, Option]:
    """Every option that the estimators take as a keyword."""
    rows = (
        Option(*(decode(lib.ctrf_option_describe(row, field) or b"") for field in range(6)))
        for row in range(lib.ctrf_option_count())
    )
    return {row.key: row for row in rows}


def spell(key: str, value: Any) -> str:
    """An option's value as the library reads it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, os.PathLike) and _HOLDS_A_LIST.search(key):
        return Path(value).read_text("utf-8-sig")
    if isinstance(value, str) and _HOLDS_A_LIST.search(key) and _FILE_NAME.fullmatch(value):
        raise InputError(f"{key} would be the one word {value!r}; give a file as a pathlib.Path")
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    return _spell_list(key, value) if np.iterable(value) else str(value)


def _spell_list(key: str, value: Any) -> str:
    if isinstance(value, Mapping):
        lines = [_spell_entry(key, name, entry) for name, entry in value.items()]
    elif isinstance(value, Set):
        lines = sorted(map(str, value))
    else:
        lines = list(map(str, value))
    if not _HOLDS_A_LIST.search(key):
        comma = "|" if any("," in line for line in lines) else ","
        return ("\n" if key == "text_columns" else comma).join(lines)
    # The newline keeps a list of one word from being read as the name of a built-in list.
    return "\n".join(lines) + "\n" * (len(lines) == 1)


def _spell_entry(key: str, name: object, entry: Any) -> str:
    if isinstance(entry, Number):
        return f"{name} {entry}"
    words = entry if isinstance(entry, str) else ", ".join(map(str, column_names(entry)))
    if re.search("[:;\n]", str(name)) or re.search("[;\n]", words):
        raise InputError(f"{key}: {name!r} or its words hold a colon, semicolon or line break")
    return f"{name}: {words}" if words else str(name)


def parse(option: Option, text: str) -> object:
    """The reverse of `spell`, for numbers and booleans."""
    if option.type == "boolean":
        return text == "true"
    if option.type == "integer" and text.isdigit():
        return int(text)
    return float(text) if option.type == "real" else text


class Options:
    """A ctrf_options_t, with what must outlive it. None leaves an option unset."""

    def __init__(self, values: Mapping[str, object]) -> None:
        self.handle = Handle(lib.ctrf_options_free, lib.ctrf_options_create)
        self._kept: list[Any] = []
        for key, value in values.items():
            if value is not None:
                self.set(key, value)

    def set(self, key: str, value: object) -> None:
        call(lib.ctrf_options_set, self.handle, c_string(key), c_string(spell(key, value)))

    def set_prior(self, model: Model) -> None:
        self._kept.append(model)
        call(lib.ctrf_options_set_prior, self.handle, model.handle)

    def watch(self, guard: Guard, progress: Progress | None) -> None:
        """Has the library call back as it works, which is also when Ctrl-C is noticed."""

        def report(stage: bytes, fraction: float) -> None:
            if progress is not None:
                progress(decode(stage), fraction)

        callback = PROGRESS(guard.callback(report))
        self._kept.append(callback)
        call(lib.ctrf_options_set_progress, self.handle, callback, None)

    def join(self, guard: Guard, cluster: Cluster) -> None:
        def allreduce(values: int, count: int, width: int) -> None:
            cluster.allreduce(view(values, f"f{width}", count))

        def allgather(sent: int, size: int, received: int) -> None:
            everyone = view(received, np.uint8, size * cluster.size)
            cluster.allgather(view(sent, np.uint8, size), everyone)

        callbacks = ALLREDUCE(guard.collective(allreduce)), ALLGATHER(guard.collective(allgather))
        self._kept += callbacks
        call(
            lib.ctrf_options_set_cluster, self.handle, cluster.rank, cluster.size, *callbacks, None
        )
