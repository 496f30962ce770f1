"""Count matrices, and scikit-learn's own checks, which use them."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils import estimator_checks

import ctrf

# docs/python.md lists these.
CANNOT_APPLY = {
    "check_sample_weight_equivalence_on_dense_data": "its counts are fractions",
    "check_sample_weight_equivalence_on_sparse_data": "its counts are fractions",
    "check_classifiers_one_label_sample_weights": "its counts are fractions",
    "check_class_weight_classifiers": "its counts are negative",
}


@pytest.mark.filterwarnings("ignore")
@estimator_checks.parametrize_with_checks(
    [kind(3, threads=1) for kind in (ctrf.Regressor, ctrf.Classifier, ctrf.TopicModel)],
    expected_failed_checks=lambda _: CANNOT_APPLY,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "check",
    ["dataframe_column_names_consistency", "get_feature_names_out_error"]
    + ["transformer_get_feature_names_out_pandas", "set_output_transform_pandas"],
)
def test_scikit_learns_checks_of_names(check):
    getattr(estimator_checks, f"check_{check}")("TopicModel", ctrf.TopicModel(3, threads=1))


@pytest.fixture(scope="module")
def counted(train):
    vectorizer = CountVectorizer()
    return vectorizer.fit_transform(train.text), vectorizer.get_feature_names_out()


def before_and_after_saving(estimator, folder):
    estimator.save(folder / "model.ctrf")
    return estimator, ctrf.load(folder / "model.ctrf")


def test_a_matrix_is_its_rows_as_bags(counted, train):
    matrix, _ = counted
    regressor = ctrf.Regressor(7, threads=1).fit(matrix, train.rating)
    dense = matrix.toarray()
    bags = [{f"w{column}": row[column] for column in row.nonzero()[0]} for row in dense]
    expected = regressor.predict(bags)
    assert np.corrcoef(expected, train.rating)[0, 1] > 0.7
    for form in (
        matrix,
        matrix.tocsc(),
        dense,
        dense.tolist(),
        matrix.todense(),
        pd.DataFrame(dense),
    ):
        assert_array_equal(regressor.predict(form), expected)
    words = Counter(token.text for token in regressor.explain(matrix[0]).tokens)
    assert words == bags[0]


def test_other_input_than_the_fits_is_refused(counted, train, fitted, tmp_path):
    matrix, _ = counted
    regressor = ctrf.Regressor(7, threads=1).fit(matrix, train.rating)
    for estimator in before_and_after_saving(regressor, tmp_path):
        assert estimator.n_features_in_ == matrix.shape[1]
        with pytest.raises(ctrf.InputError, match=f"expecting {matrix.shape[1]} features"):
            estimator.predict(matrix[:, 1:])
        with pytest.raises(ctrf.InputError, match="expecting"):
            ctrf.Regressor().fit(matrix[:, 1:], train.rating, warm_start=estimator)
        with pytest.raises(ctrf.InputError, match="cannot read text"):
            estimator.predict(["Rude staff."])
    with pytest.raises(ctrf.InputError, match="fitted on words"):
        fitted.predict(matrix)
    with pytest.raises(ctrf.InputError, match="fitted on words"):
        fitted.predict(train[["rating", "service"]])
    with pytest.raises(ctrf.InputError, match="expecting"):
        ctrf.TopicModel(3).fit_stream([matrix, matrix[:, 1:]])
    with pytest.raises(ctrf.InputError, match="row 0: .* counts are whole"):
        regressor.predict(matrix / 3)
    assert not hasattr(regressor.fit(train.text, train.rating), "n_features_in_")


def test_a_frame_of_counts_names_its_words(counted, train, tmp_path):
    frame = pd.DataFrame(counted[0].toarray(), columns=counted[1]).replace(0, np.nan)
    regressor = ctrf.Regressor(7, threads=1).fit(frame, train.rating)
    _, loaded = before_and_after_saving(regressor, tmp_path)
    assert "staff" in loaded.model_.words
    assert_array_equal(loaded.predict(frame), regressor.predict(counted[0].sorted_indices()))
    with pytest.raises(ctrf.InputError, match="feature names should match"):
        regressor.predict(frame[frame.columns[::-1]])
    with pytest.raises(ctrf.InputError, match="needs its names"):
        loaded.predict(counted[0])
