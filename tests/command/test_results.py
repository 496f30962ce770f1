"""What predict, topics, eval, report, options and help write."""

import csv
import gzip
import io
import json
import os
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
    objects,
    refusal,
    write_csv,
    write_jsonl,
)
from pytest import approx


def table(*words, stdin=b""):
    text = ctrf("predict", *words, "--format", "csv", stdin=stdin).stdout
    return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))


def test_a_prediction_is_explained_in_full(model):
    text = "The café staff was rude. The bread was tasty."
    options = ["--tokens", "--sentences", "--posteriors", "--effects", "--input-format", "lines"]
    [row] = objects("predict", model, "-", *options, stdin=text)
    assert row["interval"][0] <= row["prediction"] <= row["interval"][1]
    assert sum(row["topics"]) == approx(1, abs=1e-5) and len(row["effects"]) == 3
    assert row["intercept"] + sum(row["contributions"]) == approx(row["score"], abs=1e-6)
    for pieces in row["tokens"], row["sentences"]:
        total = sum(piece["contribution"] for piece in pieces)
        assert total == approx(sum(row["contributions"]), abs=1e-4)
        assert all(text.encode()[slice(*p["span"])].decode() == p["text"] for p in pieces)
    assert [s["topic"] for s in row["sentences"]] == [row["tokens"][n]["topic"] for n in (2, 7)]
    assert row["sentences"][0]["contribution"] < 0 < row["sentences"][1]["contribution"]
    assert [s["polarity"] for s in row["sentences"]] == ["negative", "positive"]
    assert sum(row["tokens"][2]["posterior"]) == approx(1, abs=1e-4)


def test_a_sentence_has_a_mention_for_each_topic_with_its_own_polarity(model):
    text = "The bread was tasty but the café staff was rude."
    [row] = objects("predict", model, "-", "--mentions", "--input-format", "lines", stdin=text)
    bread, staff = row["mentions"]
    assert "bread" in bread["text"] and "staff" in staff["text"]
    assert bread["topic"] != staff["topic"]
    assert (bread["polarity"], staff["polarity"]) == ("positive", "negative")
    assert -1 <= staff["sentiment"] < 0 < bread["sentiment"] <= 1
    assert text.encode()[slice(*staff["span"])].decode() == staff["text"]


def test_every_row_gets_a_result(model):
    done = ctrf("predict", model, "-", stdin="id,text,rating\na,,5\nb,zzz,junk\nc,bed,\n")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["id"], row["known_words"]) for row in rows] == [("a", 0), ("b", 0), ("c", 1)]
    assert "No known word in 2 of 3" in done.stderr


def test_a_document_past_the_limit_gets_a_status(model):
    write_jsonl("long.jsonl", [{"text": "a " * 1_100_000}, {"text": "bed"}])
    done = ctrf("predict", model, "long.jsonl")
    first, second = map(json.loads, done.stdout.splitlines())
    assert "1048576 tokens" in first["status"] and "status" not in second
    assert "line 1" in done.stderr


def test_threads_keep_the_order(model, reviews):
    write_jsonl("many.jsonl", [{**r, "id": n} for n, r in enumerate(reviews * 10)])
    rows = objects("predict", model, "many.jsonl", "--threads", 4)
    assert [row["id"] for row in rows] == list(range(3000))
    assert rows == objects("predict", model, "many.jsonl", "--threads", 1)


def test_csv_has_the_same_numbers(model, unseen):
    for cells, row in zip(table(model, unseen), objects("predict", model, unseen), strict=True):
        assert cells["id"] == row["id"] and cells["status"] == ""
        names = ["prediction", "low", "high", "topic_2", "contribution_1"]
        numbers = [row["prediction"], *row["interval"], row["topics"][2], row["contributions"][1]]
        assert [float(cells[name]) for name in names] == numbers


def test_formulas_stay_text(model):
    ids = ["=1+1", "+x", "-x", "@x", " =1", "\t1", "-5", 'a,"b"\nc', "a;=1"]
    write_jsonl("ids.jsonl", [{"key": id_, "text": "bed"} for id_ in ids])
    written = [cells["id"] for cells in table(model, "ids.jsonl", "--id", "key")]
    assert written == ["'" + id_ for id_ in ids[:6]] + ids[6:]


def test_classes(reviews):
    rows = [{"text": r["text"], "mood": "=" + r["label"]} for r in reviews]
    fitted(write_csv("moods.csv", rows), "--classes", "--response", "mood")
    results = objects("predict", "m.ctrf", "moods.csv")
    assert [result["prediction"] for result in results] == [row["mood"] for row in rows]
    first = results[0]
    assert sum(first["probabilities"].values()) == approx(1)
    total = first["intercept"]["=fed"] + sum(first["contributions"]["=fed"])
    assert total == approx(first["score"]["=fed"], abs=1e-6)
    assert table("m.ctrf", "moods.csv")[0]["prediction"] == "'" + rows[0]["mood"]
    assert objects("eval", "m.ctrf", "moods.csv", "--format", "json")[0]["accuracy"] == 1


