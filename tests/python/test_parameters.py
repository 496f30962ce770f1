"""Options as scikit-learn's parameters."""

import inspect

import numpy as np
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError

import ctrf


def test_every_option_is_a_keyword_a_parameter_and_an_attribute():
    regressor = ctrf.Regressor()
    for key in ctrf.options():
        assert key in inspect.signature(ctrf.Regressor).parameters
        assert regressor.get_params()[key] is getattr(regressor, key) is None
        for kind in ctrf.Regressor, ctrf.Classifier, ctrf.TopicModel:
            assert not hasattr(kind, key), f"the option {key} hides a method"


def test_an_attribute_is_the_option(train, test):
    regressor = ctrf.Regressor(7, threads=1)
    regressor.min_count = 50
    assert regressor.fit(train.text, train.rating).model_.option("min_count") == "50"
    wide = np.diff(regressor.predict_interval(test.text)).mean()
    regressor.interval = 0.3
    assert np.diff(regressor.predict_interval(test.text)).mean() < wide / 2


def test_clone_keeps_options_and_drops_the_model(fitted):
    original = ctrf.Regressor(5, min_count=2, stop_words=["the"])
    other = clone(original).set_params(min_count=3, word_weights=False)
    assert other.get_params() == original.get_params() | {"min_count": 3, "word_weights": False}
    assert other.stop_words is not original.stop_words
    assert is_regressor(other) and is_classifier(ctrf.Classifier())
    assert repr(clone(ctrf.Regressor(min_count=3))) == "Regressor(min_count=3)"
    with pytest.raises(NotFittedError):
        clone(fitted).predict(["text"])
    with pytest.raises(ValueError, match="min_cuont"):
        other.set_params(min_cuont=1)


class Fixed(ctrf.Regressor):
    def __init__(self, scale=1):
        super().__init__(7, min_count=2)
        self.scale = scale


class Open(ctrf.Regressor):
    def __init__(self, scale=1, **options):
        super().__init__(7, min_count=2, **options)
        self.scale = scale


@pytest.mark.parametrize("kind", [Fixed, Open])
def test_a_subclass_clones(kind, train):
    twin = clone(kind(scale=3).set_params(text="text", seed=4))
    assert (type(twin), twin.scale, twin.text) == (kind, 3, "text")
    model = twin.fit(train, train.rating).model_
    assert (model.option("min_count"), model.option("seed")) == ("2", "4")


def test_random_state_and_n_jobs(train):
    def fit(**parameters):
        return ctrf.TopicModel(3, max_rounds=2, **parameters).fit(train.text).model_

    assert fit(random_state=5, n_jobs=-1).to_bytes() == fit(seed=5).to_bytes()
    seeds = [
        fit(random_state=np.random.RandomState(n), n_jobs=-9).option("seed") for n in (1, 1, 2)
    ]
    assert seeds[0] == seeds[1] != seeds[2]
    with pytest.raises(ctrf.InputError, match="random_state and seed"):
        fit(random_state=1, seed=2)
    with pytest.raises(ctrf.InputError, match="threads"):
        fit(n_jobs=10**6)


def test_a_loaded_or_restarted_fit_keeps_its_method_and_columns(reviews, tmp_path):
    frame = reviews.rename(columns={"text": "body"})
    first = ctrf.Regressor(7, method="maxmargin", text="body", features="hotel", min_count=3)
    first.fit(frame, frame.rating).save(tmp_path / "model.ctrf")
    refitted = clone(ctrf.load(tmp_path / "model.ctrf")).fit(frame, frame.rating)
    assert refitted.model_.to_bytes() == first.model_.to_bytes()
    restarted = ctrf.Regressor().fit(frame, frame.rating, warm_start=first)
    assert restarted.model_.method == "maxmargin"
    assert restarted.model_.features == first.model_.features
    assert restarted.score(frame, frame.rating) > 0.6


def test_a_refit_of_a_released_model_has_todays_text_rules(root, train):
    old = ctrf.load(root / "tests/golden/0.1.0/features.ctrf").set_params(features=None)
    assert old.model_.option("mask_private") == "false"
    assert clone(old).fit(train.text, train.rating).model_.option("mask_private") == "true"


def test_lists_in_python_forms(train, tmp_path):
    def fit(**parameters):
        return ctrf.TopicModel(7, threads=1, max_rounds=2, **parameters).fit(train.text).model_

    seeds = {"pool": "pool, spa", "food": ["breakfast", "coffee"]}
    model = fit(seed_words=seeds, stop_words={"the", "staff"}, fold_case=np.True_)
    assert model.topic_names[:2] == ["pool", "food"]
    assert "breakfast" in model.top_words("food")
    assert "staff" not in model.words
    (tmp_path / "stops.txt").write_text("staff\n")
    assert "staff" not in fit(stop_words=tmp_path / "stops.txt").words
    lexicon = fit(preset="paper", polarity_lexicon={"kind": 1, "rude": -0.5})
    assert lexicon.option("polarity_lexicon") == "kind 1\nrude -0.5"


def test_english_is_a_list_of_stop_words_and_not_a_word(train):
    def words(stop_words):
        topics = ctrf.TopicModel(3, stop_words=stop_words, learned_stop_words=False, max_rounds=1)
        return set(topics.fit(train.text + " english").model_.words) & {"english", "the"}

    assert words("english") == {"english"}
    assert words(["english"]) == {"the"}


@pytest.mark.parametrize(
    "wrong",
    [{"topics": 0}, {"colour": 1}, {"method": "magic"}, {"stop_words": "stops.txt"}]
    + [{"seed_words": {"a: b": ["staff"]}}],
)
def test_wrong_options_are_named(train, wrong):
    with pytest.raises(ctrf.InputError, match=next(iter(wrong))):
        ctrf.Regressor(**wrong).fit(train.text, train.rating)


def test_a_prior_helps_few_reviews_in_every_form(fitted, reviews, tmp_path):
    few, rest = reviews[450:480], reviews[480:]
    fitted.save(tmp_path / "prior")
    alone, *helped = (
        clone(ctrf.Regressor(3, prior=prior))
        .fit(few.text, few.rating)
        .score(rest.text, rest.rating)
        for prior in (None, fitted, fitted.model_, tmp_path / "prior")
    )
    assert len(set(helped)) == 1
    assert helped[0] > alone + 0.05


def test_a_pickle_from_the_first_release_keeps_its_options(root):
    model = ctrf.Model.load(root / "tests/golden/0.1.0/features.ctrf")
    state = {"topics": 4, "method": "mle", "text": None, "features": None, "model_": model}
    regressor = ctrf.Regressor.__new__(ctrf.Regressor)
    regressor.__setstate__(state | {"_options": {"min_count": 3}})
    assert repr(regressor) == "Regressor(method='mle', min_count=3, topics=4)"
    assert np.isfinite(regressor.predict(["Rude staff."])).all()
