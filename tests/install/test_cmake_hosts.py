"""ctrf builds from its source inside other projects, and with dependencies outside /usr."""

import json
import re
import shutil
from pathlib import Path

import pytest
from install_support import ROOT, absolute_paths, fit, run

pytestmark = pytest.mark.slow

HOST = """
#include <assert.h>
#include <ctrf/ctrf.h>
#include <stdio.h>

int main(void) {
    int asserts = 0;
    assert(++asserts);
    ctrf_model_t *model;
    if (ctrf_model_load(MODEL, &model, NULL) != CTRF_OK)
        return 1;
    printf("asserts %d, topics %zu", asserts, ctrf_model_topic_count(model));
}
"""


def build(source, folder, *settings):
    run("cmake", "-S", source, "-B", folder, "-G", "Ninja", *settings)
    run("cmake", "--build", folder)


def build_host(folder, model, inclusion, target, *settings):
    """Builds and runs a host, and gives the command that compiled each file."""
    (folder / "host.c").write_text(HOST.replace("MODEL", json.dumps(str(model))))
    (folder / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(host C)
        {inclusion}
        add_executable(host host.c)
        target_link_libraries(host PRIVATE {target})
        install(TARGETS host)""")
    tree = folder / "build"
    build(folder, tree, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *settings)
    assert run(tree / "host") == "asserts 1, topics 8"

    run("cmake", "--install", tree, "--prefix", folder / "installed")
    assert [path.name for path in folder.glob("installed/*/*")] == ["host"]
    commands = json.loads((tree / "compile_commands.json").read_text())
    assert [entry["file"] for entry in commands if f"{ROOT}/tools/" in entry["file"]] == []
    commands = {Path(entry["file"]).name: entry["command"] for entry in commands}
    assert not re.search(r" -(O|W|D|std)", commands["host.c"])
    return commands


def test_add_subdirectory_builds_only_what_the_host_links(tmp_path, model):
    commands = build_host(tmp_path, model, f"add_subdirectory({ROOT} ctrf)", "ctrf::score")
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (tmp_path / "build/CMakeCache.txt").read_text()
    assert " -O3 " in commands["infer.c"]
    assert list(tmp_path.rglob("infer.c.o"))
    assert list(tmp_path.rglob("dense.c.o")) == []


def test_fetch_content_follows_the_hosts_build_type(tmp_path, model):
    inclusion = f"""include(FetchContent)
        FetchContent_Declare(ctrf SOURCE_DIR {ROOT})
        FetchContent_MakeAvailable(ctrf)"""
    settings = "-DCMAKE_BUILD_TYPE=Debug"
    commands = build_host(tmp_path, model, inclusion, "ctrf::ctrf_static", settings)
    assert " -O3 " not in commands["infer.c"]


def test_dependencies_under_a_prefix(tmp_path):
    """The prefix holds copies of the system's files, so the test is which of them are used."""
    elsewhere = tmp_path / "elsewhere"
    headers = "gsl", "unicode", "utf8proc.h", "xxhash.h", "zlib.h"
    names = "gsl", "openblas", "icuuc", "utf8proc", "z"
    (elsewhere / "include").mkdir(parents=True)
    (elsewhere / "lib").mkdir()
    run("cp", "-r", *(f"/usr/include/{name}" for name in headers), elsewhere / "include")
    for name in names:
        library = run("gcc", f"-print-file-name=lib{name}.so").strip()
        [soname] = re.findall(r"soname: \[(.*)\]", run("readelf", "--dynamic", library))
        shutil.copy(library, elsewhere / "lib" / soname)
        (elsewhere / f"lib/lib{name}.so").symlink_to(soname)

    tree, prefix = tmp_path / "build", tmp_path / "installed"
    settings = "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"
    build(ROOT, tree, f"-DCMAKE_PREFIX_PATH={elsewhere}", *settings)
    included = run("ninja", "-C", tree, "-t", "deps")
    assert f"{elsewhere}/include/gsl/" in included
    assert [name for name in headers if f" /usr/include/{name}" in included] == []

    run("cmake", "--install", tree, "--prefix", prefix)
    libraries = next(prefix.rglob("libctrf.so")).parent
    assert absolute_paths(libraries) == []
    loaded = dict(re.findall(r"lib(\w+)\.so\S* => (\S+)", run("ldd", prefix / "bin/ctrf")))
    assert {Path(loaded[name]).parent for name in names if name in loaded} == {elsewhere / "lib"}
    assert fit(prefix, tmp_path / "model.ctrf", "--topics", 3).exists()

    examples = tmp_path / "examples"
    settings = f"-DCMAKE_PREFIX_PATH={prefix};{elsewhere}", "-DCTRF_TARGET=ctrf::ctrf_static"
    build(ROOT / "examples", examples, *settings)
    assert f"{elsewhere}/lib/libgsl" in run("ldd", examples / "minimal")
