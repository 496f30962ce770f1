"""ctypes checks nothing, so the package's table of functions is checked against the header."""

import ctypes
import re

from ctrf import _model, _signatures, _summary
from ctrf._library import lib

SCALARS = {
    "void": None,
    "size_t": ctypes.c_size_t,
    "double": ctypes.c_double,
    "int64_t": ctypes.c_int64,
    "int32_t": ctypes.c_int32,
    "ctrf_status_t": ctypes.c_int32,
}


def matches(declaration, given):
    if "*" in declaration:
        return given is ctypes.c_void_p or (given is ctypes.c_char_p and "char" in declaration)
    kind = declaration.split()[0]
    if kind.endswith("_fn"):
        return given is getattr(_signatures, kind[5:-3].upper())
    return given is SCALARS[kind]


def test_every_signature_is_the_headers(root):
    header = (root / "include/ctrf/ctrf.h").read_text()
    functions = re.findall(r"^CTRF_API ([^(]*?)ctrf_(\w+)\(([^)]*)\);", header, re.MULTILINE)
    declared = {name: [returned, *rest.split(",")] for returned, name, rest in functions}
    for name in _signatures.PLAIN | _signatures.FALLIBLE:
        function = getattr(lib, f"ctrf_{name}")
        given = [function.restype, *(function.argtypes or [None])]
        assert all(matches(*pair) for pair in zip(declared[name], given, strict=True)), name


def test_every_function_called_has_a_signature(root):
    source = "".join(path.read_text() for path in (root / "bindings/python/ctrf").glob("*.py"))
    assert set(re.findall(r"lib\.ctrf_(\w+)", source)) <= {
        *_signatures.PLAIN,
        *_signatures.FALLIBLE,
    }


def test_the_constants_are_the_headers(root):
    header = (root / "include/ctrf/ctrf.h").read_text()
    assert f"#define CTRF_STABLE {_model._STABLE}\n" in header
    assert f"#define CTRF_THIN_REVIEWS {_summary._THIN_REVIEWS}\n" in header
    for prefix, names in ("PART", _summary._KINDS), ("MEASURE", _summary._MEASURES):
        for number, name in enumerate(names):
            assert f"CTRF_{prefix}_{name.upper()} = {number}" in header
    for number, field in enumerate(_summary._FIELDS):
        assert f"CTRF_ESTIMATE{field.upper() or '_VALUE'} = {number}" in header
