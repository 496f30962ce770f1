import gzip
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command_support import (
    COMMAND,
    ENVIRONMENT,
    ctrf,
    fitted,
    make_reviews,
    objects,
    r2,
    refusal,
    write_csv,
    write_jsonl,
)


def topics_of(model):
    return json.loads(ctrf("topics", model, "--format", "json").stdout)


@pytest.mark.parametrize("method", ["mle", "maxmargin"])
def test_a_fit_predicts_unseen_reviews(train, unseen, method):
    fitted(train, "--method", method)
    assert r2("m.ctrf", unseen) > 0.8


def test_every_way_in_gives_the_same_model(reviews, train, model):
    packed = gzip.compress(train.read_bytes())
    expected = model.read_bytes()
    assert fitted(write_csv("reviews.csv", reviews)) == expected
    assert fitted("-", stdin=packed) == expected
    assert fitted("-", "--stream", stdin=packed) == expected
    assert fitted(train, "--stream", "--threads", 2) == expected
    assert fitted(train, "--seed", 2) != expected


def test_a_large_input_is_streamed_to_the_same_model(reviews, model):
    rows = [{**review, "padding": "x" * 230_000} for review in reviews]
    packed = gzip.compress(write_jsonl("large.jsonl", rows).read_bytes(), 1)
    assert fitted("large.jsonl") == fitted("-", stdin=packed) == model.read_bytes()


@pytest.mark.parametrize("options", [[], ["--stream"]])
def test_rows_without_text_are_left_out_and_unrated_ones_kept(reviews, options):
    unrated = [{"text": "zebra zebra bed"}] * 9 + [{"text": "zebra bed", "rating": ""}]
    write_jsonl("gaps.jsonl", [{"text": " ", "rating": 3}, *unrated, *reviews])
    done = ctrf("fit", "gaps.jsonl", "-o", "m.ctrf", "--topics", 3, *options)
    assert "1 row without text" in done.stderr and "10 rows without a rating" in done.stderr
    assert "310 documents" in done.stderr and done.stdout == ""
    assert objects("predict", "m.ctrf", "-", stdin="text\nzebra\n")[0]["known_words"] == 1


@pytest.mark.parametrize("options", [[], ["--stream"]])
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "bed", "rating": "bad"}, "'bad'"),
        ({"text": "bed", "rating": 0}, "--log-response"),
        ({"text": "a " * 1_100_000, "rating": 3}, "1048576 tokens"),
    ],
)
def test_a_late_fault_names_its_line(reviews, options, row, cause):
    write_jsonl("late.jsonl", [{"text": ""}, *reviews * 4, row])
    message = refusal("fit", "late.jsonl", "-o", "m.ctrf", "--log-response", *options)
    assert "late.jsonl, line 1202: " in message and cause in message


def test_a_response_may_first_appear_late(reviews):
    write_jsonl("late.jsonl", [{"text": "bed", "rating": 1}] * 1100 + reviews)
    fitted("late.jsonl", "--response", "service")
    assert r2("m.ctrf", "late.jsonl", "--response", "service") > 0.8
    words = ["--response", "rating", "--response", "servise"]
    assert "'servise'" in refusal("fit", "late.jsonl", "-o", "other.ctrf", *words)


def test_text_columns_are_found_again(reviews, unseen):
    rows = [
        {"Title": r["text"][:60], "Body": r["text"][60:], "Stars": r["rating"]} for r in reviews
    ]
    both = ["--text", "title", "--text", "body"]
    fitted(write_csv("two.csv", rows), *both)
    assert objects("predict", "m.ctrf", "two.csv") == objects("predict", "m.ctrf", "two.csv", *both)
    assert "'Title' is not here" in refusal("predict", "m.ctrf", unseen)
    assert r2("m.ctrf", unseen, "--text", "text") > 0.5


def test_feature_columns_are_found_again(reviews, unseen):
    rows = [{**review, "a=b": number % 7} for number, review in enumerate(reviews)]
    fitted(write_csv("features.csv", rows), "--feature", "hotel", "--feature", "a=b")
    table = "TEXT,Hotel,A=B\nbed,North,1\nbed,South,1\nbed,North,6\nbed,New,\n"
    results = objects("predict", "m.ctrf", "-", "--feature-weights", stdin=table)
    assert {"hotel=North", "hotel=South", "a=b"} <= results[0]["feature_weights"].keys()
    assert len({result["score"] for result in results}) == 4
    assert "needs the column 'a" in refusal("predict", "m.ctrf", unseen)
    fitted("features.csv", "--category", "a=b")
    results = objects("predict", "m.ctrf", "-", "--feature-weights", stdin=table)
    assert "a=b=6" in results[0]["feature_weights"]


def test_word_lists(train):
    Path("stop").write_bytes(b"\xef\xbb\xbfbed\r\nthe\r\nwas\r\n")
    Path("seeds").write_text("food: coffee, bread\n")
    fitted(train, "--stop-words", "stop", "--seed-words", "seeds", "--seed-words", "crew: staff")
    topics = topics_of("m.ctrf")
    assert [topic["name"] for topic in topics[:2]] == ["food", "crew"]
    assert set(topics[2]["name"].split(", ")) <= set(topics[2]["words"])
    assert "coffee" in topics[0]["words"][:10]
    assert not any("bed" in topic["words"] for topic in topics)
    Path("lexicon").write_text("zorp 1\n")
    Path("denying").write_text("nix\n")
    lists = ["--polarity-lexicon", "lexicon", "--denying-words", "denying"]
    fitted(train, "--preset", "paper", *lists)
    [row] = objects("annotate", "-", "--model", "m.ctrf", stdin='{"text": "nix zorp"}')
    assert any(name.startswith("denied_positive") for name in row["features"])


