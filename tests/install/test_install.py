"""Installs the build, then builds and runs the examples outside the tree, as a user would."""

import re

import pytest
from install_support import ROOT, SAMPLE, absolute_paths, fit, pkg_config, run


def build_by_cmake(sources, prefix, target):
    folder = sources.parent / target
    settings = f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCTRF_TARGET=ctrf::{target}"
    run("cmake", "-S", sources, "-B", folder, *settings)
    run("cmake", "--build", folder)
    return folder


@pytest.fixture(scope="module")
def programs(sources, prefix):
    return build_by_cmake(sources, prefix, "ctrf")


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


@pytest.mark.parametrize(("c", "cpp"), [("gcc", "g++"), ("clang", "clang++")])
@pytest.mark.parametrize("package", ["ctrf", "ctrf-static"])
def test_pkg_config(sources, libraries, tmp_path, package, c, cpp):
    flags = pkg_config(libraries, package)
    strict = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
    run(c, "-std=c11", *strict, sources / "minimal.c", *flags, "-o", tmp_path / "minimal")
    run(cpp, "-std=c++17", *strict, sources / "explain.cpp", *flags, "-o", tmp_path / "explain")
    shared = package == "ctrf"
    assert_examples_work(tmp_path, shared, LD_LIBRARY_PATH=libraries if shared else "")


def test_pkg_config_lists_what_the_archive_needs(sources, libraries, tmp_path):
    flags = libraries / "libctrf.a", *pkg_config(libraries, "--static", "ctrf")
    run("gcc", sources / "minimal.c", *flags, "-o", tmp_path / "minimal")
    assert float(run(tmp_path / "minimal", LD_LIBRARY_PATH=libraries).split()[0]) > 3.5


def test_a_wholly_static_program(sources, libraries, tmp_path):
    flags = pkg_config(libraries, "--static", "ctrf-static")
    run("gcc", "-static", sources / "minimal.c", *flags, "-o", tmp_path / "minimal")
    assert float(run(tmp_path / "minimal").split()[0]) > 3.5


def test_the_package_holds_no_absolute_path(libraries):
    assert absolute_paths(libraries) == []
    for library in "libctrf.so", "libctrf-score.so":
        assert "PATH" not in run("readelf", "--dynamic", libraries / library)


def test_the_header_needs_no_extension_of_c(prefix, tmp_path):
    for name in "stddef.h", "stdint.h":
        (tmp_path / name).touch()
    text = run("gcc", "-E", "-P", "-nostdinc", f"-I{tmp_path}", prefix / "include/ctrf/ctrf.h")
    assert "ctrf_infer" in text
    assert re.findall(r"\b_\w+", text) == []


def test_every_notice_is_listed_and_installed(prefix):
    folder = prefix / "share/doc/ctrf"
    listed = set(re.findall(r"`(\S+\.txt)`", (folder / "NOTICE.md").read_text()))
    kept = {path.name for path in [*ROOT.glob("LICENSES/*"), *ROOT.glob("lib/**/LICENSE*")]}
    assert "xxHash.txt" in listed
    assert listed == kept
    assert {path.name for path in folder.iterdir()} == kept | {"LICENSE", "NOTICE.md"}


def test_recommender_finds_what_the_sample_planted(programs, model):
    output = run(programs / "recommender", model, SAMPLE, "hotel")
    profiles = dict(re.findall(r"^(\w+) .*\n((?:  .*\n)+)", output, re.MULTILINE))
    assert len(profiles) == 8
    assert re.search(r"disliked for +cleanliness", profiles["Cinderwharf"])
    assert re.search(r"disliked for +service", profiles["Elderspire"])
    assert re.search(r"most like +Gullhaven", profiles["Dovewater"])
    assert len(re.search(r"profile +(.*)", profiles["Dovewater"])[1].split()) == 2 * 8


def test_recommender_fills_in_missing_ratings(programs, model, tmp_path):
    (tmp_path / "two.jsonl").write_text(
        '{"text": "Fine.", "hotel": "a", "rating": 3}\n'
        '{"text": "The staff were rude and the bathroom was filthy.", "hotel": "a"}\n'
    )
    output = run(programs / "recommender", model, tmp_path / "two.jsonl", "hotel")
    [(number, rating)] = re.findall(r"review (\d) reads like (.*)", output)
    assert number == "2" and float(rating) < 2.5


def test_server_memory_stays_flat_over_a_thousand_swaps(programs, prefix, tmp_path):
    models = [fit(prefix, tmp_path / f"{k}.ctrf", "--topics", k) for k in (5, 12)]
    lines = run(programs / "server", *models).splitlines()
    swaps, requests, kilobytes = zip(*(map(int, re.findall(r"\d+", n)) for n in lines), strict=True)
    assert swaps[-1] == 1000
    assert requests[-1] >= 8000
    # Keeping even one model in twenty would show.
    smallest = min(model.stat().st_size for model in models) / 1024
    assert kilobytes[-1] - kilobytes[1] < 40 * smallest
