"""--seed-words, --examples and --vectors, and named topics on real labelled sentences."""

import gzip
import json
from pathlib import Path

import pytest
from command_support import ASPECTS, ROOT, ctrf, fitted, objects, refusal, write_jsonl

SHARED = ROOT.parent / "shared"


def mentioned(text):
    [row] = objects("predict", "m.ctrf", "-", "--input-format", "lines", "--mentions", stdin=text)
    return {mention["topic"] for mention in row["mentions"]}


def test_names_alone_are_no_path_but_a_mistyped_path_is_no_name(train):
    fitted(train, "--seed-words", "food", "--seed-words", "staff; bed")
    texts = "The bread was stale.", "The porter was rude.", "The pillow was filthy."
    assert [mentioned(text) for text in texts] == [{0}, {1}, {2}]
    assert "seeds.txt" in refusal("fit", train, "-o", "m.ctrf", "--seed-words", "seeds.txt")


def test_vectors_come_from_a_file_that_the_model_does_not_need(train):
    words = {f"{name}ish {nouns}": name for name, (nouns, _, _) in ASPECTS.items()}
    lines = [
        f"{word} {' '.join(str(int(name == other)) for other in ASPECTS)}\n"
        for group, name in words.items()
        for word in group.split()
    ]
    Path("v.txt").write_text("".join(lines))
    assert b"v.txt" not in fitted(train, "--seed-words", "roomish", "--vectors", "v.txt")
    assert "v.txt" in refusal("fit", train, "-o", "v.txt", "--vectors", "v.txt")
    Path("v.txt").write_text("tea 1 2\n")
    assert 0 in mentioned("The pillow carpet.") - mentioned("The coffee bread.")
    done = ctrf("fit", train, "-o", "m.ctrf", "--seed-words", "bed", "--vectors", "v.txt")
    assert "knows only 0%" in done.stderr


def test_a_bad_example_is_refused_with_its_line(train):
    write_jsonl("e.jsonl", [{"text": "Rude staff.", "aspects": ["a"]}, {"text": "No label."}])
    assert "line 2" in refusal("fit", train, "-o", "m.ctrf", "--examples", "e.jsonl")
    write_jsonl("e.jsonl", [{"text": "Rude staff.", "aspects": ["a: b"]}])
    assert "cannot name a topic" in refusal("fit", train, "-o", "m.ctrf", "--examples", "e.jsonl")


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{SHARED / name} is absent")
    return SHARED / name


@pytest.mark.parametrize(("names_alone", "choice", "f1"), [(False, 0.81, 0.73), (True, 0.78, 0.69)])
def test_restaurant_sentences_get_the_aspects_that_people_gave_them(names_alone, choice, f1):
    seeds, gold = shared("data/restaurants/seeds.txt"), shared("data/restaurants/aspects.jsonl.gz")
    names = [line.partition(":")[0] for line in seeds.read_text().splitlines()]
    with gzip.open(shared("data/restaurants/train.jsonl.gz")) as reviews:
        Path("train.jsonl").write_bytes(b"".join(reviews.readlines()[::4]))
    given = ";".join(names) if names_alone else seeds
    ctrf("fit", "train.jsonl", "-o", "m.ctrf", "--unsupervised", "--seed-words", given)
    with gzip.open(gold) as lines:
        truths = [{names.index(name) for name in json.loads(line)["aspects"]} for line in lines]
    rows = list(zip(truths, objects("predict", "m.ctrf", gold, "--mentions"), strict=True))
    topics = range(len(names))
    right = [max(topics, key=row["topics"].__getitem__) in t for t, row in rows if len(t) == 1]
    assert sum(right) / len(right) > choice
    pairs = [(t, {mention["topic"] for mention in row["mentions"]} & {*topics}) for t, row in rows]
    assert 2 * sum(len(t & g) for t, g in pairs) / sum(len(t) + len(g) for t, g in pairs) > f1