def test_a_warm_start_keeps_topics_columns_and_options(reviews):
    write_csv("old.csv", reviews)
    write_csv("new.csv", reviews + make_reviews(30, seed=9))
    fitted("old.csv", "--response", "service", "--log-response")
    before = topics_of("m.ctrf")
    done = ctrf("fit", "new.csv", "--from", "m.ctrf", "-o", "m.ctrf", "--seed", 5)
    assert "the log of 'service'" in done.stderr
    for old, new in zip(before, topics_of("m.ctrf"), strict=True):
        assert len(set(old["words"][:5]) & set(new["words"][:5])) >= 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o missing/m.ctrf", "cannot write missing/m.ctrf"),
        ("-o .", "cannot write ."),
        ("-o ./in.csv", "is an input"),
        ("-o m.ctrf --checkpoint in.csv", "is an input"),
        ("-o m.ctrf --checkpoint ./m.ctrf", "a path of its own"),
        ("-o m.ctrf --topics 0", "topics"),
        ("-o m.ctrf --set colour=red", "colour"),
        ("-o m.ctrf --method best", "mle|maxmargin"),
        ("-o m.ctrf --unsupervised --classes", "does not go with"),
        ("-o m.ctrf --tokens", "no option --tokens"),
        ("-o m.ctrf --seed", "needs a value"),
        ("", "-o must say"),
    ],
)
def test_mistakes_are_caught_before_the_input_is_read(options, cause):
    Path("in.csv").write_bytes(b"\xff")
    assert cause in refusal("fit", "in.csv", *options.split())
    assert os.listdir() == ["in.csv"] and Path("in.csv").read_bytes() == b"\xff"


def test_a_finished_model_is_not_used_up_as_a_checkpoint(train, model):
    Path("kept").write_bytes(model.read_bytes())
    assert "--from" in refusal("fit", train, "-o", "m.ctrf", "--checkpoint", "kept")
    assert Path("kept").read_bytes() == model.read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_fit_keeps_the_old_model_and_resumes(reviews, unseen, stop):
    write_jsonl("many.jsonl", reviews * 30)
    Path("m.ctrf").write_text("old")
    words = ["fit", "many.jsonl", "-o", "m.ctrf", "--checkpoint", "saved", "--threads", "1"]
    words += ["--set", "keep_copies=true"]
    often = ["--set", "checkpoint_seconds=0"]
    with subprocess.Popen([COMMAND, *words, *often], env=ENVIRONMENT) as process:
        while not Path("saved").exists() and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(stop)
    assert process.returncode == -stop
    assert Path("m.ctrf").read_text() == "old"
    assert "Resumed from saved" in ctrf(*words).stderr
    assert r2("m.ctrf", unseen) > 0.8
    assert not Path("saved").exists()


def test_only_a_terminal_gets_a_progress_bar(train):
    words = ["fit", train, "-o", "m.ctrf", "--topics", "3"]
    screen, terminal = pty.openpty()
    with subprocess.Popen([COMMAND, *words], stderr=terminal, env=ENVIRONMENT):
        os.close(terminal)
        shown = b""
        while b"Saved" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"\r\033[K[" in shown
    assert "\r" not in ctrf(*words).stderr
    assert ctrf(*words, "--quiet").stderr == ""


def test_a_data_frame_s_spellings_are_the_same_categories_and_labels(reviews):
    def table(name, spell, gap):
        rows = [
            {"text": r["text"], "label": spell(r["rating"]), "floor": spell(n % 3)}
            for n, r in enumerate(reviews)
        ]
        return write_csv(name, [*rows, {"text": "A bed.", "label": gap, "floor": gap}])

    options = "--classes", "--category", "floor"
    plain = fitted(table("plain.csv", int, ""), *options)
    assert fitted(table("frame.csv", float, "NaN"), *options) == plain


def test_a_warm_start_can_turn_from_classes_to_a_rating(train, unseen):
    fitted(train, "--classes")
    ctrf("fit", train, "--from", "m.ctrf", "--response", "rating", "-o", "rated.ctrf")
    assert r2("rated.ctrf", unseen) > 0.8


@pytest.mark.parametrize("stream", [[], ["--stream"]])
def test_a_warm_start_adds_new_rows_by_the_old_method(reviews, train, stream):
    fitted(train, "--method", "maxmargin")
    new = make_reviews(30, seed=9)
    for name, rows in ("alone", new), ("appended", reviews + new):
        path = write_jsonl(f"{name}.jsonl", rows)
        done = ctrf("fit", path, "--from", "m.ctrf", "-o", name, *stream)
        assert "330 documents" in done.stderr and "30 are new" in done.stderr
    assert Path("alone").read_bytes() == Path("appended").read_bytes()
    again = "fit", "alone.jsonl", "--from", "m.ctrf", "-o", "other", "--method", "mle"
    assert "other method" in refusal(*again)
