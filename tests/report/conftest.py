"""Makes reports with the command, and opens them in headless Chromium with the network off."""

import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = os.environ.get("CTRF_COMMAND", ROOT / "build/bin/ctrf")
SEEDS = """rooms: bed, room; cleanliness: bathroom, shower; service: staff, reception;
food: breakfast, restaurant; location: location, centre; noise: noise, night; pool: pool, spa;
price: price, parking"""


@pytest.fixture(scope="session")
def rows():
    return list(map(json.loads, (ROOT / "examples/reviews.jsonl").read_text().splitlines()))


class Workshop:
    def __init__(self, folder):
        self.paths = (folder / str(number) for number in itertools.count())

    def run(self, *arguments):
        command = [str(part) for part in (COMMAND, *arguments, "--threads", 1)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def write(self, rows):
        path = next(self.paths).with_suffix(".jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def fit(self, rows, *options):
        path = next(self.paths).with_suffix(".ctrf")
        self.run("fit", self.write(rows), "-o", path, "--topics", 8, *options)
        return path

    def edit(self, model, *options):
        path = next(self.paths).with_suffix(".ctrf")
        subprocess.run([COMMAND, "edit", model, "-o", path, *options], check=True)
        return path

    def json(self, command, model, rows, *options):
        return json.loads(self.run(command, model, self.write(rows), "--format", "json", *options))

    def predict(self, model, rows):
        output = self.run("predict", model, self.write(rows), "--format", "jsonl")
        return list(map(json.loads, output.splitlines()))

    def report(self, model, rows, *options):
        path = next(self.paths).with_suffix(".html")
        self.run("report", model, self.write(rows), "-o", path, *options)
        return path


@pytest.fixture(scope="session")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("reports"))


@pytest.fixture(scope="session")
def model(workshop, rows):
    return workshop.fit(rows, "--seed-words", SEEDS)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser):
    """Opens a report. Any error, dialog or request for something else fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    faults = []

    def show(path, ready="#list[aria-busy=false]"):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))
        page.goto(path.as_uri())
        page.wait_for_selector(ready, state="attached")
        return page

    yield show
    context.close()
    assert not faults