def test_several_responses_with_gaps(reviews, unseen):
    rows = [{**r, "service": r["service"] if n % 2 else ""} for n, r in enumerate(reviews)]
    fitted(write_csv("gaps.csv", rows), "--response", "rating", "--response", "service")
    row, cells = objects("predict", "m.ctrf", unseen)[0], table("m.ctrf", unseen)[0]
    assert float(cells["prediction_service"]) == row["prediction"]["service"]
    assert float(cells["high_service"]) == row["interval"]["service"][1]
    assert float(cells["contribution_service_2"]) == row["contributions"]["service"][2]
    scores = objects("eval", "m.ctrf", unseen, "--format", "json")[0]["r2"]
    assert scores["rating"] > 0.8 and scores["service"] > 0.8


def test_unsupervised(train, unseen):
    fitted(train, "--unsupervised")
    assert objects("predict", "m.ctrf", unseen)[0].keys() == {"id", "topics", "known_words"}
    assert "prediction" not in table("m.ctrf", unseen)[0]
    assert "npmi" in ctrf("eval", "m.ctrf", unseen).stdout
    assert "Topic 2" in ctrf("topics", "m.ctrf").stdout


def test_eval_agrees_with_predict(model, unseen):
    truth = [json.loads(line)["rating"] for line in unseen.read_text().splitlines()]
    guesses = [row["prediction"] for row in objects("predict", model, unseen)]
    error = sum((t - g) ** 2 for t, g in zip(truth, guesses, strict=True)) / len(truth)
    [figures] = objects("eval", model, unseen, "--format", "json")
    assert figures["rmse"] == approx(error**0.5, rel=1e-4)
    assert "no column 'rating'" in ctrf("eval", model, "-", stdin="text\nbed\n").stderr


def test_a_class_has_words_for_and_against_it_and_none_that_praise(reviews):
    rows = [{"text": r["text"], "label": "angry" if r["rating"] < 3 else "calm"} for r in reviews]
    ctrf("fit", write_jsonl("moods.jsonl", rows), "--classes", "-o", "m.ctrf", "--topics", 3)
    text = ctrf("topics", "m.ctrf").stdout
    assert "praising" not in text and "damning" not in text
    sides = [line.split() for line in text.splitlines() if "rude" in line.split()[2:4]]
    sides = {tuple(words[:2]) for words in sides if words[0] in ("for", "against")}
    assert sides and sides <= {("for", "'angry'"), ("against", "'calm'")}


def test_topics_and_their_sentences(train):
    fitted(train, "--seed-words", "food: breakfast, coffee, dinner, buffet, bread")
    topics = json.loads(ctrf("topics", "m.ctrf", train, "--format", "json").stdout)
    assert sum(topic["share"] for topic in topics) == approx(1, abs=1e-4)
    assert all(len(set(topic["words"])) >= 10 for topic in topics)
    food = topics[0]
    assert food["praising"][0] in ("tasty", "fresh") and food["damning"][0] in ("stale", "bland")
    assert sorted(s.split()[-1] for s in food["praising_sentences"]) == ["fresh.", "tasty."]
    assert "- " + food["damning_sentences"][0] in ctrf("topics", "m.ctrf", train).stdout


def test_report(model, unseen):
    ctrf("report", model, unseen, "--by", "hotel", "--title", "Spring", "-o", "page.html")
    assert Path("page.html").read_text().lower().startswith("<!doctype html>")
    assert "no column 'inn' for --by" in refusal("report", model, unseen, "--by", "inn")


def test_a_failed_run_keeps_the_old_output(model, train):
    Path("out.csv").write_text("old")
    late = gzip.compress(train.read_bytes() * 5) + b"oops"
    assert "line 1501" in refusal("predict", model, "-", "-o", "out.csv", stdin=late)
    assert os.listdir() == ["out.csv"] and Path("out.csv").read_text() == "old"
    ctrf("predict", model, train, "-o", "out.csv")
    assert Path("out.csv").read_text().startswith("id,prediction,")
    assert "is an input" in refusal("predict", model, "out.csv", "-o", "out.csv")
    assert "No space left" in refusal("predict", model, train, "-o", "/dev/full")


def test_ctrl_c_leaves_no_file(model):
    words = [COMMAND, "predict", model, "-", "-o", "out.jsonl"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, env=ENVIRONMENT) as process:
        while not os.listdir() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert os.listdir() == []


def test_a_file_that_is_no_model_is_named(train):
    assert train.name in refusal("topics", train)


def test_options_are_listed_in_each_format():
    keys = [option["key"] for option in json.loads(ctrf("options", "--format", "json").stdout)]
    rows = ctrf("options", "--format", "markdown").stdout.splitlines()[2:]
    assert [row.split("`")[1] for row in rows] == keys
    assert {row.replace("\\|", "").count("|") for row in rows} == {6}
    assert "\ntopics (" in ctrf("options").stdout


@pytest.mark.parametrize("command", ["fit", "predict", "topics", "eval", "annotate", "report"])
def test_help(command):
    text = ctrf(command, "--help").stdout
    assert text == ctrf("help", command).stdout and f"\n  ctrf {command} " in text
    assert f"\n  {command} " in ctrf("--help").stdout
    assert f"ctrf {command} " in ctrf("help", "--format", "man").stdout
