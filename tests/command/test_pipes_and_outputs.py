"""predict as a subprocess, its bad rows, and what reaches files and terminals."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command_support import COMMAND, ENVIRONMENT, ctrf, fitted, objects, run, write_csv, write_jsonl


def answers(model, requests, *options):
    """Sends each request only once the one before has been answered."""
    words = [COMMAND, "predict", model, "-", *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    rows = []
    with subprocess.Popen(words, env=ENVIRONMENT, **pipes) as process:
        for request in requests:
            process.stdin.write(request.encode())
            assert select.select([process.stdout], [], [], 60)[0], f"no answer to {request!r}"
            rows.append(json.loads(process.stdout.readline()))
    return rows


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize(
    ("requests", "options"),
    [
        (['{"text": "rude staff"}\n\n', '{"text": "tasty bread"}\r\n'], []),
        (["text,hotel\nrude staff,North\n", '"tasty\nbread",South\n'], []),
        (["rude staff\n", "\n", "tasty bread\n"], ["--input-format", "lines"]),
    ],
)
def test_each_line_is_answered_as_it_arrives(model, requests, options, threads):
    whole = objects("predict", model, "-", *options, stdin="".join(requests))
    assert answers(model, requests, *options, "--threads", threads) == whole


def test_a_subprocess_outlives_bad_requests_and_takes_later_members(train):
    fitted(train, "--category", "hotel")
    requests = [
        '{"text": "cut\n',
        '{"text": "bed"}\n',
        '{"id": 7, "text": "bed", "hotel": "East"}\n',
    ]
    first, second, third = answers("m.ctrf", requests)
    assert "line 1" in first["status"] and "status" not in second
    assert (third["id"], third["unseen"]) == (7, ["hotel=East"])


@pytest.mark.parametrize(
    "content",
    [
        b"id,text\na,bed\nb,soft, but small\nc,bread\n",
        b'id,text\na,bed\nb,"a 5" bed"\nc,bread\n',
        b"id,text\na,bed\nb,caf\xe9\nc,bread\n",
        b'{"id": "a", "text": "bed"}\n\n{"id": "b", "text": \n{"id": "c", "text": "bread"}',
        b'[{"id": "a", "text": "bed"},\n\n{"id": "b", "text": {}}, {"id": "c", "text": "bread"}]',
    ],
)
def test_a_bad_row_gets_a_status_and_the_rest_their_results(model, content):
    done = run(COMMAND, "predict", model, "-", "-o", "out.jsonl", stdin=content)
    rows = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [(row["id"], row["known_words"]) for row in rows] == [("a", 1), ("b", 0), ("c", 1)]
    assert ["line 3" in row.get("status", "") for row in rows] == [False, True, False]
    assert done.returncode == 1 and "line 3" in done.stderr


def test_booleans_agree_across_formats_and_new_values_are_reported(reviews):
    rows = [{**review, "paid": review["rating"] > 2} for review in reviews]
    model = fitted(write_jsonl("paid.jsonl", rows), "--feature", "paid")
    assert fitted(write_csv("paid.csv", rows), "--feature", "paid") == model
    done = ctrf("predict", "m.ctrf", "-", stdin="text,paid\nbed,TRUE\nbed,yes\n")
    unseen = [json.loads(line).get("unseen") for line in done.stdout.splitlines()]
    assert unseen == [None, ["paid=yes"]]
    assert "1 of 2 documents" in done.stderr and "'paid=yes'" in done.stderr
    table = "text,paid,rating\nbed,TRUE,1\nbed,yes,2\n"
    assert (
        objects("eval", "m.ctrf", "-", "--format", "json", stdin=table)[0]["unseen_documents"] == 1
    )


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_output_to_a_descriptor_is_appended(model, unseen, name):
    Path("log").write_text("earlier\n")
    with open("log", "a") as log:
        subprocess.run([COMMAND, "predict", model, unseen, "-o", name], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\n" + ctrf("predict", model, unseen).stdout


def test_output_goes_through_a_dangling_link(model, unseen):
    Path("latest").symlink_to("today")
    ctrf("predict", model, unseen, "-o", "latest")
    assert Path("latest").is_symlink() and Path("today").read_text().startswith('{"id"')


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_output_keeps_its_owner(model, unseen):
    Path("out").touch(0o640)
    os.chown("out", 1234, 4321)
    ctrf("predict", model, unseen, "-o", "out")
    status = Path("out").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 4321, 0o640)


def test_control_and_direction_characters_never_come_out(reviews):
    odd = "\x1b[2J\x9b\x7f\x07\r\u202e\u2066\u200f\u061cx"
    rows = [
        {"id": odd, "tokens": [*r["text"].split(), *[odd] * 9], "label": r["label"] + odd, odd: odd}
        for r in reviews
    ]
    path = write_jsonl(f"{odd}.jsonl", rows)
    commands = [
        ["fit", path, "-o", "m.ctrf", "--topics", 3, "--classes", "--category", odd],
        ["fit", path, "-o", "m.ctrf", "--response", odd],
        ["predict", "m.ctrf", path, "--format", "csv"],
        ["predict", "m.ctrf", path, "--tokens"],
        ["topics", "m.ctrf", path],
        ["topics", "m.ctrf", path, "--format", "json"],
        ["annotate", path],
    ]
    for words in commands:
        done = run(COMMAND, *words)
        shown = done.stdout + done.stderr
        assert "[2j" in shown.lower()
        assert not re.search("[\0-\b\v-\x1f\x7f-\x9f\u202e\u2066\u200f\u061c]", shown), words
    assert objects("predict", "m.ctrf", path)[0]["id"] == odd


def test_one_signal_ends_a_fit_that_is_stuck(train):
    os.mkfifo("vectors")
    words = [
        COMMAND,
        "fit",
        train,
        "-o",
        "m",
        "--seed-words",
        "food: bread",
        "--vectors",
        "vectors",
    ]
    with subprocess.Popen(words, env=ENVIRONMENT) as process:
        writer = None
        while writer is None:  # It opens only once the fit has the other end, and waits to read.
            assert process.poll() is None
            time.sleep(0.05)
            with contextlib.suppress(OSError):
                writer = open(os.open("vectors", os.O_WRONLY | os.O_NONBLOCK), "w")  # noqa: SIM115
        with writer:
            process.terminate()
            assert process.wait(60) == -signal.SIGTERM
