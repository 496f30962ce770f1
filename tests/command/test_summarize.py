"""`ctrf summarize` and `ctrf edit`."""

import csv
import gzip
import json
import random
from pathlib import Path
from statistics import fmean

import pytest
from command_support import ROOT, ctrf, make_reviews, objects, refusal, write_csv, write_jsonl
from pytest import approx

SEEDS = "service: staff, desk, porter; room: bed, pillow, shower; food: breakfast, coffee, dinner"
MEASURES = "mentions", "complaints", "praise", "sentiment", "cost"
LOUNGE = ROOT.parent / "shared/data/lounge"


@pytest.fixture(scope="module")
def named(train):
    path = train.with_name("named.ctrf")
    ctrf("fit", train, "-o", path, "--topics", 3, "--seed-words", SEEDS)
    return path


@pytest.fixture(scope="module")
def rows():
    """Bad service happens mostly in the South, and bad food mostly late in the year."""
    chance, rows = random.Random(1), make_reviews(600, seed=3)
    for row in rows:
        row["hotel"] = chance.choice(["North", "East", *["South"] * (5 - row["service"] + 1)])
        month = 1 + int(12 * chance.random() ** (0.5 if row["label"] == "hungry" else 1.5))
        row["date"] = f"2020-{month:02}-{chance.randint(1, 28):02}"
    return rows


@pytest.fixture(scope="module")
def dated(train, rows):
    return write_jsonl(train.with_name("dated.jsonl"), rows)


def summary(*words):
    return json.loads(ctrf("summarize", *words, "--format", "json").stdout)


def by_name(things):
    return {thing["name"]: thing for thing in things}


def test_rates_are_those_of_the_mentions(named, dated, rows):
    found = summary(named, dated, "--by", "hotel", "--time", "date")
    scored = objects("predict", named, dated, "--mentions")
    assert [topic["name"] for topic in found["topics"]] == ["service", "room", "food"]
    for number, topic in enumerate(found["topics"]):
        said = [{m["polarity"] for m in s["mentions"] if m["topic"] == number} for s in scored]
        assert topic["mentions"] == approx(fmean(map(bool, said)), abs=1e-5)
        assert topic["complaints_count"] == sum("negative" in polarities for polarities in said)
        assert topic["praise"] == approx(fmean("positive" in p for p in said), abs=1e-5)
        assert 0.2 < topic["cost"] < 0.6  # half of the reviews lose about a star to it
        for measure in MEASURES:
            low, high = topic[f"{measure}_interval"]
            assert low <= topic[measure] <= high
    assert found["rating"] == approx(fmean(row["rating"] for row in rows), abs=1e-5)
    for group in found["groups"]:
        assert group["reviews"] == sum(row["hotel"] == group["name"] for row in rows)
    assert [period["name"] for period in found["periods"]] == [f"2020-{m:02}" for m in range(1, 13)]
    food = found["topics"][2]
    assert all("stale" in q or "bland" in q for q in food["complaint_quotes"])
    assert food["praise_phrases"][0]["phrase"].endswith(("tasty", "fresh"))


def test_what_was_planted_is_found(named, dated):
    found = summary(named, dated, "--by", "hotel", "--time", "date")
    south = by_name(found["groups"])["South"]
    assert [topic["differs"] for topic in south["topics"]] == [True, False, False]
    assert south["topics"][0]["complaints_differs"] == 1
    assert south["disliked_for"] == ["service"]
    assert by_name(found["groups"])["North"]["similar"][0]["name"] == "East"
    assert [topic["trend"]["complaints_differs"] for topic in found["topics"]] == [0, 0, 1]
    text = ctrf("summarize", named, dated, "--by", "hotel", "--time", "date").stdout
    assert text.startswith("Top complaints in 600 reviews\n1. ")
    assert "complaints rising: +" in text and "more complaints: service" in text
    assert "describes the model" in text


def test_two_groups_or_periods_are_compared_with_each_other(named, dated):
    alike = summary(named, dated, "--by", "hotel", "--compare", "North", "East")
    assert [(g["name"], g["differs"]) for g in alike["groups"]] == [
        ("North", False),
        ("East", False),
    ]
    apart = summary("--compare", "South", "East", named, dated, "--by", "hotel")
    assert [g["topics"][0]["complaints_differs"] for g in apart["groups"]] == [1, -1]
    assert apart["comparison"]["topics"][0]["complaints_interval"][0] > 0
    quarters = "--time", "date", "--period", "quarter", "--compare", "2020-Q4", "2020-Q1"
    assert summary(named, dated, *quarters)["comparison"]["topics"][2]["complaints_differs"] == 1
    assert "more in A" in ctrf("summarize", named, dated, *quarters).stdout


def test_csv_has_the_same_figures_and_no_formula(named, rows):
    path = write_csv("odd.csv", [row | {"hotel": "=" + row["hotel"]} for row in rows])
    options = named, path, "--by", "hotel", "--time", "date"
    ctrf("summarize", *options, "-o", "out.csv")
    table = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    kinds = [row["kind"] for row in table]
    assert kinds == ["all"] * 3 + ["group"] * 9 + ["period"] * 36 + ["trend"] * 3
    assert table[3]["part"] == "'=South"
    topic = summary(*options)["groups"][0]["topics"][0]
    for measure in MEASURES:
        cells = [float(table[3][measure + ending]) for ending in ("", "_low", "_high")]
        assert cells == [topic[measure], *topic[f"{measure}_interval"]]


