"""Each folder of lib uses only those before it, so that no folder depends on itself in a circle."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIB = ROOT / "lib"
BUILD = Path(os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")).resolve().parents[1]

# The order of docs/architecture.md. Folders that share a line do not use each other.
LAYERS = """
platform
base
kernel
math
text
vectors
corpus
readout
model
infer
summary
fit/data
fit/topics fit/readout
fit/update
fit
"""
DEPTHS = {name: depth for depth, line in enumerate(LAYERS.splitlines()) for name in line.split()}


def folder(path):
    name = path.resolve().parent.relative_to(LIB).as_posix().removesuffix("/tables")
    assert name in DEPTHS, f"give lib/{name} its place in LAYERS"
    return name


def upward(uses):
    assert len(uses) > 100
    return [
        f"{user.relative_to(LIB)} uses {name} of {owner.relative_to(LIB)}"
        for user, name, owner in uses
        if folder(owner) != folder(user) and DEPTHS[folder(owner)] >= DEPTHS[folder(user)]
    ]


def test_includes():
    uses = [
        (
            source,
            "the header",
            source.parent / name if (source.parent / name).exists() else LIB / name,
        )
        for source in LIB.rglob("*.[ch]")
        for name in re.findall(r'^\s*#\s*include "(.*)"', source.read_text(), re.M)
    ]
    assert upward(uses) == []


def test_symbols():
    """A function can be declared in one folder, or in the public header, and defined in another."""
    owners, needs = {}, []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source, words = Path(entry["file"]), shlex.split(entry["command"])
        output = words[words.index("-o") + 1]
        if not source.is_relative_to(LIB) or "ctrf_command" in output:
            continue
        listing = ["nm", "--extern-only", "--portability", output]
        for line in subprocess.check_output(
            listing, cwd=entry["directory"], text=True
        ).splitlines():
            name, kind = line.split()[:2]
            if kind == "U":
                needs.append((source, name))
            else:
                owners[name] = source
    assert upward([(source, name, owners[name]) for source, name in needs if name in owners]) == []
