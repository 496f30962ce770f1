"""What the tests of an installed ctrf share."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "examples/reviews.jsonl"
BUILD = Path(os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")).resolve().parents[1]
SEEDS = """rooms: bed, room; cleanliness: bathroom, shower; service: staff, reception
food: breakfast, restaurant; location: location, centre; noise: noise, night; pool: pool, spa
price: price, parking"""


def run(*command, **environment):
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(list(map(str, command)), env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fit(prefix, path, *options):
    run(prefix / "bin/ctrf", "fit", SAMPLE, "-o", path, "--threads", 1, *options)
    return path


def pkg_config(libraries, *query):
    folder = libraries / "pkgconfig"
    return run("pkg-config", "--cflags", "--libs", *query, PKG_CONFIG_PATH=folder).split()


def absolute_paths(libraries):
    """Those in the files that pkg-config and CMake read."""
    files = [*libraries.glob("pkgconfig/*.pc"), *libraries.glob("cmake/ctrf/*")]
    assert len(files) >= 6
    return [
        path
        for file in files
        for path in re.findall(r"(?:[\s\";:=]|-[IL])(/\w\S*)", file.read_text())
    ]
