"""The forms that documents and responses come in."""

import json
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ctrf


def words(text):
    return re.findall(r"\w+", text.lower())


@pytest.mark.parametrize(
    "form",
    [list, tuple, iter, np.array, lambda t: np.array(t)[:, None], pd.Series]
    + [lambda t: pd.Series(t, dtype="category")]
    + [lambda t: pd.DataFrame({"review": t}), lambda t: pd.DataFrame({"text": t, "id": 1})]
    + [lambda t: [ctrf.Document(text) for text in t]],
)
def test_every_container_predicts_alike(fitted, test, form):
    texts = test.text.tolist()
    assert_array_equal(fitted.predict(form(texts)), [fitted.predict([t])[0] for t in texts])


def test_every_row_gets_a_prediction(fitted):
    empty = [None, np.nan, pd.NA, "", " \n"]
    result = fitted.infer([*empty, "zzyzx", "staff \0 \ud83d rude"])
    assert result.known_words.tolist()[:6] == [0] * 6
    assert result.known_words[6] > 0
    assert np.isfinite(result.predictions).all()
    assert len(set(result.predictions[:5, 0])) == 1
    assert fitted.predict([]).shape == (0,)
    assert fitted.transform([]).shape == (0, 7)


def test_rows_with_gaps_are_left_out_of_a_fit(fitted, train):
    texts = pd.Series([None, *train.text, "Rude staff.", " "], dtype="string")
    ratings = pd.Series([5, *train.rating, None, 1], dtype="Int64")
    with pytest.warns(ctrf.FitWarning, match="left out.*: 3"):
        regressor = ctrf.Regressor(7, threads=1).fit(texts, ratings)
    assert regressor.model_.to_bytes() == fitted.model_.to_bytes()


@pytest.mark.parametrize(
    ("texts", "ratings", "message"),
    [
        ("one review", [1], "put a single one in a list"),
        (["a", "b"], None, "y must have one entry"),
        (["a", "b"], [1], "X has 2 rows, but y has 1"),
        (["a", "b"], [1, "good"], "row 1: rating is 'good'"),
        ([None, "a", 7], [1, 2, 3], "row 2: a document is text"),
        (["a", b"b"], [1, 2], "row 1: a document is text"),
        ([["a", 1]], [1], "row 0: a word must be a string"),
        ([{"a": -1}], [1], "row 0: the count of 'a'"),
        ([{"a": 0.5}], [1], "row 0: the count of 'a'"),
        ([ctrf.Document(["a", "b"], sentence_starts=[1])], [1], "1 values for 2 tokens"),
        ([ctrf.Document(["a", "b"], token_features={"f": [1]})], [1], "row 0: .*'f'"),
        (pd.DataFrame({"title": ["a"], "body": ["b"]}), [1], "among: title, body"),
    ],
)
def test_bad_input_names_place_and_cause(texts, ratings, message):
    with pytest.raises(ctrf.InputError, match=message):
        ctrf.Regressor().fit(texts, ratings)


def test_a_document_past_the_limits_is_never_scored_in_silence(fitted):
    with pytest.raises(ctrf.InputError, match="row 1"):
        fitted.predict(["fine", "bed " * 1_100_000])


@pytest.mark.parametrize("form", [words, lambda text: Counter(words(text))])
def test_own_tokens_and_counts(train, test, form):
    regressor = ctrf.Regressor(7, threads=1).fit(train.text.map(form), train.rating)
    assert regressor.score(test.text.map(form), test.rating) > 0.5


def test_own_features_reach_the_model(train):
    def document(text, rating):
        tokens = words(text)
        return ctrf.Document(
            tokens,
            features={"hint": rating},
            sentence_starts=[i % 6 == 0 for i in range(len(tokens))],
            token_features={"long": [len(token) > 6 for token in tokens]},
            link_features={"pair": [i % 2 for i in range(len(tokens))]},
        )

    documents = list(map(document, train.text, train.rating))
    regressor = ctrf.Regressor(7, threads=1).fit(documents, train.rating)
    kinds = dict(zip(regressor.model_.features, regressor.model_.feature_kinds, strict=True))
    assert (kinds["hint"], kinds["long"], kinds["pair"]) == ("document", "token", "link")
    low, high = regressor.predict([document(train.text[0], hint) for hint in (1, 5)])
    assert high > low + 1
    full = regressor.infer(documents[:1], "full")
    assert full.token_posteriors(0).shape == (len(documents[0].content), 7)
    assert full.feature_weights(0).shape == (len(kinds), 7)


def test_the_command_and_the_package_make_and_read_the_same_model(reviews, run, tmp_path):
    frame = reviews.assign(
        title=reviews.text.str.split(".").str[-2].where(reviews.index % 3 > 0),
        nights=(reviews.index % 7).where(reviews.index % 5 > 0),
        floor=(reviews.index % 3).astype("category"),
        rating=reviews.rating.where(reviews.index % 50 > 0),
    )
    table, theirs = tmp_path / "reviews.csv", tmp_path / "command.ctrf"
    frame.to_csv(table, index=False)
    columns = "--text title --text text --feature nights --feature hotel --category floor"
    run("ctrf", "fit", table, "-o", theirs, "--topics", 7, "--threads", 1, *columns.split())

    ours = ctrf.Regressor(7, text=["title", "text"], features=["nights", "hotel", "floor"])
    with pytest.warns(ctrf.FitWarning, match=": 12"):
        ours.fit(frame, frame.rating)
    assert ours.model_.to_bytes() == theirs.read_bytes()

    lines = run("ctrf", "predict", theirs, table, "--format", "jsonl").splitlines()
    expected = [json.loads(line)["prediction"] for line in lines]
    assert_allclose(ctrf.load(theirs).predict(pd.read_csv(table)), expected, rtol=1e-4)
