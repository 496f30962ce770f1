"""A classifier's labels are the user's own, before and after saving."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import log_loss

import ctrf

PRAISE = "Friendly staff, a spotless room. We loved it!"


def labelled(frame, labels):
    return [labels[rating > 3] for rating in frame.rating]


def reloaded(classifier, folder):
    classifier.save(folder / "model.ctrf")
    return ctrf.load(folder / "model.ctrf")


@pytest.mark.parametrize(
    "labels",
    [("bad", "good"), (2, 10), ("10", "2"), (False, True), ("False", "True"), (0.5, 10.0)]
    + [(-2, -1), (2.0, 10.0), (" a", "a"), ("2", "2.0"), ("bad ", "good\n")],
)
def test_labels_keep_their_value_type_and_order(train, test, labels, tmp_path):
    fitted = ctrf.Classifier(7, threads=1).fit(train.text, labelled(train, labels))
    truth = labelled(test, labels)
    for classifier in fitted, reloaded(fitted, tmp_path), pickle.loads(pickle.dumps(fitted)):
        assert repr(classifier.classes_.tolist()) == repr(list(labels))
        predicted = classifier.predict(test.text)
        assert classifier.score(test.text, truth) == np.mean(predicted == truth) > 0.75
        assert log_loss(test.rating > 3, classifier.predict_proba(test.text)) < 0.5
        assert classifier.predict_proba([PRAISE])[0, 1] > 0.5
        assert_array_equal(classifier.infer(test.text).classes, predicted)


def test_labels_that_a_file_cannot_hold_keep_their_order(train, tmp_path):
    bands = pd.cut(train.rating * 5, [0, 5, 15, 25])
    fitted = ctrf.Classifier(7, threads=1).fit(train.text, bands)
    assert fitted.classes_.tolist() == bands.cat.categories.tolist()
    loaded = reloaded(fitted, tmp_path)
    assert loaded.classes_.tolist() == ["(0, 5]", "(5, 15]", "(15, 25]"]
    assert_array_equal(loaded.predict_proba([PRAISE]), fitted.predict_proba([PRAISE]))


def test_a_stream_may_bring_classes_late(train, tmp_path):
    batches = [(part.text, 2 * part.rating) for _, part in train.groupby("rating")]
    fitted = ctrf.Classifier(7, threads=1).fit_stream(batches)
    assert reloaded(fitted, tmp_path).classes_.tolist() == [2, 4, 6, 8, 10]


def test_booleans_match_the_classes_of_a_file(reviews, run, tmp_path):
    frame = reviews.assign(label=reviews.rating > 3)
    frame.to_json(tmp_path / "reviews.jsonl", orient="records", lines=True)
    run("ctrf", "fit", "reviews.jsonl", "--classes", "--topics", 7, "-o", "model", cwd=tmp_path)
    assert ctrf.load(tmp_path / "model").score(frame.text, frame.label) > 0.8


def test_measurements_are_no_classes(train):
    with pytest.raises(ctrf.InputError, match="continuous"):
        ctrf.Classifier().fit(train.text, np.linspace(1, 5, len(train)))
