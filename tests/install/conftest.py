import shutil

import pytest
from install_support import BUILD, ROOT, SEEDS, fit, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Moved after installing, so that nothing can rely on the place it was installed to."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="session")
def libraries(prefix):
    return next(prefix.rglob("libctrf.so")).parent


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("outside") / "examples")


@pytest.fixture(scope="session")
def model(prefix, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.ctrf"
    return fit(prefix, path, "--topics", 8, "--set", f"seed_words={SEEDS}")
