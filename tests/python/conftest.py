"""The package is imported from the checkout, with the library that was built beside the command."""

import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")).resolve()
os.environ.setdefault("CTRF_LIBRARY", str(COMMAND.parents[1] / "lib/libctrf.so"))


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def sample():
    return ROOT / "examples/reviews.jsonl"


@pytest.fixture(scope="session")
def run():
    """Runs a program that must succeed, and gives its output. It can import the package."""

    def run(*command, **settings):
        settings.setdefault("env", os.environ | {"PYTHONPATH": str(ROOT / "bindings/python")})
        arguments = list(map(str, [COMMAND, *command[1:]] if command[0] == "ctrf" else command))
        done = subprocess.run(arguments, capture_output=True, text=True, timeout=900, **settings)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def reviews(sample):
    return pd.read_json(sample, lines=True)


@pytest.fixture(scope="session")
def train(reviews):
    return reviews[:450]


@pytest.fixture(scope="session")
def test(reviews):
    return reviews[450:]


@pytest.fixture(scope="session")
def fitted(train):
    import ctrf

    return ctrf.Regressor(topics=7, threads=1).fit(train.text, train.rating)
