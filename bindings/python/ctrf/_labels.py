"""The user's classes, which the library knows only by name."""

import contextlib
import ctypes
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ._contents import is_missing
from ._library import Array, InputError, decode, encode, lib

#: What a model keeps of the labels: the name of their type, or else the names in their order.
Form = str | list[str] | None
_TYPES: dict[str, Callable[[str], Any]] = {
    "bool": {"True": True, "False": False}.__getitem__,
    "int": int,
    "float": float,
}
# Fewer rows than this may all differ by chance.
_TELLING_ROWS = 50


def name_of(label: Any) -> str | None:
    """A column with gaps turns 4 into 4.0, which is still "4"."""
    if is_missing(label):
        return None
    if isinstance(label, float | np.floating):
        label = int(label) if float(label).is_integer() else float(label)
    return str(label)


def _spelled(name: str) -> str:
    encoded, spelled = encode(name), ctypes.c_void_p()
    length = lib.ctrf_category_spell(encoded, len(encoded), ctypes.byref(spelled))
    return decode(ctypes.string_at(spelled, length))


def read_labels(cells: list[Any], known: list[str]) -> tuple[list[str | None], dict[str, Any]]:
    """Each row's name, and each name's label. True finds the `known` class "true", from a file."""
    names = list(map(name_of, cells))
    labels = {name: cell for name, cell in zip(names, cells, strict=True) if name is not None}
    fractions = [cell for cell in labels.values() if isinstance(cell, float) and cell % 1]
    if np.isinf(fractions).any():
        raise InputError("y contains infinity, which is no class")
    if len(cells) >= _TELLING_ROWS and 2 * len(fractions) > len(cells):
        raise InputError("Unknown label type: continuous. A Regressor predicts such numbers")
    spelled = {_spelled(name): name for name in known if name not in labels}
    same = {name: spelled.get(_spelled(name), name) for name in labels.keys() - set(known)}
    return (
        [name and same.get(name, name) for name in names],
        {same.get(name, name): label for name, label in labels.items()},
    )


def _as_array(labels: list[Any]) -> Array:
    if all(isinstance(label, int | float | np.number | np.bool_) for label in labels):
        return np.array(labels)
    return np.fromiter(labels, object, len(labels))


def _in_order(labels: Mapping[str, Any]) -> list[str]:
    try:
        return sorted(labels, key=labels.__getitem__)
    except TypeError:  # Numbers among words, say.
        return sorted(labels)


def form_of(labels: Mapping[str, Any]) -> Form:
    """None if the names say it all."""
    kind = _as_array(list(labels.values())).dtype.kind if labels else "O"
    if kind != "O":
        return {"b": "bool", "f": "float"}.get(kind, "int")
    order = _in_order(labels)
    return None if order == sorted(order) else order


def classes_of(names: list[str], form: Form, seen: Mapping[str, Any]) -> tuple[Array, list[int]]:
    """The labels in scikit-learn's order, and the place of each in `names`. Those that were not
    `seen`, as after loading or on another rank, follow from their names and the `form`."""
    labels = {name: seen.get(name, name) for name in names}
    if isinstance(form, str):
        # An update may have brought classes of another type; then the names will do.
        with contextlib.suppress(KeyError, ValueError):
            labels |= {name: _TYPES[form](name) for name in labels.keys() - seen.keys()}
    order = _in_order(labels)
    if isinstance(form, list) and set(form) == set(names):
        order = form
    return _as_array([labels[name] for name in order]), [names.index(name) for name in order]
