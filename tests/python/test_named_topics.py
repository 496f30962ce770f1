"""Seeds, examples, vectors and edits in their Python forms."""

import copy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import ctrf

EXAMPLES = [
    ("The shower was cold and the towels were thin.", ["bathroom"]),
    ("A spotless bathroom with a big bath.", "bathroom"),
    ("Breakfast was a fine buffet.", {"food": None}),
    ("The coffee and eggs were cold.", ("food",)),
    ("We stayed for two nights.", None),
]


def fit(train, **parameters):
    return ctrf.TopicModel(7, threads=1, **parameters).fit(train.text)


def name_of(topics, text):
    return topics.predict_mentions([text])["name"][0]


def test_a_list_of_names_keeps_its_order_and_seeds_itself(train):
    topics = fit(train, seed_words=["pool", "breakfast"])
    assert topics.model_.topic_names[:2] == ["pool", "breakfast"]
    assert name_of(topics, "The buffet had fresh eggs and coffee.") == "breakfast"
    same = fit(train, seed_words={"pool": None, "breakfast": []})
    assert same.model_.to_bytes() == topics.model_.to_bytes()
    assert fit(train, seed_words=["pool"]).model_.topic_names[0] == "pool"


def test_a_phrase_is_one_seed_and_an_unknown_seed_warns(train):
    with pytest.warns(ctrf.FitWarning, match="zzzzq"):
        topics = fit(train, seed_words={"service": ["front desk", "staff", "zzzzq"]})
    assert "front desk" in topics.model_.words


def test_examples_in_every_form_teach_alike(train, tmp_path):
    topics = fit(train, examples=EXAMPLES * 10)
    assert topics.model_.topic_names[:2] == ["bathroom", "food"]
    shares = topics.transform(["The shower was dirty.", "The coffee at breakfast was weak."])
    assert shares[:, :2].argmax(axis=1).tolist() == [0, 1]
    aspects = [["bathroom"], ["bathroom"], ["food"], ["food"], []]
    frame = pd.DataFrame({"text": [text for text, _ in EXAMPLES] * 10, "aspects": aspects * 10})
    frame.to_json(tmp_path / "examples.jsonl", orient="records", lines=True)
    for form in frame, frame.to_dict("records"), tmp_path / "examples.jsonl":
        assert fit(train, examples=form).model_.to_bytes() == topics.model_.to_bytes()
    with pytest.raises(ctrf.InputError, match=r"examples\[1\]"):
        fit(train, examples=[EXAMPLES[0], "ab"])
    with pytest.raises(FileNotFoundError):
        fit(train, examples="absent")


def test_vectors_in_memory_are_those_of_a_file(train, fitted, tmp_path):
    random = np.random.default_rng(0)
    vectors = {word: random.normal(size=8).round(3) for word in fitted.model_.words}
    lines = [f"{word} {' '.join(map(str, row))}" for word, row in vectors.items()]
    (tmp_path / "vectors.txt").write_text(f"{len(lines)} 8\n" + "\n".join(lines))
    ours, theirs, builtin = (
        fit(train, seed_words=["pool"], vectors=form).model_.to_bytes()
        for form in (vectors, tmp_path / "vectors.txt", None)
    )
    assert ours == theirs != builtin


def test_edits_change_topics_and_no_prediction(fitted, test, tmp_path):
    before = fitted.transform(test.text)
    edited = copy.copy(fitted).edit_topics(rename={0: "first"}, merge={1: 0}, hide=2)
    edited.edit_topics(rename={"first": "main"}).save(tmp_path / "model")
    for estimator in edited, ctrf.load(tmp_path / "model"):
        assert_allclose(estimator.predict(test.text), fitted.predict(test.text), rtol=1e-12)
        assert_allclose(estimator.transform(test.text)[:, 0], before[:, :2].sum(axis=1), atol=1e-6)
        assert estimator.get_feature_names_out()[0] == "main"
        assert (estimator.model_.hidden_topics, estimator.model_.topic_targets[1]) == ([1, 2], 0)
        assert set(estimator.predict_mentions(test.text).topic).isdisjoint({1, 2})
        assert estimator.summarize(test.text).topics().topic.tolist() == [0, 3, 4, 5, 6]
    assert_allclose(edited.edit_topics(restore=[1, 2]).transform(test.text), before)
    assert fitted.model_.hidden_topics == []
    with pytest.raises(ctrf.InputError, match="no topic 'absent'"):
        edited.edit_topics(hide="absent")


def test_topics_are_described_by_name_and_stability(train):
    regressor = ctrf.Regressor(7, seed_words=["pool"], threads=1).fit(train.text, train.rating)
    table = regressor.edit_topics(hide=3).describe_topics(3)
    assert table.index.tolist() == [0, 1, 2, 4, 5, 6]
    assert table["name"][0] == "pool" and np.isnan(table.stability[0])
    assert table.stability[1:].between(0, 1).all() and not table.unstable[0]
    assert table.words[4] == regressor.top_words(table["name"][4], 3)
    assert table.effect[4] == regressor.model_.topic_effects[0, 4]
