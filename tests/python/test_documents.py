"""The forms that documents and responses come in."""

import json
import re
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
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
    + [lambda t: pd.Series(t, dtype=object), lambda t: pd.Series(["", *t], dtype="string")[1:]]
    + [pa.array, lambda t: pa.array(["x", *t], pa.large_string())[1:], pl.Series, pd.Index]
    + [lambda t: pa.chunked_array([t[:9], t[9:]]), lambda t: pa.array(t).dictionary_encode()]
    + [lambda t: pa.table({"id": range(len(t)), "text": t}), lambda t: pa.record_batch({"a": t})]
    + [lambda t: pl.DataFrame({"review": t}), lambda t: np.rec.fromarrays([t], names="text")]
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
    for gaps in pa.array([None, ""]), pd.DataFrame({"review": [np.nan] * 2}), np.full(2, np.nan):
        assert_array_equal(fitted.predict(gaps), result.predictions[:2, 0])
    assert fitted.predict([]).shape == (0,)
    assert fitted.transform([]).shape == (0, 7)


def test_rows_without_text_are_left_out_of_a_fit(fitted, train):
    texts = pd.Series([None, *train.text, " "], dtype="string")
    ratings = pd.Series([5, *train.rating, None], dtype="Int64")
    with pytest.warns(ctrf.FitWarning, match="left out.*: 2"):
        regressor = ctrf.Regressor(7, threads=1).fit(texts, ratings)
    assert regressor.model_.to_bytes() == fitted.model_.to_bytes()


@pytest.mark.parametrize("kind", [ctrf.Regressor, ctrf.Classifier])
def test_rows_without_a_response_teach_the_topics(train, kind):
    texts = [*train.text, *(f"The sauna in room {n} was warm." for n in range(20))]
    model = kind(7, threads=1).fit(texts, [*train.rating, *[None] * 20]).model_
    assert "sauna" in model.words
    assert model.figures["documents"] == 470


@pytest.mark.parametrize(
    "form",
    [pa.array, lambda y: pa.chunked_array([y]), pl.Series, iter, lambda y: np.array(y)[:, None]]
    + [lambda y: pa.table({"rating": y}), lambda y: pl.DataFrame({"rating": y})],
)
def test_every_container_of_responses_fits_alike(fitted, train, form):
    regressor = ctrf.Regressor(7, threads=1).fit(iter(train.text), form(train.rating.tolist()))
    assert regressor.model_.to_bytes() == fitted.model_.to_bytes()


def test_ratings_in_words_count_in_their_order(fitted, train, test):
    order = ["Awful", "Poor", "So, so", "Good", "Very good"]
    words = dict(enumerate(order, 1))
    regressor = ctrf.Regressor(7, rating_order=order, threads=1)
    regressor.fit(train.text, train.rating.map(words))
    assert regressor.score(test.text, test.rating.map(words)) == fitted.score(
        test.text, test.rating
    )


def test_a_long_batch_is_scored_in_pieces_without_a_seam(fitted, reviews):
    texts = reviews.text.tolist() * 2
    assert_array_equal(fitted.predict(texts), fitted.infer(texts).predictions[:, 0])
    assert_array_equal(fitted.transform(pd.Series(texts)), fitted.infer(texts).topics)
    for wrong in 7, "bed " * 1_100_000:
        with pytest.raises(ctrf.InputError, match="^row 1200: ") as caught:
            fitted.predict([*texts, wrong])
        assert caught.value.row == 1200


@pytest.mark.parametrize("wrong", [("Fine.", np.inf), ("Fine.", "good"), ("bed " * 1_100_000, 3)])
def test_an_error_in_a_fit_counts_rows_as_the_caller_does(train, wrong):
    texts, ratings = [None, *train.text, "", wrong[0]], [1, *train.rating, 1, wrong[1]]
    with pytest.raises(ctrf.InputError, match="^row 452: "):
        ctrf.Regressor(7, threads=1).fit(texts, ratings)
    batches = [(texts[:300], ratings[:300]), (texts[300:], ratings[300:])]
    with pytest.raises(ctrf.InputError, match="^row 452: "):
        ctrf.Regressor(7, threads=1).fit_stream(batches)


