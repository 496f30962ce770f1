"""Two things that review text gives an ordinary recommender.

    python ease.py train.jsonl test.jsonl

Each line of the files has "user", "item", "rating" and "text".
"""

import sys

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import ctrf

Matrix = NDArray[np.float64]


def rating_error(known: pd.DataFrame, test: pd.DataFrame) -> float:
    """The RMSE of the usual baseline: the mean rating, plus damped item and user biases."""
    rest, predicted = known.rating - known.rating.mean(), known.rating.mean()
    for column in "item", "user":
        biases = rest.groupby(known[column]).sum() / (known[column].value_counts() + 5)
        rest = rest - known[column].map(biases)
        predicted = predicted + test[column].map(biases).fillna(0)
    return float(np.sqrt(np.mean((predicted - test.rating) ** 2)))


def fill_in_ratings(train: pd.DataFrame, test: pd.DataFrame, share: float) -> None:
    """Hides a share of the ratings, and has the text stand in for them."""
    rated = train.sample(frac=1 - share, random_state=1)
    unrated = train.drop(rated.index)
    model = ctrf.Regressor().fit(rated.text, rated.rating)
    filled = pd.concat([rated, unrated.assign(rating=model.predict(unrated.text))])
    before, after = rating_error(rated, test), rating_error(filled, test)
    print(f"RMSE, {share:.0%} of ratings missing: {before:.3f}; filled in: {after:.3f}")


def ease(gram: Matrix, penalty: float) -> Matrix:
    """Steck's EASE: each item from the others, by ridge regression."""
    inverse = np.linalg.inv(gram + penalty * np.eye(len(gram)))
    weights: Matrix = np.eye(len(gram)) - inverse / np.diag(inverse)
    return weights


class Catalogue:
    """Who had what, and how alike the items' reviews are."""

    def __init__(self, train: pd.DataFrame) -> None:
        self.had = pd.crosstab(train.user, train["item"]).clip(upper=1).astype(float)
        model = ctrf.Regressor().fit(train.text, train.rating)
        profiles = model.summarize(train.text, by=train["item"]).profiles()
        side = profiles.reindex(self.had.columns.astype(str), fill_value=0).to_numpy(float)
        side = side / np.linalg.norm(side, axis=1, keepdims=True).clip(1e-9)
        self.likeness: Matrix = side @ side.T

    def recall(self, test: pd.DataFrame, penalty: float, weight: float) -> float:
        """The share of the test's rows that are among their user's first 20 recommendations."""
        had = self.had.to_numpy()
        scores = had @ ease(had.T @ had + weight * self.likeness, penalty)
        first = np.argsort(np.where(had > 0, np.inf, -scores), axis=1)[:, :20]
        users = self.had.index.get_indexer(test.user)
        items = self.had.columns.get_indexer(test["item"])
        return float(np.mean((users >= 0) & (first[users] == items[:, None]).any(axis=1)))


def recommend(train: pd.DataFrame, test: pd.DataFrame) -> None:
    """The penalty and the profiles' weight are chosen on a fifth of the training rows."""
    held_out = train.sample(frac=0.2, random_state=1)
    trial, final = Catalogue(train.drop(held_out.index)), Catalogue(train)
    recalls = []
    for weights in [0], [1, 3, 10]:
        choices = [(penalty, weight) for penalty in (30, 100, 300) for weight in weights]
        best = max(choices, key=lambda choice: trial.recall(held_out, *choice))
        recalls.append(final.recall(test, *best))
    print(f"Recall at 20, EASE: {recalls[0]:.3f}; with item profiles: {recalls[1]:.3f}")


if __name__ == "__main__":
    training, testing = (pd.read_json(path, lines=True) for path in sys.argv[1:3])
    for missing in 0.5, 0.8:
        fill_in_ratings(training, testing, missing)
    recommend(training, testing)
