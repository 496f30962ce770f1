"""Loads libctrf, and turns its statuses, handles and arrays into Python's."""

import contextlib
import ctypes
import functools
import os
import sys
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._signatures import FALLIBLE, INT, PLAIN, PTR

Array = NDArray[Any]


class Error(Exception):
    """A failure that the library reported."""


class InputError(Error, ValueError):
    """An option, a document or a response cannot be used."""

    #: The position in X of the row at fault, if there is one, and the message without it.
    row: int | None = None
    cause = ""

    @classmethod
    def at(cls, row: int, cause: str) -> Self:
        error = cls(f"row {row}: {cause}")
        error.row, error.cause = row, cause
        return error


class ModelError(Error, ValueError):
    """Not a model, a damaged one, or one in a newer format."""


class FitWarning(UserWarning):
    """A fit left rows out, or learned less than it should have."""


class UnseenWarning(UserWarning):
    """Rows were scored without features, such as categories, that the model never saw."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    1: InputError,
    2: InputError,
    3: InputError,
    4: MemoryError,
    5: OSError,
    6: ModelError,
    7: ModelError,
}


class Failure(ctypes.Structure):
    _fields_ = [("status", INT), ("message", ctypes.c_char * 508)]

    def exception(self) -> Exception:
        kind, cause = _EXCEPTIONS.get(self.status, Error), ctypes.c_char_p()
        row = lib.ctrf_error_document(ctypes.byref(self), ctypes.byref(cause))
        if kind is InputError and row >= 0:
            return InputError.at(row, decode(cause.value or b""))
        return kind(decode(self.message))


def _load() -> ctypes.CDLL:
    # After `pip install -e`, the package's files lie in two folders, and `files` sees both.
    path = os.getenv("CTRF_LIBRARY") or str(files("ctrf") / "libctrf.so")
    library, holding_gil = ctypes.CDLL(path), ctypes.PyDLL(path)
    for name, arguments in FALLIBLE.items():
        function = getattr(library, f"ctrf_{name}")
        function.restype, function.argtypes = INT, [*arguments, PTR]
    # These end at once, while a thread that gave up the GIL might wait milliseconds to get it back.
    for name, (returned, *arguments) in PLAIN.items():
        function = getattr(holding_gil, f"ctrf_{name}")
        function.restype, function.argtypes = returned, arguments
        setattr(library, f"ctrf_{name}", function)
    return library


lib = _load()


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a fallible function, and raises its failure."""
    failure = Failure()
    if function(*arguments, ctypes.byref(failure)):
        raise failure.exception()


@contextlib.contextmanager
def renumbered(original: Callable[[int], int]) -> Iterator[None]:
    """For work on some of the caller's rows: an error names the row as the caller counts."""
    try:
        yield
    except InputError as error:
        if error.row is None:
            raise
        raise InputError.at(int(original(error.row)), error.cause) from None


class Handle(ctypes.c_void_p):
    """What `make` returns through its last argument, freed with this object."""

    def __init__(self, free: Callable[..., None], make: Callable[..., int], *arguments: object):
        self._free = free
        call(make, *arguments, ctypes.byref(self))

    def __del__(self) -> None:
        self._free(self)


_Memory: Any = ctypes.c_char * sys.maxsize


def view(address: int | None, dtype: DTypeLike, *shape: int) -> Array:
    """The library's memory as an array, which must not outlive its owner."""
    if not address:
        if 0 in shape:
            return np.empty(shape, dtype)
        raise InputError("this kind of model does not give that array")
    return np.ndarray(shape, dtype, _Memory.from_address(address))


# A view is only an address and a shape, and a warm workspace gives the same ones again and again.
_recent_view = functools.lru_cache(maxsize=256)(view)


def copy(address: int | None, dtype: Any, *shape: int) -> Array:
    return _recent_view(address, dtype, *shape).copy()


def encode(text: str) -> bytes:
    # Half an emoji, as cut-off JSON leaves it, must not fail a whole batch.
    return text.encode("utf-8", "surrogatepass")


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def read_string(getter: Callable[..., int], *arguments: object) -> bytes:
    """From a getter whose last argument receives the length."""
    length = ctypes.c_size_t()
    address = getter(*arguments, ctypes.byref(length))
    return ctypes.string_at(address, length.value) if length.value else b""


def c_string(text: str | bytes) -> bytes:
    """A name, value or path for the library, which would stop reading at a NUL."""
    encoded = text if isinstance(text, bytes) else encode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r} holds a NUL character")
    return encoded


def position(kind: str, value: str | int, names: list[str]) -> int:
    """The place in `names` of a name or a number."""
    if isinstance(value, str):
        if value and value in names:
            return names.index(value)
    elif 0 <= value < len(names):
        return int(value)
    known = ", ".join(name or str(number) for number, name in enumerate(names))
    raise InputError(f"there is no {kind} {value!r}; there are: {known or 'none'}")