@pytest.mark.parametrize(
    ("texts", "ratings", "message"),
    [
        ("one review", [1], "put a single one in a list"),
        (["a", "b"], None, "requires y"),
        (["a", "b"], 3, "y must have one entry"),
        (["a b", "b c"], [None, np.nan], "y contains NaN|no .*response"),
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
        verified=reviews.index % 4 == 0,
    )
    table, theirs = tmp_path / "reviews.csv", tmp_path / "command.ctrf"
    frame.to_csv(table, index=False)
    columns = "--text title --text text --feature nights --feature hotel --category floor"
    columns += " --feature verified"
    run("ctrf", "fit", table, "-o", theirs, "--topics", 7, "--threads", 1, *columns.split())

    ours = ctrf.Regressor(
        7, text=["title", "text"], features=["nights", "hotel", "floor", "verified"]
    )
    ours.fit(frame, frame.rating)
    assert ours.model_.to_bytes() == theirs.read_bytes()

    lines = run("ctrf", "predict", theirs, table, "--format", "jsonl").splitlines()
    expected = [json.loads(line)["prediction"] for line in lines]
    assert_allclose(ctrf.load(theirs).predict(pd.read_csv(table)), expected, rtol=1e-4)


@pytest.fixture(scope="module")
def verified(reviews):
    """A boolean column that tells more than the text does."""
    frame = reviews.assign(verified=reviews.index % 2 == 0)[["text", "hotel", "verified"]]
    estimator = ctrf.Regressor(7, features=frame.columns[1:], threads=1)
    return frame, estimator.fit(frame, reviews.rating + 4 * frame.verified)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "form",
    [pl.from_pandas, pa.Table.from_pandas, lambda frame: frame.astype(str)]
    + [lambda frame: frame.astype({"verified": "boolean", "hotel": "category"})]
    + [lambda frame: frame.assign(verified=frame.verified.map({True: "TRUE", False: " false"}))]
    + [lambda f: [ctrf.Document(t, {"hotel": h, "verified": str(v)}) for t, h, v in f.values]],
)
def test_a_category_is_one_however_it_is_spelled(verified, form):
    frame, regressor = verified
    expected = regressor.predict(frame)
    assert expected[frame.verified].mean() > expected[~frame.verified].mean() + 3
    assert_array_equal(regressor.predict(form(frame)), expected)


def test_values_that_the_model_never_saw_are_reported(verified):
    frame, regressor = verified
    frame = frame[:5].assign(hotel=["New", "New", "Newer", frame.hotel[0], None])
    assert regressor.infer(frame).unseen_features == {"hotel=New": 2, "hotel=Newer": 1}
    with pytest.warns(ctrf.UnseenWarning, match=r"'hotel=New' \(2\)"):
        regressor.predict(frame)


@pytest.mark.filterwarnings("error")
def test_a_released_model_knows_its_booleans_under_any_spelling(root):
    regressor = ctrf.load(root / "tests/golden/0.1.0/features.ctrf")
    row = {"text": "The staff were kind.", "price": 10, "city": "Leeds"}
    yes, spelled, no = (
        regressor.predict(pd.DataFrame([row | {"verified": value}]))[0]
        for value in (True, "true", False)
    )
    assert yes == spelled != no


def test_columns_without_names_are_found_after_loading(train, tmp_path):
    frame = train[["hotel", "text"]].set_axis([0, 1], axis=1)
    regressor = ctrf.Regressor(7, text=1, features=0, threads=1).fit(frame, train.rating)
    regressor.save(tmp_path / "model.ctrf")
    assert_array_equal(ctrf.load(tmp_path / "model.ctrf").predict(frame), regressor.predict(frame))
