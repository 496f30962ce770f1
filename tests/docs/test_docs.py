"""The manual's code runs, its links lead somewhere, and its options are the library's.

A block that cannot run here, such as one that installs packages, is marked `text`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")).resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.fixture
def run(tmp_path):
    """Runs a program in a folder that looks like a built checkout."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "build").symlink_to(COMMAND.parents[1])
    environment = os.environ | {
        "PATH": f"{COMMAND.parent}:{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "bindings/python"),
        "CTRF_LIBRARY": str(COMMAND.parents[1] / "lib/libctrf.so"),
    }

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("page", pages_with("sh"))
def test_shell_blocks_run(page, run):
    run("bash", "-euo", "pipefail", "-c", "\n".join(blocks(page, "sh")))


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_blocks_run(page, run):
    run(sys.executable, "-c", "\n".join(blocks(page, "python")))


def test_the_c_program_blames_the_room_and_credits_the_staff(run, tmp_path):
    [program] = blocks(ROOT / "docs/api.md", "c")
    (tmp_path / "main.c").write_text(program)
    library = COMMAND.parents[1] / "lib"
    link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lctrf"]
    run("cc", "-std=c99", "-Wall", "-Werror", f"-I{ROOT / 'include'}", "main.c", *link)
    printed = {name: float(value) for name, value in map(str.split, run("./a.out").splitlines())}
    assert printed["rating"] == pytest.approx(3, abs=0.3)
    assert printed["rooms"] < 0 < printed["service"]


def test_the_options_page_is_current(run):
    assert run("ctrf", "options", "--format", "markdown") in (ROOT / "docs/options.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            slugs = [re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in headings]
            assert anchor in slugs
