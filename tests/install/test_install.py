"""Installs the build, then builds and runs the examples outside the tree, as a user would."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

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


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, so that nothing can rely on the place it was installed to."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libctrf.so")).parent


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("outside") / "examples")


def build_by_cmake(sources, prefix, target):
    folder = sources.parent / target
    settings = f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCTRF_TARGET=ctrf::{target}"
    run("cmake", "-S", sources, "-B", folder, *settings)
    run("cmake", "--build", folder)
    return folder


@pytest.fixture(scope="module")
def programs(sources, prefix):
    return build_by_cmake(sources, prefix, "ctrf")


def fit(prefix, path, *options):
    run(prefix / "bin/ctrf", "fit", SAMPLE, "-o", path, "--threads", 1, *options)
    return path


def assert_examples_work(folder, shared, **environment):
    model = folder / "model.ctrf"
    assert float(run(folder / "minimal", model, **environment).split()[0]) > 3.5
    text = "The bed was wonderful. Rude staff ignored us."
    _, praise, complaint = run(folder / "explain", model, text, **environment).splitlines()
    assert re.fullmatch(r"\+[\d.]+  topic \d  The bed was wonderful\.", praise)
    assert re.fullmatch(r"-[\d.]+  topic \d  Rude staff ignored us\.", complaint)
    for program in "minimal", "explain":
        assert ("libctrf.so" in run("readelf", "--dynamic", folder / program)) == shared


def test_cmake_package_shared(programs):
    assert_examples_work(programs, shared=True)


def test_cmake_package_static(sources, prefix):
    assert_examples_work(build_by_cmake(sources, prefix, "ctrf_static"), shared=False)


@pytest.mark.parametrize("shared", [True, False])
def test_pkg_config(sources, libraries, tmp_path, shared):
    query = ["pkg-config", "--cflags", "--libs", *([] if shared else ["--static"]), "ctrf"]
    flags = run(*query, PKG_CONFIG_PATH=libraries / "pkgconfig")
    flags = (flags if shared else flags.replace("-lctrf", "-l:libctrf.a")).split()
    strict = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
    run("cc", "-std=c11", *strict, sources / "minimal.c", *flags, "-o", tmp_path / "minimal")
    run("c++", "-std=c++17", *strict, sources / "explain.cpp", *flags, "-o", tmp_path / "explain")
    assert_examples_work(tmp_path, shared, LD_LIBRARY_PATH=libraries if shared else "")


def test_recommender_finds_what_the_sample_planted(programs, prefix, tmp_path):
    model = fit(prefix, tmp_path / "model.ctrf", "--topics", 8, "--set", f"seed_words={SEEDS}")
    output = run(programs / "recommender", model, SAMPLE, "hotel")
    profiles = dict(re.findall(r"^(\w+) .*\n((?:  .*\n)+)", output, re.MULTILINE))
    assert len(profiles) == 8
    assert re.search(r"disliked for .*(bathroom|towels|shower)", profiles["Cinderwharf"])
    assert re.search(r"disliked for .*(staff|desk|reception)", profiles["Elderspire"])
    assert re.search(r"most like +Gullhaven", profiles["Dovewater"])


def test_server_memory_stays_flat_over_a_thousand_swaps(programs, prefix, tmp_path):
    models = [fit(prefix, tmp_path / f"{k}.ctrf", "--topics", k) for k in (5, 12)]
    lines = run(programs / "server", *models).splitlines()
    swaps, requests, kilobytes = zip(*(map(int, re.findall(r"\d+", n)) for n in lines), strict=True)
    assert swaps[-1] == 1000
    assert requests[-1] >= 8000
    # Keeping even one model in twenty would show.
    smallest = min(model.stat().st_size for model in models) / 1024
    assert kilobytes[-1] - kilobytes[1] < 40 * smallest
