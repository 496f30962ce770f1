"""JSON Lines, annotated tokens, CoNLL-U and LDA-C."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from command_support import ctrf, fitted, objects, r2, refusal, write_jsonl


@pytest.mark.parametrize("escaped", [True, False])
def test_json_strings_and_ids_come_back_unchanged(model, escaped):
    chance = random.Random(3)
    ids = ["".join(chance.choices('a"\\/\b\f\n\r\t\0\x1fé€😀 ', k=30)) for _ in range(300)]
    ids += [12345678901234567890123, -1.5e-7, True, None]
    lines = [json.dumps({"id": id_, "text": "bed"}, ensure_ascii=escaped) for id_ in ids]
    assert [row["id"] for row in objects("predict", model, "-", stdin="\n".join(lines))] == ids


def test_what_python_writes_beyond_json():
    line = json.dumps({"text": "cut \ud83d", "rating": float("nan")})
    [row] = objects("annotate", "-", stdin=line)
    assert (row["rating"], row["tokens"][0]) == (None, "cut")


def test_inner_objects_have_dotted_names():
    line = '{"review": {"body": "Good bed"}, "stars": {"room": 4.5}, "tags": [1, {}]}'
    [row] = objects(
        "annotate", "-", "--text", "review.body", "--response", "stars.room", stdin=line
    )
    assert (row["tokens"], row["stars.room"]) == (["good", "bed"], 4.5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "closing quote"),
        ('{"text": "a",}', "a name in double quotes"),
        ('{"text": "a"} {"text": "b"}', "a new line"),
        ('{"text": "a\\q"}', "backslash"),
        ('{"text": "a", "rating": 01}', "not a JSON value"),
        ('{"text": "a", "text": "b"}', "twice"),
        ('{"text": {"en": "a"}}', "an object"),
        ('{"text": "a", "tags": [1}', "a comma or '}'"),
        ('[{"text": "a"}]', "JSON list"),
    ],
)
def test_bad_json_names_its_line(line, cause):
    message = refusal("annotate", "-", stdin='{"text": "a", "rating": 1}\n\n' + line)
    assert "line 3" in message and cause in message


def test_own_tokens_and_features_come_back_unchanged():
    document = {
        "rating": 0.1 + 0.2,
        "tokens": ["new york", "bed", "]"],
        "sentence_starts": [0, 2],
        "features": {"warmth": [0.5, -2, 1]},
        "links": {"near": [1, 0, 0]},
        "document_features": {"age": 33},
    }
    assert objects("annotate", "-", stdin=json.dumps(document)) == [document]
    nested = objects("annotate", "-", stdin='{"tokens": [["a", "b"], ["c"]]}')
    assert nested == [{"tokens": ["a", "b", "c"], "sentence_starts": [0, 2]}]


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ({"tokens": ["a", 1]}, "token 1 is not a string"),
        ({"sentence_starts": [0, 2]}, "from 0 to 1"),
        ({"sentence_starts": [1, 0]}, "rising"),
        ({"features": {"f": [1]}}, "each of 2 tokens"),
        ({"features": {"f": [1, 2, 3]}}, "each of 2 tokens"),
        ({"links": {"f": [1, "x"]}}, "value 1 of feature 'f'"),
        ({"document_features": {"f": 1e300}}, "feature 'f'"),
        ({"features": [1, 2]}, "must be an object"),
    ],
)
def test_bad_tokens_name_their_cause(part, cause):
    assert cause in refusal("annotate", "-", stdin=json.dumps({"tokens": ["a", "b"], **part}))


@pytest.mark.parametrize(
    "options",
    ["", "--preset paper", "--classes", "--response rating --response service"],
)
@pytest.mark.parametrize("features", ["", "--feature hotel"])
def test_annotated_documents_fit_like_their_text(reviews, unseen, options, features):
    odd = [{**reviews[0], "text": text} for text in ("", "the of")]
    write_jsonl("raw.jsonl", reviews + odd)
    words = [*options.split(), *features.split()]
    ctrf("annotate", "raw.jsonl", "-o", "tokens.jsonl", *words)
    fitted("raw.jsonl", *words)
    expected = objects("predict", "m.ctrf", unseen)
    fitted("tokens.jsonl", *options.split())
    assert objects("predict", "m.ctrf", unseen) == expected


def conllu_word(number, form, tag, head, relation, misc="_"):
    return f"{number}\t{form}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t{misc}\n"


SENTENCE = (
    conllu_word("1-2", "Softbeds", "_", "_", "_")
    + conllu_word(1, "Soft", "ADJ", 2, "amod", "SpaceAfter=No|Feature:warmth=0.5")
    + conllu_word(2, "beds", "NOUN", 0, "root")
    + conllu_word(3, "and", "CCONJ", 4, "cc")
    + conllu_word(4, "tea", "NOUN", 2, "conj")
    + "\n"
)


def test_conllu():
    text = f"# newdoc id = a\n# rating = 4/5\n# text = x\n{SENTENCE}# newdoc\n{SENTENCE}{SENTENCE}"
    first, second = objects("annotate", "-", stdin=text)
    assert first == {
        "id": "a",
        "rating": 4,
        "tokens": ["soft", "beds", "and", "tea"],
        "sentence_starts": [0],
        "features": {"adjective": [1, 0, 0, 0], "warmth": [0.5, 0, 0, 0], "noun": [0, 1, 0, 1]},
        "links": {"phrase": [1, 0, 0, 0], "conjunction": [0, 1, 1, 0]},
    }
    assert (second["rating"], second["sentence_starts"]) == (None, [0, 4])
    assert len(objects("annotate", "-", stdin=SENTENCE * 3)) == 3
    assert "line 7: a word in CoNLL-U has 10" in refusal("annotate", "-", stdin=SENTENCE + "1\tx\n")


@pytest.mark.parametrize("gap", ["", "\n"])
def test_conllu_comments_above_newdoc_are_its_own(gap):
    text = "".join(
        f"# rating = {n}\n{gap}# newdoc\n{SENTENCE}# a = b\n{SENTENCE}" for n in (5, 1, 3)
    )
    assert [row["rating"] for row in objects("annotate", "-", stdin=text)] == [5, 1, 3]
    below = "".join(f"# newdoc\n{SENTENCE}# rating = {n}\n\n" for n in (5, 1))
    assert [row["rating"] for row in objects("annotate", "-", stdin=below)] == [5, 1]


def test_conllu_subtypes_keep_their_phrase():
    [row] = objects("annotate", "-", stdin=SENTENCE.replace("amod", "nummod:gov"))
    assert row["links"]["phrase"] == [1, 0, 0, 0]


def test_ldac_may_open_with_empty_documents():
    rows = objects("annotate", "-", stdin="0\n0 \n1 7:2\n")
    assert [row["tokens"] for row in rows] == [None, None, ["w7", "w7"]]


def write_ldac(reviews):
    bags = [Counter(review["text"].lower().replace(".", "").split()) for review in reviews]
    words = sorted(set().union(*bags))
    lines = [[len(bag), *(f"{words.index(w)}:{n}" for w, n in bag.items())] for bag in bags]
    Path("bags.dat").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    Path("words").write_text("\n".join(words))
    Path("labels").write_text("".join(f"{review['rating']}\n" for review in reviews))
    return ["--vocabulary", "words", "--labels", "labels"]


def test_ldac(reviews):
    options = write_ldac(reviews)
    fitted("bags.dat", *options)
    assert r2("m.ctrf", "bags.dat", *options) > 0.8
    assert "breakfast" in ctrf("topics", "m.ctrf").stdout
    assert "--labels" in refusal("fit", "bags.dat", "-o", "m.ctrf")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("bags.dat", "1 0:1\n2 0:1\n", "line 2: the line says that it has 2"),
        ("bags.dat", "1 0:1\n1 999:1\n", "line 2: word 999 is not in the vocabulary"),
        ("bags.dat", "1 0:1\n1 0:-1\n", "line 2: '0:-1'"),
        ("labels", "1\n", "fewer lines"),
        ("labels", "1\n2\n3\n", "more lines"),
    ],
)
def test_bad_ldac(reviews, name, content, cause):
    options = write_ldac(reviews[:2])
    Path(name).write_text(content)
    assert cause in refusal("annotate", "bags.dat", *options)
