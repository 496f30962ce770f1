"""CSV and TSV as people save them. `ctrf annotate` shows what was read."""

import csv
import gzip
import io
import random
from pathlib import Path

import pytest
from command_support import ROOT, ctrf, objects, refusal

CLEAN = 'text,rating\n"Good, clean room",4.5\nBad café,1\n'
EXPECTED = [("good , clean room", 4.5), ("bad café", 1)]


def read(content, *options):
    rows = objects("annotate", "-", *options, stdin=content)
    return [
        (
            row["tokens"] and " ".join(row["tokens"]),
            *(
                value
                for key, value in row.items()
                if key not in ("id", "tokens", "sentence_starts")
            ),
        )
        for row in rows
    ]


FORMS = {
    "clean": CLEAN,
    "no last break": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "joined gzips": gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode()),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": "text;rating\nGood, clean room;4,5\nBad café;1\n",
    "sep line": "sep=;\ntext;rating\nGood, clean room;4,5\nBad café;1\n",
    "tabs": "text\trating\nGood, clean room\t4.5\nBad café\t1\n",
    "several lines": 'text,rating\n"Good,\r\nclean\n\nroom",4.5\nBad café,1\n',
    "empty rows": '\n,\ntext,rating\n\n"Good, clean room",4.5\n,\n \nBad café,1\n,\n',
    "title": "Reviews of March\n\n" + CLEAN,
    "title with a comma": "Reviews, March\nExported,2024\n" + CLEAN,
    "padded title": 'Reviews,\n,\nComment,Stars\n"Good, clean room",4.5\nBad café,1\n',
    "index": ',Review Text,Stars\n0,"Good, clean room",4.5\n1,Bad café,1\n',
    "letter case": CLEAN.replace("text,rating", " TEXT , Rating"),
    "last delimiter": 'text,rating\n"Good, clean room",4.5,\nBad café,1,\n',
    "spaces": 'rating, text\n4.5, "Good, clean room"\n1, Bad café\n',
    "fenced": f"```csv\n{CLEAN}```\n",
    "joined files": CLEAN.replace("Bad", "\ufefftext,rating\nBad"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file(form):
    assert read(FORMS[form]) == EXPECTED


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("text|rating\nGood, clean room|4.5\nBad café|1\n", "--delimiter |"),
        (CLEAN.encode("cp1252"), "--encoding windows-1252"),
        (CLEAN.encode("utf-16"), "--encoding utf-16"),
        (CLEAN.split("\n", 1)[1], "--no-header --text 1 --response 2"),
        (CLEAN.replace("text,rating", "AVIS_ÉCRIT,X"), "--text avis-écrit --response x"),
    ],
)
def test_forms_that_need_an_option(content, options):
    assert read(content, *options.split()) == EXPECTED


def test_a_table_of_one_column():
    table = 'Customer review\nGood; clean\n""\n\nBad\n'
    assert read(table) == [("good ; clean",), (None,), ("bad",)]
    for plain in "Good hotel\nBad food\n", "Good hotel\n":
        assert "--input-format lines" in refusal("annotate", "-", stdin=plain)


def test_quotes_that_are_only_text():
    assert read('text,rating\n5 ft 8" tall,4\nnext,2\n') == [('5 ft 8 " tall', 4), ("next", 2)]
    raw = 'text\trating\n"Great" stay\t5\n"Never closed\t1\nnext\t2\n'
    assert read(raw) == [('" great " stay', 5), ('" never closed', 1), ("next", 2)]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_whatever_python_writes_is_read_back(model, delimiter):
    chance = random.Random(5)
    cells = ["x" + "".join(chance.choices("ab ,;\t\"\n'é", k=200)) + "x" for _ in range(2000)]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *((c, c) for c in cells)])
    assert [row["id"] for row in objects("predict", model, "-", stdin=table.getvalue())] == cells


