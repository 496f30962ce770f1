"""Two real ranks, on this machine's loopback only."""

import shutil
from pathlib import Path

import pytest
from command_support import COMMAND, r2, run, write_csv

LAUNCHER = COMMAND.with_name("ctrf-mpi")
LOCAL = "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo"

pytestmark = pytest.mark.skipif(
    not (LAUNCHER.exists() and shutil.which("mpirun")), reason="built without MPI"
)


def fit_on_two(*words):
    launch = ["mpirun", "--allow-run-as-root", "--oversubscribe", *LOCAL.split(), "-n", 2]
    return run(*launch, LAUNCHER, "fit", *words, "-o", "m.ctrf", "--topics", 3, "--threads", 1)


@pytest.mark.parametrize(
    "words", ["all.csv", "0.csv 1.csv --method maxmargin", "{rank}.csv --stream"]
)
def test_two_ranks_write_one_model(reviews, unseen, words):
    rows = [*sorted(reviews, key=lambda review: review["rating"]), {**reviews[0], "text": ""}]
    for name, part in ("all", rows), ("0", rows[:100]), ("1", rows[100:]):
        write_csv(f"{name}.csv", part)
    done = fit_on_two(*words.split())
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("to 300 documents") == 1
    assert "1 row without text, of 301" in done.stderr
    assert r2("m.ctrf", unseen) > 0.8


@pytest.mark.parametrize(
    ("shard", "options", "cause"),
    [
        (None, [], "rank 1: cannot open 1.csv"),
        ("text,rating\nbed,bad\n", [], "rank 1: 1.csv, line 2: 'bad'"),
        ("text,rating\nbed,bad\n", ["--stream"], "rank 1: 1.csv, line 2: 'bad'"),
        ("text,stars\nbed,4\n", [], "rank 1 reads text from 'text', ratings from 'stars'"),
    ],
)
def test_a_fault_on_one_rank_stops_both(reviews, shard, options, cause):
    write_csv("0.csv", reviews)
    if shard:
        Path("1.csv").write_text(shard)
    done = fit_on_two("{rank}.csv", *options)
    assert done.returncode == 1 and done.stderr.count(cause) == 1, done.stderr
    assert not Path("m.ctrf").exists()
