"""Weights of rows and of classes."""

import numpy as np
import pytest
from sklearn.metrics import recall_score

import ctrf


def test_a_row_counts_as_much_as_its_weight(train, test):
    """Half of the ratings are turned upside down."""
    upright = np.arange(len(train)) % 2 == 0
    ratings = np.where(upright, train.rating, 6 - train.rating)
    weights = np.where(upright, 1, 0.01)
    regressor = ctrf.Regressor(7, threads=1).fit(train.text, ratings, weights)
    assert regressor.score(test.text, test.rating) > 0.5
    assert regressor.evaluate(train.text, ratings, weights)["r2"] > 0.5
    assert regressor.evaluate(train.text, ratings)["r2"] < 0.3
    batches = [(train.text[s], ratings[s], weights[s]) for s in (slice(200), slice(200, None))]
    streamed = ctrf.Regressor(7, threads=1).fit_stream(batches)
    assert streamed.model_.to_bytes() == regressor.model_.to_bytes()


def test_weights_stay_with_their_rows(train):
    texts, ratings = [None, *train.text], [1, *train.rating]
    with pytest.raises(ctrf.InputError, match="^row 3: .*weight"):
        ctrf.Regressor().fit(texts, ratings, sample_weight=[1, 1, 1, -1] + [1] * 447)
    with pytest.raises(ctrf.InputError, match="sample_weight has 2"):
        ctrf.Regressor().fit(texts, ratings, sample_weight=[1, 1])


def test_class_weights_find_a_rare_class(train, test):
    def recall(class_weight):
        classifier = ctrf.Classifier(7, class_weight=class_weight, threads=1)
        predicted = classifier.fit(train.text, train.rating == 3).predict(test.text)
        return recall_score(test.rating == 3, predicted)

    assert min(recall("balanced"), recall({True: 5})) > recall(None) + 0.15
    with pytest.raises(ctrf.InputError, match="class_weight has 'yes'"):
        recall({"yes": 5})
