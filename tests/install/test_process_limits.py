"""Under ulimit -v, -d and -u, each call works or fails with a message, and the process ends."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from install_support import ROOT, SAMPLE, pkg_config, run

MEGABYTE = 1 << 20
NOBODY = 65534
# OpenBLAS's threads are the danger, so nothing may switch them off.
UNSET = "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "GOTO_NUM_THREADS"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNSET}


def attempt(*command, **settings):
    """The timeout only turns a hang into a failure."""
    settings.setdefault("env", ENVIRONMENT)
    command = list(map(str, command))
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **settings)


@pytest.fixture(scope="module")
def folder(prefix, libraries, sources, model):
    """Programs and files that any user can reach."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(prefix, folder, symlinks=True, dirs_exist_ok=True)
        shutil.copy(SAMPLE, folder / "reviews.jsonl")
        shutil.copy(model, folder / "model.ctrf")
        copied = folder / libraries.relative_to(prefix)
        for package in "ctrf", "ctrf-static":
            flags = *pkg_config(copied, package), f"-Wl,-rpath,{copied}"
            run("gcc", sources / "minimal.c", *flags, "-o", folder / f"minimal-{package}")
        run("chmod", "-R", "a+rwX", folder)
        yield folder


FITS = [
    "bin/ctrf fit reviews.jsonl -o fitted.ctrf --topics 3",
    "./minimal-ctrf",
    "./minimal-ctrf-static",
]
PREDICT = "bin/ctrf predict model.ctrf reviews.jsonl"


@pytest.mark.parametrize("limit", ["as", "data"])
@pytest.mark.parametrize("command", FITS)
def test_a_fit_works_or_says_that_memory_is_short(folder, command, limit):
    statuses = []
    for megabytes in 120, 150, 200, 250, 300, 600:
        done = attempt("prlimit", f"--{limit}={megabytes * MEGABYTE}", *command.split(), cwd=folder)
        assert done.returncode == 0 or (done.returncode == 1 and "memory" in done.stderr), done
        statuses.append(done.returncode)
    assert (statuses[0], statuses[-1]) == (1, 0)


def test_icu_is_never_left_without_memory(folder):
    """It crashes if an allocation fails, so a fit must stop while there is room to spare."""
    phrases = "房间很脏，服务员态度很差", "酒店位置还可以", "早餐丰富，房间非常干净"
    rows = [{"text": f"{phrases[i % 3]}。{phrases[i % 2]}", "rating": i % 3} for i in range(90)]
    (folder / "chinese.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["bin/ctrf", "fit", "chinese.jsonl", "-o", "fitted.ctrf", "--topics", 2]
    messages = ""
    for megabytes in range(180, 400, 4):
        done = attempt("prlimit", f"--as={megabytes * MEGABYTE}", *command, cwd=folder)
        if done.returncode != 1:
            break
        messages += done.stderr
    assert done.returncode == 0, done
    assert "out of memory for breaking words" in messages


@pytest.mark.parametrize("megabytes", [120, 200, 300])
def test_predict_needs_no_room_for_openblas_buffers(folder, megabytes):
    command = *PREDICT.split(), "--threads", 2
    done = attempt("prlimit", f"--as={megabytes * MEGABYTE}", *command, cwd=folder)
    assert (done.returncode, done.stdout) == (0, attempt(*command, cwd=folder).stdout)


@pytest.mark.parametrize("command", ["bin/ctrf --version", PREDICT, *FITS])
def test_all_works_with_no_thread_to_spare(folder, command):
    (folder / "fitted.ctrf").unlink(missing_ok=True)
    user = {"user": NOBODY} if os.geteuid() == 0 else {}  # the limit does not bind root
    done = attempt("prlimit", "--nproc=1", *command.split(), cwd=folder, **user)
    assert done.returncode == 0, done


LOAD = """
import ctypes, os, sys
before = os.sched_getaffinity(0)
ctypes.CDLL(sys.argv[1])
print(len(os.listdir("/proc/self/task")), os.sched_getaffinity(0) == before)
"""


def test_openblas_loses_its_threads_only_under_a_limit_and_the_host_keeps_its_cores(libraries):
    load = sys.executable, "-c", LOAD
    alone = attempt(*load, "libopenblas.so.0").stdout
    assert attempt(*load, libraries / "libctrf.so").stdout == alone
    limit = "prlimit", f"--as={300 * MEGABYTE}"
    assert attempt(*limit, *load, libraries / "libctrf.so").stdout == "1 True\n"


# The limit is set after NumPy and SciPy have loaded their own copies of OpenBLAS.
PYTHON = """
import json, resource, sys
import sklearn.base, scipy.linalg
rows = [json.loads(line) for line in open(sys.argv[1])][:200]
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + int(sys.argv[2]),) * 2)
import ctrf
try:
    ctrf.Regressor(3).fit([row["text"] for row in rows], [row["rating"] for row in rows])
    print("fitted")
except MemoryError as error:
    print(error)
"""


@pytest.mark.parametrize(("room", "outcome"), [(160, "OpenBLAS"), (400, "^fitted")])
def test_python_fits_or_raises(libraries, room, outcome):
    paths = {"PYTHONPATH": ROOT / "bindings/python", "CTRF_LIBRARY": libraries / "libctrf.so"}
    done = attempt(sys.executable, "-c", PYTHON, SAMPLE, room * MEGABYTE, env=ENVIRONMENT | paths)
    assert done.returncode == 0 and re.search(outcome, done.stdout), done
