"""libctrf-score gives libctrf's answers, and brings nothing else into a process."""

import sys

import pytest
from install_support import BUILD, ROOT, fit, pkg_config, run

GOLDEN = ROOT / "tests/golden"
ANSWERS = ROOT / "tests/platform/answers.c"


@pytest.fixture(scope="module")
def job(prefix, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    paper = fit(prefix, folder / "paper.ctrf", "--topics", 5, "--set", "preset=paper")
    released = [GOLDEN / f"0.1.0/{name}.ctrf" for name in ("awkward", "chinese", "classes")]
    return GOLDEN / "0.1.0/texts.txt", folder / "scratch.ctrf", model, paper, *released


def assert_same_bits(program, job, **environment):
    for kernel in "baseline", "":
        expected = run(BUILD / "bin/answers_ctrf", *job, CTRF_KERNEL=kernel).splitlines()
        assert len(expected) > 100
        assert run(program, *job, CTRF_KERNEL=kernel, **environment).splitlines() == expected
    loaded = run("ldd", program, **environment)
    assert [name for name in ("gsl", "blas", "icu", "libctrf.so") if name in loaded] == []
    return loaded


@pytest.mark.parametrize("package", ["ctrf-score", "ctrf-score-static"])
def test_same_bits_through_pkg_config(libraries, job, tmp_path, package):
    run("clang", ANSWERS, *pkg_config(libraries, package), "-o", tmp_path / "answers")
    loaded = assert_same_bits(tmp_path / "answers", job, LD_LIBRARY_PATH=libraries)
    assert ("libctrf-score.so" in loaded) == (package == "ctrf-score")


@pytest.mark.parametrize("target", ["score", "score_static"])
def test_same_bits_through_cmake(prefix, job, tmp_path, target):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(host C)
        find_package(ctrf REQUIRED)
        add_executable(answers {ANSWERS})
        target_link_libraries(answers PRIVATE ctrf::{target})""")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    loaded = assert_same_bits(tmp_path / "build/answers", job)
    assert ("libctrf-score.so" in loaded) == (target == "score")


def test_loading_it_starts_no_thread(libraries):
    count = """import ctypes, os, sys
ctypes.CDLL(sys.argv[1])
print(len(os.listdir("/proc/self/task")))"""
    library = libraries / "libctrf-score.so"
    assert run(sys.executable, "-c", count, library, OPENBLAS_NUM_THREADS=2) == "1\n"