RATINGS = {
    "4": 4,
    " 4.0 ": 4,
    "4,5": 4.5,
    "0,125": 0.125,
    "4/5": 4,
    "4,5 / 5": 4.5,
    "4.0 out of 5 stars": 4,
    "4,0 von 5 Sternen": 4,
    "1 star": 1,
    "★★★☆☆": 3,
    "-2": -2,
    "4e-1": 0.4,
    "": None,
    "N/A": None,
    "NaN": None,
}


def test_ratings_as_people_write_them():
    table = "text,rating\n" + "".join(f'ok,"{rating}"\n' for rating in RATINGS)
    assert [rating for _, rating in read(table)] == list(RATINGS.values())
    assert read("text;rating\nok;4,333\n", "--decimal-comma") == [("ok", 4.333)]


@pytest.mark.parametrize("rating", ["good", "4-5", "inf", "0x4", "4/5/2020", "6/5", "1,234", "4 5"])
def test_an_unreadable_rating_names_its_line_and_value(rating):
    table = f'text,rating\n"two\nlines",4\nok,"{rating}"\n'
    assert f"line 4: '{rating}' in column 'rating'" in refusal("annotate", "-", stdin=table)


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        (CLEAN.encode("cp1252"), ["line 3", "--encoding"]),
        (CLEAN.encode("utf-16"), ["line 1", "--encoding"]),
        (gzip.compress(CLEAN.encode())[:-6], ["cut short"]),
        ('text,rating\nok,1\n"open,2\nnext,3\n', ["line 3", "never closes"]),
        ('text,rating\n"open,2\n"next",3\n', ["line 2", "closing quote"]),
        ("text,rating\nok,1\nGood, clean,4\n", ["line 3", "3 cells"]),
        ("text,rating\nok,4/5\nok,8/10\n", ["line 3", "out of 10"]),
        ("text,text,rating\na,b,1\n", ["2 columns are called 'text'"]),
        ("pros,cons,rating\nvery good bed,very bad food,3\n", ["--text", "'pros', 'cons'"]),
        ("text,food,room\nok,3,4\nok,5,1\n", ["--response", "'food', 'room'"]),
        ("The bed was good,4\nThe food was bad,1\n", ["--no-header"]),
        ("text,rating\n", ["no documents"]),
        ("text,rating\nok,\n", ["no row with both text and a rating"]),
    ],
)
def test_a_bad_file_gets_its_cause(content, parts):
    message = refusal("fit", "-", "-o", "m.ctrf", stdin=content)
    assert [part for part in parts if part not in message] == [], message
    assert list(Path().iterdir()) == []


def test_several_text_columns_are_separate_sentences():
    table = "Title,Body\nNice,Good bed\n,Only body\n"
    rows = objects("annotate", "-", "--text", "title", "--text", "body", stdin=table)
    assert rows == [
        {"tokens": ["nice", "good", "bed"], "sentence_starts": [0, 1]},
        {"tokens": ["only", "body"], "sentence_starts": [0]},
    ]


def test_an_endless_line_is_refused():
    Path("long.gz").write_bytes(gzip.compress(b"a" * (1 << 20)) * 200)
    assert "line 1: the line is longer than the limit" in refusal("annotate", "long.gz")


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("alexa_bom.tsv", ("verified_reviews", "rating")),
        ("amazon_out_of_5_stars.csv", ("text", "rating")),
        ("clothing_unnamed_index.csv", ("Review Text", "Rating")),
    ],
)
def test_real_tables(name, columns):
    path = ROOT.parent / "shared/data/files" / name
    if not path.exists():
        pytest.skip(f"{path} is absent")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t" if name.endswith("tsv") else ","))
    ratings = [row[columns[1]] for row in objects("annotate", path)]
    assert ratings == [float(row[columns[1]].split()[0]) for row in rows]
    summary = ctrf("fit", path, "-o", "m.ctrf", "--topics", 2).stderr
    assert "text from '{}', ratings from '{}'".format(*columns) in summary
