"""JSON that is not one object a line, and members that are not read."""

import gzip
import json
from pathlib import Path

import pytest
from command_support import fitted, objects, refusal, write_jsonl

ROWS = [
    {"body": 'soft "bed" ] }', "rating": 5, "photos": [{"size": 1}]},
    {"body": "cold soup \\", "rating": 1, "photos": []},
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
FORMS = {
    "list": json.dumps(ROWS),
    "indented list": "\ufeff" + json.dumps(ROWS, indent=2).replace("\n", "\r\n"),
    "joined lists": json.dumps(ROWS[:1]) + json.dumps(ROWS[1:]),
    "indented objects": "".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped": json.dumps({"total": 2, "tags": ["a"], "items": ROWS, "next": None}),
    "wrapped twice": json.dumps({"rating": 4.1, "data": {"items": ROWS}}, indent=1),
    "beside other lists": json.dumps({"links": [{"to": "x"}], "reviews": ROWS, "more": [{}]}),
}


def read(content, *options):
    return objects("annotate", "-", *options, stdin=content)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_json_lines(form):
    assert [row["rating"] for row in read(LINES)] == [5, 1]
    assert read(FORMS[form]) == read(LINES)


def test_a_list_of_strings_is_a_list_of_texts():
    assert [row["tokens"] for row in read('["bed", "soup"]')] == [["bed"], ["soup"]]


def test_records_names_the_list():
    both = json.dumps({"train": ROWS, "test": ROWS[:1]})
    assert "'train', 'test'. Choose the reviews with --records" in refusal(
        "annotate", "-", stdin=both
    )
    assert read(both, "--records", "train") == read(LINES)
    assert "no list 'dev'" in refusal("annotate", "-", "--records", "dev", stdin=both)
    places = [{"place": {"reviews": [row]}} for row in ROWS]
    for pages in json.dumps(places), "\n".join(map(json.dumps, places)):
        assert read(pages, "--records", "place.reviews") == read(LINES)


def test_one_line_past_the_limit_is_streamed(reviews, model):
    rows = [{**review, "padding": "x" * 450_000} for review in reviews]
    Path("all.gz").write_bytes(gzip.compress(json.dumps({"data": rows}).encode(), 1))
    assert fitted("all.gz") == model.read_bytes()


def test_a_second_list_far_on_is_not_dropped():
    content = json.dumps({"a": [{"text": "bed", "padding": "x" * 100_000}] * 180, "b": ROWS})
    assert "'a' and 'b'" in refusal("annotate", "-", stdin=content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"text": "a"},\n{"text": "b', "line 3: the JSON that starts here is cut short"),
        ('[\n{"text": "a"},\n{"text": "b"}', "line 3: the JSON is cut short"),
        ('[\n{"text": "a"},\n{"text" "b"}]', "line 3: JSON needs a colon"),
        ('[{"text": "a"}]\nDone.', "line 2: this is not JSON"),
        ('[["a", 4]]', "must be a JSON object"),
    ],
)
def test_a_fault_names_its_line(content, cause):
    assert cause in refusal("annotate", "-", stdin=content)


@pytest.mark.parametrize(
    "value",
    [
        '{"age": NaN, "id": 100000000000000000000, "a": 1, "a": 2}',
        "-Infinity",
        "undefined",
        '"C:\\photos"',
        '["\\ud83d", 1e999, NaN,]',
        '{"a":' * 5000 + "1" + "}" * 5000,
        json.dumps(dict.fromkeys(range(140_000), 1)),
    ],
    ids=range(7),
)
def test_a_member_that_is_not_read_cannot_fail(value):
    line = f'{{"odd": {value}, "text": "bed", "rating": 4}}'
    assert [(row["tokens"], row["rating"]) for row in read(line)] == [(["bed"], 4)]
    assert "'odd' holds" in refusal("annotate", "-", "--response", "odd", stdin=line)


def test_examples_name_their_topics_in_any_form(train):
    def model(*aspects):
        texts = "The bread was stale.", "The porter was rude.", "We came by train."
        rows = [{"text": text, "aspects": each} for text, each in zip(texts, aspects, strict=True)]
        return fitted(train, "--examples", write_jsonl("examples.jsonl", rows))

    listed = model(["food"], ["st.aff"], [])
    assert model("food", "st.aff", "") == listed
    assert model({"food": {"sign": -1}, "st.aff": False}, {"st.aff": "bad"}, {}) == listed
    assert model(["food"], ["food"], []) != listed
