"""The tokens, sentences and mentions of a batch."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import ctrf

MIXED = "Café 😀 the bathroom was filthy. The staff were friendly and kind!"
POLARITIES = {"negative": -1, "neutral": 0, "positive": 1}


@pytest.fixture(scope="module")
def named(train):
    seeds = {"bathroom": ["bathroom", "shower"], "staff": ["staff", "reception"]}
    return ctrf.Regressor(7, seed_words=seeds, threads=1).fit(train.text, train.rating)


@pytest.mark.parametrize("form", [list, pd.Series])
def test_spans_are_the_commands(named, test, run, tmp_path, form):
    overlapping = "Très. Awful shower staff 😀 bathroom reception. Café."
    texts = [MIXED, "?", overlapping, *test.text[:40], "好 " + MIXED]
    named.save(tmp_path / "model")
    pd.DataFrame({"text": texts}).to_json(tmp_path / "texts.jsonl", orient="records", lines=True)
    flags = "--tokens", "--sentences", "--mentions"
    lines = run("ctrf", "predict", "model", "texts.jsonl", *flags, cwd=tmp_path).splitlines()
    result = named.infer(form(texts), "tokens", mentions=True)
    for unit in "tokens", "sentences", "mentions":
        spans = getattr(result, unit)
        assert len(spans.topic) > 40
        for text, line, ours in zip(texts, lines, spans, strict=True):
            for theirs, span in zip(json.loads(line)[unit], ours, strict=True):
                assert text[span.start : span.end] == span.text == theirs["text"]
                for field in theirs.keys() & set(span._fields) - {"text"}:
                    assert getattr(span, field) == pytest.approx(theirs[field], abs=1e-3), field


@pytest.mark.parametrize("unit", ["tokens", "sentences", "mentions"])
def test_arrays_objects_and_frames_agree(fitted, test, unit):
    spans = getattr(fitted.infer([None, *test.text, MIXED], "tokens", mentions=True), unit)
    objects = pd.DataFrame([{"row": i, **o._asdict()} for i, row in enumerate(spans) for o in row])
    frame = spans.to_frame()
    for column in objects:
        assert frame[column].tolist() == objects[column].tolist(), column
    assert_array_equal(spans.row, objects.row)
    assert_array_equal(spans.contributions[:, 0], objects.contribution)
    if unit != "tokens":
        assert_array_equal(spans.polarity, objects.polarity.map(POLARITIES))


def test_token_contributions_add_up_by_row(fitted, test):
    result = fitted.infer(test.text, "tokens")
    sums = np.bincount(result.tokens.row, result.tokens.contributions[:, 0])
    assert_allclose(sums, result.contributions.sum(axis=(1, 2)), atol=1e-3)


def test_mentions_say_what_is_praised_and_blamed(named):
    text = "The bathroom was filthy. The staff were wonderful, friendly and kind!"
    frame = named.predict_mentions(["", text])
    assert frame["name"].tolist() == ["bathroom", "staff"]
    assert frame.polarity.tolist() == ["negative", "positive"]
    assert frame.row.tolist() == [1, 1]
    assert [mention.text for mention in named.explain(text).mentions] == frame.text.tolist()
    assert named.predict_mentions([]).columns.equals(frame.columns)
    with pytest.raises(ctrf.InputError, match="mentions=True"):
        _ = named.infer([text]).mentions


def test_spans_index_joined_columns(train):
    frame = train.assign(title=["Très bien", None, "😀"] * 150)
    regressor = ctrf.Regressor(7, text=["title", "text"], threads=1).fit(frame, frame.rating)
    sentences = regressor.infer(frame[:3], "tokens").sentences
    assert [row[0].text for row in sentences][::2] == ["Très bien", "😀"]
    assert sentences.document(0) == "Très bien\n\n" + frame.text[0]
    assert sentences.document(1) == frame.text[1]


def test_each_class_has_a_column_and_objects_show_the_likeliest(train):
    classifier = ctrf.Classifier(7, threads=1).fit(train.text, train.rating > 3)
    tokens = classifier.infer(
        ["filthy", "Friendly staff, a spotless room. We loved it!"], "tokens"
    ).tokens
    frame = tokens.to_frame(text=False)
    assert tokens[0][0].contribution == frame["contribution[False]"][0] > 0
    assert tokens[1][0].contribution == frame["contribution[True]"][1] > 0


def test_spans_outlive_their_result_and_the_callers_list(fitted):
    texts = [MIXED, "Rude staff."]
    result = fitted.infer(texts, "tokens")
    texts[1] = "Something else."
    explanation = result.explain(1)
    del result
    fitted.infer(["Friendly staff and a lovely pool."] * 2, "tokens")
    saved = pickle.dumps(explanation)
    assert b"filthy." not in saved
    assert [token.text for token in pickle.loads(saved).tokens] == ["Rude", "staff", "."]
