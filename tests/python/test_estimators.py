import copy
import gc
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import ctrf


@pytest.mark.parametrize("method", ["mle", "maxmargin"])
def test_regressor_predicts_unseen_reviews(train, test, method):
    regressor = ctrf.Regressor(7, method=method, threads=1).fit(train.text, train.rating)
    predictions = regressor.predict(test.text)
    assert predictions.shape == (150,)
    assert regressor.score(test.text, test.rating) == r2_score(test.rating, predictions) > 0.6


def test_intervals_cover_and_widen(fitted, test):
    low, high = fitted.predict_interval(test.text).T
    assert 0.8 < test.rating.between(low, high).mean() < 0.99
    assert np.diff(fitted.predict_interval(test.text, 0.5)).mean() < (high - low).mean()


def test_result_arrays_agree(fitted, test):
    result, model = fitted.infer(test.text), fitted.model_
    assert_allclose(result.topics.sum(axis=1), 1, atol=1e-4)
    assert_allclose(result.contributions.sum(axis=2) + model.intercepts, result.scores, atol=1e-6)
    assert result.predictions[3, 0] == pytest.approx(model.link(result.scores[3, 0]))
    assert result.known_words.min() > 0
    assert np.isfinite(result.objectives).all()
    assert result.errors == {}


def test_a_result_is_not_overwritten_by_later_calls(fitted):
    first = fitted.infer(["Rude staff."])
    before = first.predictions
    assert fitted.predict(["Friendly staff."])[0] > before[0, 0]
    assert_array_equal(first.predictions, before)


def test_a_result_may_die_in_a_cycle(fitted):
    before = fitted.predict(["Rude staff."])
    cycle = [fitted.infer(["Friendly staff."])]
    cycle.append(cycle)
    del cycle
    gc.collect()
    assert_array_equal(fitted.predict(["Rude staff."]), before)


def test_several_responses_with_gaps(train, test):
    names = ["rating", "rooms", "service"]
    regressor = ctrf.Regressor(7, threads=1).fit(train.text, train[names])
    assert regressor.model_.outputs == names
    assert regressor.predict(test.text).shape == (150, 3)
    assert regressor.predict_interval(test.text).shape == (150, 3, 2)
    score = regressor.score(test.text, test[names])
    assert score == pytest.approx(regressor.score(test.text, test[names[::-1]]))
    assert score == regressor.score(test.text, test[names].to_numpy()) > 0.4
    figures = regressor.evaluate(test.text, test[names])
    assert figures["r2[rooms]"] == pytest.approx(regressor.score(test.text, test.rooms))
    with pytest.raises(ctrf.InputError, match="no response 'stars'"):
        regressor.score(test.text, test.rating.rename("stars"))


def test_topic_model_scores_by_completion(train, test):
    topics = ctrf.TopicModel(7, threads=1)
    assert topics.fit_transform(train.text).shape == (450, 7)
    assert topics.score(test.text) > topics.evaluate(test.text)["trivial_completion"]


def test_output_columns_are_the_topics_names(train, test):
    topics = ctrf.TopicModel(7, seed_words={"food": ["breakfast"]}, threads=1).fit(train.text)
    columns = topics.set_output(transform="pandas").transform(test.text).columns
    assert columns[0] == "food"
    assert columns.is_unique and all(columns)
    assert list(columns) == list(topics.get_feature_names_out())


def test_pickle_copy_and_files_keep_the_model(fitted, test, tmp_path):
    fitted.save(tmp_path / "model.ctrf")
    copies = pickle.loads(pickle.dumps(fitted)), copy.deepcopy(fitted)
    for other in (*copies, ctrf.load(tmp_path / "model.ctrf")):
        assert_array_equal(other.predict(test.text), fitted.predict(test.text))
        assert other.topics == 7


def test_bad_files(fitted, tmp_path):
    with pytest.raises(OSError, match="absent.ctrf"):
        ctrf.load(tmp_path / "absent.ctrf")
    with pytest.raises(ctrf.ModelError):
        ctrf.Model.from_bytes(fitted.model_.to_bytes()[:-1])
    with pytest.raises(ctrf.InputError, match="NUL"):
        fitted.save(f"{tmp_path}/model\0.ctrf")
    assert not list(tmp_path.iterdir())


def test_grid_search_over_a_pipeline_in_two_processes(train, root, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(root / "bindings/python"))
    grid = {"regressor__topics": [3, 7], "regressor__word_weights": [True, False]}
    pipeline = make_pipeline(ctrf.Regressor(threads=1))
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise")
    search.fit(train, train.rating)
    assert len(set(search.cv_results_["mean_test_score"])) == 4
    assert search.best_score_ > 0.5


