"""The build under test and the machine. It must be imported before NumPy and ctrf are."""

import argparse
import json
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PEERS = "fasttext-community", "onnxruntime", "scikit-learn", "tomotopy"


def add_arguments(parser: argparse.ArgumentParser, name: str) -> None:
    parser.add_argument(
        "--build", type=Path, default=CHECKOUT / "build", help="CMake's folder (default: build)"
    )
    parser.add_argument(
        "-o", "--output", type=Path, help=f"the folder for results (default: BUILD/{name})"
    )
    parser.add_argument(
        "--quick", action="store_true", help="a few documents, only to see that everything runs"
    )
    parser.set_defaults(output_name=name)


def prepare(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    """Points this process and its children at the build, with BLAS on one thread."""
    arguments.build = arguments.build.resolve()
    library = arguments.build / "lib" / "libctrf.so"
    for needed in library, arguments.build / "bin" / "time_internals":
        if not needed.exists():
            parser.error(f"{needed} is missing: build the project, or give --build")
    os.environ["CTRF_LIBRARY"] = str(library)
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    sys.path.insert(0, str(CHECKOUT / "bindings" / "python"))
    # A quick run must not replace real figures.
    name = arguments.output_name + ("-quick" if arguments.quick else "")
    arguments.output = (arguments.output or arguments.build / name).resolve()
    arguments.output.mkdir(parents=True, exist_ok=True)


def describe_machine(build: Path, quick: bool) -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    built = json.loads(subprocess.check_output([build / "bin" / "time_internals"]))
    packages = ", ".join(f"{name} {version(name)}" for name in PEERS)
    return (
        f"{next(models, platform.machine())}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB. ctrf {built['version']} ({built['compiler']}, {built['kernel']} "
        f"kernel), {packages}, Python {platform.python_version()}."
        + (" A quick run: these figures mean nothing." if quick else "")
    )
