"""The package installs into a clean environment, and works there away from the checkout."""

import os
import re
import sys
import zipfile

import pytest

pytestmark = pytest.mark.slow

CLEAN = {
    name: value for name, value in os.environ.items() if name not in ("CTRF_LIBRARY", "PYTHONPATH")
}
USE = """
import json, sys, ctrf
rows = [json.loads(line) for line in open(sys.argv[1])]
texts, ratings = [row["text"] for row in rows], [row["rating"] for row in rows]
regressor = ctrf.Regressor(7).fit(texts[:450], ratings[:450])
assert regressor.score(texts[450:], ratings[450:]) > 0.6
print(open("/proc/self/maps").read())
"""


@pytest.fixture(scope="module")
def libraries_after_installing(run, sample, tmp_path_factory):
    """Installs a requirement in place of the last, uses it, and gives the files that it mapped."""
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder, env=CLEAN)
    python = folder / "bin/python"

    def install(*requirement):
        run(python, "-m", "pip", "uninstall", "--yes", "ctrf", env=CLEAN)
        run(python, "-m", "pip", "install", "--no-compile", *requirement, env=CLEAN, cwd=folder)
        mapped = run(python, "-I", "-c", USE, sample, env=CLEAN, cwd=folder).split()
        assert any(path.startswith(str(folder)) and "ctrf/libctrf.so" in path for path in mapped)
        return [
            path for path in mapped if path.startswith("/") and not path.startswith(str(folder))
        ]

    return install


@pytest.fixture(scope="module")
def wheel(run, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, root, env=CLEAN)
    [path] = folder.iterdir()
    return path


def test_wheel(root, wheel, libraries_after_installing):
    names = zipfile.ZipFile(wheel).namelist()
    assert {"ctrf/libctrf.so", "ctrf/py.typed"} <= set(names)
    assert all(name.startswith("ctrf") for name in names)
    named = re.findall(r"`(\S+\.txt)`", (root / "NOTICE.md").read_text())
    notices = {"LICENSE", "NOTICE.md", "xxHash.txt", *named}
    assert notices <= {os.path.basename(name) for name in names}
    assert any("libutf8proc" in path for path in libraries_after_installing(wheel))


def test_git_url(root, libraries_after_installing):
    assert any("libutf8proc" in path for path in libraries_after_installing(f"git+{root.as_uri()}"))


def test_editable(root, libraries_after_installing):
    assert any("libutf8proc" in path for path in libraries_after_installing("--editable", root))


def test_a_repaired_wheel_needs_no_system_library(run, wheel, libraries_after_installing, tmp_path):
    pytest.importorskip("auditwheel")
    # pip puts patchelf beside the interpreter, whose environment need not be active.
    tools = CLEAN | {"PATH": os.path.dirname(sys.executable) + os.pathsep + CLEAN["PATH"]}
    run(sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", tmp_path, wheel, env=tools)
    [repaired] = tmp_path.iterdir()
    system = " ".join(libraries_after_installing(repaired))
    assert not [name for name in ("libgsl", "openblas", "utf8proc", "gfortran") if name in system]

    # Each library that it now carries has a row in the table of notices.
    with zipfile.ZipFile(repaired) as archive:
        bundled = re.findall(r"^ctrf\.libs/(lib[a-z0-9]+)", "\n".join(archive.namelist()), re.M)
        [notice] = [archive.read(name) for name in archive.namelist() if name.endswith("NOTICE.md")]
    rows = re.findall(r"`(lib\w+)`(?=.*\.txt` \|$)", notice.decode(), re.M)
    assert "libgsl" in bundled
    assert [name for name in bundled if not name.startswith(tuple(rows))] == []
