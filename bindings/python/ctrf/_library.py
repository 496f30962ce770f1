"""Loads libctrf, and turns its statuses, handles and arrays into Python's."""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._signatures import FALLIBLE, INT, PLAIN, PTR

Array = NDArray[Any]


class Error(Exception):
    """A failure that the library reported."""


class InputError(Error, ValueError):
    """An option, a document or a response cannot be used."""


class ModelError(Error, ValueError):
    """Not a model, a damaged one, or one in a newer format."""


class FitWarning(UserWarning):
    """A fit left rows out, or learned less than it should have."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    1: InputError,
    2: InputError,
    3: InputError,
    4: MemoryError,
    5: OSError,
    6: ModelError,
    7: ModelError,
}


class _Failure(ctypes.Structure):
    _fields_ = [("status", INT), ("message", ctypes.c_char * 508)]


def _load() -> ctypes.CDLL:
    # CDLL releases the GIL during every call.
    library = ctypes.CDLL(os.getenv("CTRF_LIBRARY") or str(Path(__file__).with_name("libctrf.so")))
    fallible = {name: [INT, *arguments, PTR] for name, arguments in FALLIBLE.items()}
    for name, (returned, *arguments) in (PLAIN | fallible).items():
        function = getattr(library, f"ctrf_{name}")
        function.restype, function.argtypes = returned, arguments
    return library


lib = _load()


def call(function: Callable[..., int], *arguments: object) -> None:
    """Calls a fallible function, and raises its failure."""
    failure = _Failure()
    if status := function(*arguments, ctypes.byref(failure)):
        raise _EXCEPTIONS.get(status, Error)(decode(failure.message))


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


def copy(address: int | None, dtype: DTypeLike, *shape: int) -> Array:
    return view(address, dtype, *shape).copy()


def encode(text: str) -> bytes:
    # Half an emoji, as cut-off JSON leaves it, must not fail a whole batch.
    return text.encode("utf-8", "surrogatepass")


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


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
