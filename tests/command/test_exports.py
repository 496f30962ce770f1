"""Review and survey exports that are easy to misread."""

import gzip
import io
import json
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from command_support import ctrf, fitted, objects, r2, refusal, write_csv

SHORT = ["soft bed and kind staff", "cold soup and slow lift"]
LONG = "We thank you for these words and hope to greet you here again before very long"


def texts(content, *options):
    rows = objects("annotate", "-", *options, stdin=content)
    return [row["tokens"] and " ".join(row["tokens"]) for row in rows]


def ratings(content, *options, name="rating"):
    return [row[name] for row in objects("annotate", "-", *options, stdin=content)]


def fit_refusal(content, *options):
    return refusal("fit", "-", "-o", "m.ctrf", *options, stdin=content)


@pytest.mark.parametrize("null", ["NA", '"NA"', "NULL", "\\N", "nan", "None", "#N/A", "<NA>", "."])
def test_a_null_is_no_text(null):
    table = f"title;text\nfine;{null}\n{null};{null}\n{null};None better\n"
    assert texts(table, "--text", "title", "--text", "text") == ["fine", None, "none better"]


@pytest.mark.parametrize("delimiter", "\t;,")
def test_two_stray_quotes_do_not_merge_rows(delimiter):
    cells = ["dry", '"Never again', "damp", 'a screen of 20"', "warm"]
    rows = [("id", "text", "rating"), *((f"r{n}", cell, str(n)) for n, cell in enumerate(cells))]
    assert ratings("".join(delimiter.join(row) + "\n" for row in rows)) == [0, 1, 2, 3, 4]


def test_two_stray_quotes_do_not_merge_cells():
    assert ratings('text\tsize\trating\n"Huge\t20"\t4\nsmall\t2\t1\n') == [4, 1]


def test_a_quoted_cell_may_have_a_delimiter_on_each_line():
    assert ratings('text,rating\n"big, dry\nwarm, clean\nquiet",4\n') == [4]
    assert ratings('text\trating\n"big\tdry\nquiet"\t4\n') == [4]


def test_rows_after_a_gzip_stream_are_not_dropped():
    packed = gzip.compress(b"text\nfine\n")
    assert "follows the end of the gzip" in refusal("annotate", "-", stdin=packed + b"more\n")
    assert texts(packed + bytes(500)) == ["fine"]


def test_the_last_letter_is_decoded():
    assert texts("text\nngon".encode("cp1258"), "--encoding", "windows-1258") == ["ngon"]


def test_encoding_errors_name_the_byte_and_guess_nothing():
    message = fit_refusal("text,rating\nплохо,1\n".encode("cp1251"))
    assert "line 2: byte 0xEF" in message and "1252" not in message
    assert "line 3: byte 0x9D" in fit_refusal(b"text\nok\nab\x9d\n", "--encoding", "windows-1252")


ANSWERS = "".join(f"R_{n},{n},{9 - n},{SHORT[n % 2]}\n" for n in (1, 3, 2, 5, 4, 1))
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(4))
QUALTRICS = "ResponseId,Q1,Q2,Q3\nResponse ID,Rate us,Rate them,Say why\n"


@pytest.mark.parametrize(
    "header",
    [
        f"{QUALTRICS}{IMPORT_IDS}\n",
        QUALTRICS,
        "Respondent ID,Rate us,,Say why\n,Response,Other,Open-Ended Response\n",
    ],
)
def test_a_survey_has_several_header_rows(header):
    for table, copies in (header + ANSWERS, 1), ((header + ANSWERS) * 2, 2):
        if copies == 1 or header != QUALTRICS:
            rows = objects(
                "annotate", "-", "--text", "say why", "--response", "Rate us", stdin=table
            )
            assert [next(iter(row.values())) for row in rows] == [1, 3, 2, 5, 4, 1] * copies


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        (("content", "replyContent"), (SHORT[0], LONG)),
        (("Liked_Review", "Disliked_Review"), (LONG, SHORT[0])),
        (("Q4", "Q5"), (LONG, SHORT[0])),
        (("review", "description"), (SHORT[0], LONG)),
        (("评论", "回复"), ("房间很干净而且早餐也很好吃我很喜欢这里", "感谢您的光临" * 9)),
    ],
)
def test_two_texts_are_for_the_user_to_choose(names, cells):
    message = fit_refusal(f"rating,{','.join(names)}\n" + f"4,{','.join(cells)}\n" * 3)
    assert "could be the text: '{}', '{}'".format(*names) in message


@pytest.mark.parametrize("other", ["Review Title", "productName", "reviewTime", "owner_reply"])
def test_what_only_goes_with_a_review_is_no_rival(other):
    assert texts(f"{other},reviewText\n{SHORT[0]},{LONG}\n") == [LONG.lower()]


def test_a_long_product_name_or_a_repeated_phrase_is_no_rival():
    assert texts(f"product,comment\n{LONG},{SHORT[0]}\n") == SHORT[:1]
    table = "rayon,avis\n" + "".join(f"{SHORT[0]},{n} {LONG}\n" for n in range(20))
    assert texts(table)[0] == f"0 {LONG.lower()}"