def test_topics_feed_other_estimators(train, test):
    columns = ColumnTransformer([("topics", ctrf.TopicModel(10, threads=1), "text")])
    for steps, pick in ([columns], slice(None)), ([CountVectorizer(), ctrf.TopicModel(14)], "text"):
        pipeline = make_pipeline(*steps, Ridge(0.01)).fit(train[pick], train.text.str.count("pool"))
        assert pipeline.score(test[pick], test.text.str.count("pool")) > 0.2


def test_model_parameters(fitted):
    model = fitted.model_
    assert_allclose(model.word_probabilities.sum(axis=1), 1, atol=1e-3)
    assert model.words[model.word_probabilities[2].argmax()] == fitted.top_words(2)[0]
    assert (np.diff(model.word_frequencies) <= 0).all()
    assert model.topic_shares.sum() == pytest.approx(1, abs=1e-3)
    assert model.topic_effects.shape == model.topic_weights.shape == (1, 7)
    assert model.features[0] == "default"
    assert model.feature_means.shape == (len(model.features), 7)
    assert (np.linalg.eigvalsh(model.feature_covariances[0]) > 0).all()
    assert model.figures["documents"] == 450
    assert model.stop_reason in ("converged", "max_rounds")


def test_a_fit_that_learns_nothing_warns(train):
    shuffled = np.random.default_rng(0).permutation(train.rating)
    with pytest.warns(ctrf.FitWarning) as caught:
        regressor = ctrf.Regressor(7, threads=1).fit(train.text, shuffled)
    assert str(caught[0].message) == regressor.model_.warning


def test_warm_start_keeps_topic_numbers(fitted, reviews, test):
    again = ctrf.Regressor(threads=1, seed=9).fit(reviews.text, reviews.rating, warm_start=fitted)
    old, new = fitted.transform(test.text), again.transform(test.text)
    assert np.corrcoef(old.T, new.T)[:7, 7:].argmax(axis=1).tolist() == list(range(7))


def test_pyldavis_accepts_the_export(fitted, test):
    pyldavis = pytest.importorskip("pyLDAvis")
    prepared = pyldavis.prepare(**fitted.to_pyldavis(test.text), n_jobs=1)
    assert prepared.topic_order == list(range(1, 8))
    table = pd.DataFrame(prepared.to_dict()["tinfo"])
    assert fitted.top_words(0)[0] in set(table.Term[table.Category == "Topic1"])


def test_partial_fit_adds_to_what_the_model_knows(reviews, test):
    regressor = ctrf.Regressor(7, threads=1)
    scores = [
        regressor.partial_fit(part.text, part.rating).score(test.text, test.rating)
        for part in (reviews[:150], reviews[150:300], reviews[300:450])
    ]
    assert regressor.model_.figures["documents"] == 450
    assert scores[2] > scores[0]


def test_the_parameter_warm_start_starts_from_the_last_fit(reviews, train):
    regressor = ctrf.Regressor(7, threads=1, warm_start=True).fit(train.text, train.rating)
    expected = ctrf.Regressor(7, threads=1).fit(reviews.text, reviews.rating, warm_start=regressor)
    assert (
        regressor.fit(reviews.text, reviews.rating).model_.to_bytes() == expected.model_.to_bytes()
    )


def test_a_part_of_the_known_rows_needs_a_choice(fitted, reviews):
    window = reviews[250:]
    with pytest.raises(ctrf.InputError, match="warm_documents"):
        ctrf.Regressor().fit(window.text, window.rating, warm_start=fitted)
    updated = copy.copy(fitted).partial_fit(window.text, window.rating)
    assert updated.model_.figures["documents"] == 600
    assert updated.model_.figures["known_documents"] == pytest.approx(200, abs=2)  # copies aside


def test_partial_fit_may_see_a_batch_again(fitted, train, test):
    again = copy.copy(fitted).partial_fit(train.text[:100], train.rating[:100])
    assert again.model_.figures["documents"] == 450
    assert_array_equal(again.predict(test.text), fitted.predict(test.text))


def test_values_that_mean_not_rated(train):
    ratings = train.rating.astype(object).where(train.index % 9 > 0, 0)
    ratings[1] = "Not rated"
    regressor = ctrf.Regressor(7, missing_values=[0, "not rated"]).fit(train.text, ratings)
    counts = train.rating[(train.index % 9 > 0) & (train.index != 1)].value_counts().sort_index()
    assert regressor.model_.histogram().tolist() == [[n, n, count] for n, count in counts.items()]
    assert regressor.score(train.text, ratings) > 0.6
