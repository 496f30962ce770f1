import signal

import pytest
from command_support import ctrf, make_reviews, write_jsonl


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell's background job ignores Ctrl-C, and the commands it starts inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def reviews():
    return make_reviews(300, seed=1)


@pytest.fixture(scope="session")
def train(tmp_path_factory, reviews):
    return write_jsonl(tmp_path_factory.mktemp("data") / "train.jsonl", reviews)


@pytest.fixture(scope="session")
def unseen(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("data") / "unseen.jsonl", make_reviews(100, seed=2))


@pytest.fixture(scope="session")
def model(train):
    path = train.with_name("model.ctrf")
    ctrf("fit", train, "-o", path, "--topics", 3)
    return path
