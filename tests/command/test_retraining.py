"""What the command says of copies, ratings and warm starts."""

import gzip
import json
from collections import Counter
from pathlib import Path

import pytest
from command_support import ROOT, ctrf, make_reviews, refusal, write_csv, write_jsonl

QUICK = ["--topics", "3", "--threads", "1"]


def fit(rows, *options):
    return ctrf("fit", write_jsonl("in.jsonl", rows), "-o", "m.ctrf", *QUICK, *options).stderr


def test_the_summary_counts_copies_and_ratings():
    reviews = make_reviews(200, 1)
    summary = fit(reviews * 2)
    assert "to 400 documents" in summary
    assert "add no weight: 200." in summary
    counts = sorted(Counter(review["rating"] for review in reviews).items())
    assert f"Values of 'rating': {', '.join(f'{v} ({n})' for v, n in counts)}." in summary
    fed = sum(review["label"] == "fed" for review in reviews)
    assert f"Classes: 'fed' ({fed}), 'hungry' ({200 - fed})." in fit(reviews, "--classes")


def test_the_summary_says_what_a_warm_start_did():
    reviews = make_reviews(500, 1)
    fit(reviews[:200])
    assert "an update: 200 are new" in fit(reviews[200:400], "--from", "m.ctrf")
    before = Path("m.ctrf").read_bytes()
    window = write_jsonl("window.jsonl", reviews[200:])
    message = refusal("fit", window, "-o", "m.ctrf", "--from", "m.ctrf")
    assert "warm_documents=new" in message and "warm_documents=all" in message
    assert Path("m.ctrf").read_bytes() == before
    summary = fit(reviews[200:], "--from", "m.ctrf", "--set", "warm_documents=new")
    assert "100 are new" in summary and "passed over 200" in summary
    assert "a full fit of these alone, which hold 98%" in fit(reviews[10:], "--from", "m.ctrf")


def test_zeros_for_not_rated_stop_the_fit_until_they_are_named():
    rows = [
        {**r, "rating": r["rating"] if i % 8 else 0} for i, r in enumerate(make_reviews(400, 1))
    ]
    assert "not rated" in refusal("fit", write_jsonl("in.jsonl", rows), "-o", "m.ctrf", *QUICK)
    assert not Path("m.ctrf").exists()
    assert "Values of 'rating': 1 (" in fit(rows, "--missing", "0")
    assert "Values of 'rating': 0 (50)" in fit(rows, "--set", "check_ratings=false")


def test_too_few_documents_have_no_score():
    rows = [{"text": "works well", "rating": 5}, {"text": "leaks badly", "rating": 1}] * 2
    summary = ctrf("fit", write_csv("in.csv", rows), "-o", "m.ctrf", *QUICK).stderr
    assert "too few documents to hold any out" in summary
    assert "nan" not in summary


def test_six_nights_gain_half_of_what_one_fit_gains():
    path = ROOT.parent / "shared/data/clothing/train.jsonl.gz"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    rows = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    unseen = write_jsonl("unseen.jsonl", rows[6000:])

    def score(training, *options):
        fit(training, *options)
        return json.loads(ctrf("eval", "m.ctrf", unseen, "--format", "json").stdout)["r2"]

    at_once, scores = score(rows[:6000]), [score(rows[:1000])]
    scores += [score(rows[n : n + 1000], "--from", "m.ctrf") for n in range(1000, 6000, 1000)]
    assert scores == sorted(scores)
    assert scores[-1] >= (scores[0] + at_once) / 2
