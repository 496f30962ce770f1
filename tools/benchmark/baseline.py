"""The accuracy to beat: linear models on sublinear TF-IDF, tuned on the training set."""

from typing import Any

import numpy as np
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.svm import LinearSVC

from .ridge import tfidf
from .workshop import Row, log_ratings, ratings, texts

FOLDS = KFold(5, shuffle=True, random_state=1)
PENALTIES = [0.01, 0.03, 0.1, 0.3, 1, 3]
COSTS = [0.3, 1, 3]


def _matrices(train: list[Row], test: list[Row], longest: int) -> tuple[Any, Any]:
    terms = tfidf(longest)
    return terms.fit_transform(texts(train)), terms.transform(texts(test))


def ridge_r2(train: list[Row], test: list[Row], logarithm: bool) -> float:
    """Bigram ridge, then an isotonic link fitted to its cross-validated predictions."""
    known, unseen = _matrices(train, test, 2)
    given, wanted = ((log_ratings if logarithm else ratings)(rows) for rows in (train, test))
    search = GridSearchCV(Ridge(), {"alpha": PENALTIES}, cv=FOLDS).fit(known, given)
    held_out = cross_val_predict(search.best_estimator_, known, np.asarray(given), cv=FOLDS)
    link = IsotonicRegression(out_of_bounds="clip").fit(held_out, given)
    return float(r2_score(wanted, link.predict(search.predict(unseen))))


def svm_accuracy(train: list[Row], test: list[Row]) -> float:
    known, unseen = _matrices(train, test, 1)
    given, wanted = ([row["label"] for row in rows] for rows in (train, test))
    search = GridSearchCV(LinearSVC(random_state=1), {"C": COSTS}, cv=FOLDS).fit(known, given)
    return float(search.score(unseen, wanted))
