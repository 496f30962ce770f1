"""Runs the commands of docs/ffi.md on the installed library, and compares with the ctrf command."""

import json
import os
import re
import subprocess

import pytest
from install_support import ROOT, SEEDS, run

PAGE = (ROOT / "docs/ffi.md").read_text()
# With characters of two, three and four bytes, since spans count bytes.
REVIEW = "The café’s breakfast was wonderful 😀. Rude staff ignored us at reception."


@pytest.fixture(scope="module")
def shell(sources, libraries, model, tmp_path_factory):
    """Runs commands in a copy of examples/ffi, and gives the finished process."""
    (sources / "ffi/model.ctrf").symlink_to(model)
    environment = os.environ | {
        "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
        "LD_LIBRARY_PATH": str(libraries),
        "GOCACHE": str(tmp_path_factory.mktemp("go")),
        "LC_ALL": "C.UTF-8",
        "REVIEW": REVIEW,
    }

    def shell(commands):
        command = ["bash", "-euo", "pipefail", "-c", commands]
        settings = {"capture_output": True, "text": True, "timeout": 600}
        return subprocess.run(command, cwd=sources / "ffi", env=environment, **settings)

    return shell


def commands_under(heading):
    return re.search(rf"^## {heading}\n.*?^```text\n(.*?)^```", PAGE, re.M | re.S)[1]


def output(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


@pytest.fixture(scope="module")
def expected(prefix, model):
    path = model.with_name("review.jsonl")
    path.write_text(json.dumps({"text": REVIEW}) + "\n")
    row = json.loads(run(prefix / "bin/ctrf", "predict", model, path, "--mentions"))
    for mention in row["mentions"]:
        mention["passage"] = mention["text"]
        mention["topic"] = re.findall(r"(\w+):", SEEDS)[mention["topic"]]
    assert "service" in {mention["topic"] for mention in row["mentions"]}
    return row


@pytest.mark.parametrize("language", ["Java", "Go", "Rust"])
def test_a_program_prints_the_rating_and_the_mentions(shell, expected, language):
    commands = commands_under(language)
    assert output(shell(commands)) == [
        f"rating {expected['prediction']:.2f}",
        *(f"{m['topic']} {m['sentiment']:+.2f} {m['passage']}" for m in expected["mentions"]),
    ]
    failed = shell(commands.splitlines()[-1].replace("model.ctrf", "absent.ctrf"))
    assert failed.returncode == 1
    assert "'absent.ctrf': No such file" in failed.stderr


@pytest.fixture(scope="module")
def query(shell):
    output(shell(commands_under("SQLite")))
    table = (
        f"CREATE TABLE reviews(id, body); INSERT INTO reviews VALUES (1, '{REVIEW}'), (2, NULL);"
    )

    def query(sql):
        return shell(f"sqlite3 -bail -json <<'END'\n.load ./ctrf\n{table}\n{sql}\nEND")

    return query


def rows(done):
    return json.loads("".join(output(done)))


def test_sqlite_predicts(query, expected):
    found = rows(query("SELECT ctrf_predict('model.ctrf', body) AS stars FROM reviews;"))
    assert found == [{"stars": pytest.approx(expected["prediction"])}, {"stars": None}]
    classes = ROOT / "tests/golden/0.1.0/classes.ctrf"
    [row] = rows(query(f"SELECT ctrf_predict('{classes}', 'Fine.') AS class;"))
    assert isinstance(row["class"], str)


def test_sqlite_lists_mentions(query, expected):
    found = rows(query("SELECT m.* FROM reviews, ctrf_mentions('model.ctrf', body) AS m;"))
    columns = "topic", "polarity", "sentiment", "passage"
    assert found == [pytest.approx({c: m[c] for c in columns}) for m in expected["mentions"]]


def test_sqlite_runs_the_pages_queries(query):
    [sql] = re.findall(r"^```sql\n(.*?)^```", PAGE, re.M | re.S)
    assert '"service"' in "".join(output(query(sql)))


@pytest.mark.parametrize("use", ["ctrf_predict", "* FROM ctrf_mentions"])
def test_sqlite_reports_a_missing_model(query, use):
    assert "'absent.ctrf': No such file" in query(f"SELECT {use}('absent.ctrf', 'Good.');").stderr
