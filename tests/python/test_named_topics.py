"""Seeds, examples and vectors in their Python forms."""

import numpy as np
import pandas as pd
import pytest

import ctrf

# Names that are no words, so that only what guides the fit can give them a meaning.
EXAMPLES = [
    ("The shower was cold and the towels were thin.", ["first"]),
    ("A spotless bathroom with a big bath.", "first"),
    ("Breakfast was a fine buffet.", {"second": None}),
    ("The coffee and eggs were cold.", ("second",)),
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
    assert name_of(topics, "The shower was dirty.") == "first"
    assert name_of(topics, "The coffee at breakfast was weak.") == "second"
    aspects = [["first"], ["first"], ["second"], ["second"], []]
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