def test_threads_and_saved_summaries_change_nothing(named, rows):
    rows = rows * 4
    options = "--by", "hotel", "--time", "date", "--format", "csv"
    whole = ctrf("summarize", named, write_jsonl("all.jsonl", rows), *options, "--threads", 1)
    assert ctrf("summarize", named, "all.jsonl", *options, "--threads", 3).stdout == whole.stdout
    ctrf("summarize", named, write_jsonl("old.jsonl", rows[:900]), *options, "--save", "s")
    new = write_jsonl("new.jsonl", rows[900:])
    assert ctrf("summarize", named, new, *options, "--include", "s").stdout == whole.stdout


def test_ambiguous_dates_ask_for_the_format(named, rows):
    dates = ["03/04/2020", "", "05/11/2020"]
    path = write_csv("d.csv", [r | {"date": d} for r, d in zip(rows, dates, strict=False)])
    message = refusal("summarize", named, path, "--time", "date")
    assert "line 2" in message and "'03/04/2020'" in message and "--time-format" in message
    for order, months in ("dmy", ["2020-04", "2020-11"]), ("%m/%d/%Y", ["2020-03", "2020-05"]):
        options = "--time", "date", "--time-format", order, "--period", "month"
        assert list(by_name(summary(named, path, *options)["periods"])) == months
    assert "1 review has no 'date'" in ctrf("summarize", named, path, *options).stderr


def test_unix_times_may_be_json_numbers(named, rows):
    path = write_jsonl("t.jsonl", [rows[0] | {"t": 1585094400}, rows[1] | {"t": 1585180800000}])
    assert list(by_name(summary(named, path, "--time", "t")["periods"])) == [
        "2020-03-25",
        "2020-03-26",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--by hotel --by label", "--by is given twice, as 'hotel' and as 'label'"),
        ("--threads 1 --set threads=2", "threads is given twice"),
        ("--by hotel --compare North East --compare North South", "given twice"),
        ("--by hotel --compare North", "needs two values"),
        ("--by hotel --compare North West", "no review is in 'West'"),
        ("--by hotel --compare North North", "twice"),
        ("--compare North East", "needs --by"),
        ("--period month", "needs --time"),
        ("--time date --period decade", "'decade'"),
        ("--time hotel", "is not a date"),
        ("--time when", "'when'"),
        ("--cost-of stars", "no response 'stars'"),
    ],
)
def test_mistakes_are_named(named, dated, options, words):
    assert words in refusal("summarize", named, dated, *options.split())


def test_classes_have_no_cost(train, dated):
    ctrf("fit", train, "-o", "m.ctrf", "--topics", 3, "--classes")
    assert {topic["cost"] for topic in summary("m.ctrf", dated)["topics"]} == {None}


def test_edits_reach_every_list_and_change_no_prediction(named, dated):
    ctrf("edit", named, "-o", "e.ctrf", "--rename", "room=stay", "--merge", "0=room", "--hide", 2)
    before, after = (objects("predict", model, dated) for model in (named, "e.ctrf"))
    assert [row["prediction"] for row in before] == [row["prediction"] for row in after]
    [stay] = summary("e.ctrf", dated)["topics"]
    assert (stay["topic"], stay["name"]) == (1, "stay")
    assert stay["complaints"] == approx(0.75, abs=0.06)
    listed = ctrf("topics", "e.ctrf").stdout
    assert "Topic 0, service: merged into topic 1\nTopic 2, food: hidden\n" in listed
    later = ctrf("fit", dated, "-o", "e.ctrf", "--from", "e.ctrf")
    assert "stay:" in later.stderr and "food:" not in later.stderr
    ctrf("edit", "e.ctrf", "-o", "e.ctrf", "--restore", "food")
    assert list(by_name(summary("e.ctrf", dated)["topics"])) == ["stay", "food"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "say what to change"),
        ("--hide pool", "no topic 'pool'"),
        ("--rename room", "= between them"),
        ("--rename room=a --rename 1=b", "two names"),
        ("--merge 0=1 --merge 0=2", "disagree"),
    ],
)
def test_a_refused_edit_saves_nothing(named, options, words):
    assert words in refusal("edit", named, "-o", "e.ctrf", *options.split())
    assert not Path("e.ctrf").exists()


@pytest.mark.skipif(not LOUNGE.is_dir(), reason="needs the lounge reviews")
@pytest.mark.parametrize("seed", range(1, 6))
def test_lounge_complaints_rank_like_the_reviewers_own_low_ratings(seed):
    spearmanr = pytest.importorskip("scipy.stats").spearmanr
    path = LOUNGE / "train.jsonl.gz"
    ctrf("fit", path, "-o", "m.ctrf", "--seed-words", LOUNGE / "seeds.txt", "--seed", seed)
    topics = summary("m.ctrf", path)["topics"]
    assert max(topics, key=lambda topic: topic["complaints"])["name"] == "food"
    rows = list(map(json.loads, gzip.decompress(path.read_bytes()).splitlines()))
    low = [fmean(row[t["name"]] <= 2 for row in rows if row.get(t["name"])) for t in topics[:7]]
    assert spearmanr(low, [topic["complaints"] for topic in topics[:7]]).statistic >= 0.6