def test_two_ratings_are_named():
    table = "text,rating,reviewRating\nfine,4.2,5\n"
    done = ctrf("annotate", "-", "--quiet", stdin=table)
    assert json.loads(done.stdout)["rating"] == 4.2 and "'reviewRating'" in done.stderr
    message = fit_refusal(table.replace(",rating", ",totalScore"))
    assert "could be the rating: 'totalScore', 'reviewRating'" in message


WORDED = {
    "4 bintang": 4,
    "Rated 3 stars": 3,
    "4 из 5": 4,
    "5つ星のうち4.5": 4.5,
    "星４つ": 4,
    "٣ نجوم": 3,
    "3 - Neither agree nor disagree": 3,
    "Very likely to return (5)": 5,
    "Note : 3,5/5": 3.5,
    "star-2": 2,
    "-1 (poor)": -1,
    "★★★½": 3.5,
}


def test_one_number_among_words_is_the_rating():
    table = "text,Stars\n" + "".join(f'ok,"{rating}"\n' for rating in WORDED)
    assert ratings(table, name="Stars") == list(WORDED.values())


@pytest.mark.parametrize("rating", ["5-Apr", "1.2K", "4 to 5", "4½ stars", "<3 stars", f"2 {LONG}"])
def test_words_that_change_a_number_are_refused(rating):
    assert f"line 3: '{rating[:20]}" in fit_refusal(f"text,rating\nok,4\nok,{rating}\n")


def test_a_feature_with_a_number_among_words_is_a_category():
    [row] = objects("annotate", "-", "--feature", "room", stdin="text,room\nok,Suite 4\n")
    assert row["document_features"] == {"room=Suite 4": 1}


def test_ratings_in_words_are_listed_and_put_in_order(reviews):
    words = ["Awful", "Poor, really", "Fair", "Good"]
    write_csv("words.csv", [{"text": r["text"], "Stars": words[r["rating"] - 1]} for r in reviews])
    message = refusal("fit", "words.csv", "-o", "m.ctrf")
    assert "--rating-order" in message and all(f"'{word}'" in message for word in words)
    assert "'Good'" in refusal("fit", "words.csv", "-o", "m", "--rating-order", "|".join(words[:3]))
    fitted("words.csv", "--rating-order", "|".join(words).lower())
    assert r2("m.ctrf", "words.csv") > 0.8
    assert ratings("text,rating\na,Good\nb,bad\n", "--rating-order", "bad, so so, good") == [3, 1]


@pytest.mark.parametrize("stream", [[], ["--stream"]])
@pytest.mark.parametrize("row", ["more,helpful", "a, b,4", '"a" b",4'])
def test_bad_rows_can_be_left_out(reviews, model, row, stream):
    lines = ["text,rating", *(f"{r['text']},{r['rating']}" for r in reviews)]
    lines.insert(9, row)
    message = fit_refusal("\n".join(lines))
    assert "line 10" in message and "--skip-bad-rows" in message and "--classes" not in message
    words = ["-o", "m.ctrf", "--topics", 3, "--skip-bad-rows", *stream]
    assert "1 bad row, of 301" in ctrf("fit", "-", *words, stdin="\n".join(lines)).stderr
    assert Path("m.ctrf").read_bytes() == model.read_bytes()


def test_rows_count_by_their_weight(model):
    table = "text,rating,count\nrude staff,1,3\ntasty bread,1,0\n"
    [both] = objects("eval", model, "-", "--weight", "count", "--format", "json", stdin=table)
    [first] = objects("eval", model, "-", "--format", "json", stdin="text,rating\nrude staff,1\n")
    assert both["rmse"] == pytest.approx(first["rmse"])
    assert "line 4" in refusal("eval", model, "-", "--weight", "count", stdin=table + "bed,1,-1\n")


def zipped(member):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(member, "text\nfine\n")
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (zipped("xl/workbook.xml"), "Excel"),
        (zipped("reviews.csv"), "zip archive"),
        (b"PAR1\x15\x04", "Parquet"),
        (gzip.compress(b"reviews.csv".ljust(257, b"\0") + b"ustar\0"), "tar archive"),
        (b"<?xml version='1.0'?>", "XML"),
        (b'{"text": {"0": "a", "1": "b"}, "rating": {"0": 1, "1": 2}}', "read_json"),
        (b'{"text": ["a", "b"], "rating": [1, 2]}', "read_json"),
    ],
)
def test_other_formats_are_named(content, name):
    assert name in refusal("annotate", "-", stdin=content)


@pytest.mark.parametrize(
    "content",
    [
        "__label__4 a, b\n__label__2 c\n",
        "{'text': 'a, b', 'label': '4'}\n{'text': 'c', 'label': '2'}\n",
        "[{'text': 'a, b', 'label': '4'},\n{'text': 'c', 'label': '2'}]",
    ],
)
def test_the_suggested_conversion_works(content):
    Path("FILE").write_text(content)
    conversion = refusal("annotate", "FILE").splitlines()[-1]
    subprocess.run(["sh", "-c", conversion], check=True)
    rows = objects("annotate", re.findall(r"converted\.\w+", conversion)[0], "--classes")
    assert [(row["tokens"], row["label"]) for row in rows] == [(["a", ",", "b"], "4"), (["c"], "2")]
